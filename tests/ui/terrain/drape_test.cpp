#include "core/geodata/vectors.h"
#include "core/io/load.h"
#include "core/session/datasets.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"
#include "tests/support/made_terrain.h"
#include "tests/support/pictures.h"
#include "tests/ui/terrain/studio.h"
#include "ui/export/exporter.h"
#include "ui/render/gl_context.h"
#include "ui/render/overlay.h"

#include <QRegularExpression>

using namespace tellurion;
using namespace tellurion::test;

namespace {

/// The middle of the pixels, weighted by how far the channel at a bit shift stands above the other
/// two.
QPointF centreOfColor(const QImage &picture, int shift)
{
    QPointF sum;
    double total = 0;
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            const QRgb color = picture.pixel(x, y);
            const double excess =
                3 * int(color >> shift & 255) - qRed(color) - qGreen(color) - qBlue(color);
            const double weight = color == backdrop ? 0 : std::max(0.0, excess - 60);
            sum += QPointF(x + 0.5, y + 0.5) * weight;
            total += weight;
        }
    }
    return total > 0 ? sum / total : QPointF(NAN, NAN);
}

MapPoint byGdal(const QStringList &arguments, MapPoint point)
{
    const QList<QByteArray> words =
        outputOf("gdaltransform", arguments,
                 QString("%1 %2\n").arg(point.x, 0, 'f', 10).arg(point.y, 0, 'f', 10).toUtf8())
            .split(' ');
    return words.size() < 2 ? MapPoint{NAN, NAN}
                            : MapPoint{words[0].toDouble(), words[1].toDouble()};
}

} // namespace

class DrapeTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    Task m_task;
    std::unique_ptr<GlContext> m_context;
    std::unique_ptr<StandaloneRenderer> m_renderer;

    static void addVectors(Studio &studio, const Vectors &vectors, const QString &color = "#ff0000")
    {
        studio.scene.add({.name = vectors.name, .data = std::make_shared<const Vectors>(vectors)});
        studio.scene.datasets.back().settings.set("layer.color", color);
    }

    void addImage(Studio &studio, const GridDescription &grid,
                  const std::function<QRgb(int, int)> &colorAt)
    {
        std::vector<float> pixels;
        for (int i = 0; i < grid.columns * grid.rows; ++i) {
            const QRgb color = colorAt(int(i % grid.columns), int(i / grid.columns));
            pixels.push_back(packPixel(qRed(color), qGreen(color), qBlue(color), qAlpha(color)));
        }
        studio.scene.add({.name = "photo",
                          .data = std::make_shared<const Image>(Terrain::inMemory(grid, pixels),
                                                                false, cachingKeeper(m_task))});
    }

    static void makePlain(Studio &studio)
    {
        studio.set(
            {{"terrain.color_by", "none"}, {"terrain.shading", 0}, {"terrain.sky_light", "off"}});
    }

    QString exported(const Studio &studio, const QString &name, const Film &film)
    {
        const auto sink = createFrameSink(m_scratch.path(name), film);
        exportFilm(*m_renderer, studio.scene, film, {}, *sink, m_task);
        sink->commit();
        return m_scratch.path(name);
    }

private slots:
    void initTestCase()
    {
        m_context = GlContext::create(GlContext::Kind::Any);
        m_renderer = std::make_unique<StandaloneRenderer>(openTestDevice("cpu", Precision::Any),
                                                          SharedDevice::TransferChoice::Auto);
    }
    void cleanupTestCase() { m_renderer.reset(); }

    void aFeatureAndAPixelAreWhereProjPutsThem_data()
    {
        QTest::addColumn<QString>("crs");
        QTest::addColumn<double>("cell");
        QTest::addColumn<QString>("otherCrs");
        QTest::addColumn<QPointF>("lonLat");
        QTest::newRow("UTM under a Swiss survey")
            << "EPSG:32632" << 50.0 << "EPSG:2056" << QPointF(8.05, 46.5);
        QTest::newRow("degrees under UTM")
            << "EPSG:4326" << 0.001 << "EPSG:32718" << QPointF(-73.2, -46.5);
        QTest::newRow("polar, at the date line")
            << "EPSG:3031" << 100.0 << "EPSG:32760" << QPointF(179.99, -78.5);
    }
    void aFeatureAndAPixelAreWhereProjPutsThem()
    {
        REQUIRE_GDAL_PROGRAMS();
        QFETCH(QString, crs);
        QFETCH(double, cell);
        QFETCH(QString, otherCrs);
        QFETCH(QPointF, lonLat);
        const auto between = [](const QString &from, const QString &to, MapPoint point) {
            return byGdal({"-s_srs", from, "-t_srs", to}, point);
        };
        const MapPoint middle = between("EPSG:4326", crs, {lonLat.x(), lonLat.y()});
        GridDescription grid = projected(metreGrid(201, 161, cell, cell), crs);
        grid.georeference.origin = {middle.x - 100 * cell, middle.y + 80 * cell};
        grid.georeference.isDegrees = crs == "EPSG:4326";
        const auto heightAt = [&](MapPoint p) { return 2000 + 8 * (p.x - middle.x) / cell; };

        Studio studio(*m_renderer);
        studio.size = {640, 480};
        studio.add(madeTerrain(grid, heightAt));
        makePlain(studio);
        const MapPoint marked =
            between(crs, otherCrs, {middle.x + 70 * cell, middle.y + 50 * cell});
        Vectors place{"place", otherCrs};
        place.add(Vectors::Kind::Point, {&marked, 1});
        addVectors(studio, place);
        GridDescription photo = projected(metreGrid(12, 12, 200, 200), otherCrs);
        photo.georeference.origin =
            between(crs, otherCrs, {middle.x - 55 * cell, middle.y - 25 * cell});
        addImage(studio, photo,
                 [](int x, int y) { return x == 3 && y == 4 ? 0xff0000ff : 0xff808080; });
        const std::array targets{std::pair(marked, 16),
                                 std::pair(toMap(photo.georeference, {3, 4}), 0)};

        for (const char *mode : {"orbit", "map"}) {
            studio.set({{"camera.mode", mode}});
            studio.draw();
            for (const auto &[point, shift] : targets) {
                const MapPoint onGrid = between(otherCrs, crs, point);
                const QPointF expected =
                    studio.drawn.projection
                        .project(studio.geometry().position(onGrid, heightAt(onGrid)))
                        .value();
                VERIFY_BELOW(QLineF(centreOfColor(studio.picture, shift), expected).length(), 0.5);
            }
        }
        const QString map = exported(studio, "map.tif", {.size = {900, 600}});
        outputOf("gdal_translate", {"-q", map, m_scratch.path("map.png")});
        for (const auto &[point, shift] : targets) {
            const MapPoint expected = byGdal({"-i", "-t_srs", otherCrs, map}, point);
            VERIFY_BELOW(QLineF(centreOfColor(QImage(m_scratch.path("map.png")), shift),
                                {expected.x, expected.y})
                             .length(),
                         0.5);
        }
    }

    void aLineKeepsItsWidthAtAnyZoom()
    {
        Studio studio(*m_renderer);
        studio.add(madeTerrain(metreGrid(101, 101, 30, 30), [](MapPoint p) { return p.y / 100; }));
        makePlain(studio);
        Vectors line{"line"};
        line.add(Vectors::Kind::Line, std::vector<MapPoint>{{1234.567, -500}, {1234.567, 4000}});
        addVectors(studio, line, "#000000");
        studio.scene.datasets.back().settings.set("layer.width", "4");
        studio.lookAt({1234.567, 1500});
        for (const double zoom : {1.5, 37.0, 5000.0}) {
            studio.set({{"camera.mode", "map"}, {"camera.zoom", zoom}});
            studio.draw();
            const double ground = qGreen(studio.picture.pixel(140, 100));
            double width = 0;
            for (int x = 150; x < 170; ++x)
                width += 1 - qGreen(studio.picture.pixel(x, 100)) / ground;
            VERIFY_NEAR(width, 4, 0.5);
            VERIFY_BELOW(qGreen(studio.picture.pixel(160, 100)), 12);
            VERIFY_NEAR(qGreen(studio.picture.pixel(163, 100)), ground, 3);
        }
    }

    void aFinePhotoIsGreyFromAfarAndSharpFromNear()
    {
        Studio studio(*m_renderer);
        studio.add(madeTerrain(metreGrid(41, 41, 5000, 5000), [](MapPoint) { return 0; }));
        makePlain(studio);
        GridDescription photo = metreGrid(1500, 1500, 1, 1);
        photo.georeference.origin = {99250, 100750};
        addImage(studio, photo,
                 [](int x, int y) { return (x + y) % 2 == 0 ? 0xff000000 : 0xffffffff; });
        studio.lookAt({100000, 100000});
        const auto contrastAt = [&](double zoom) {
            studio.set({{"camera.zoom", zoom}});
            studio.draw();
            std::vector<int> greys;
            for (int i = 0; i < 900; ++i)
                greys.push_back(qGreen(studio.picture.pixel(145 + i % 30, 85 + i / 30)));
            return std::ranges::max(greys) - std::ranges::min(greys);
        };
        VERIFY_BELOW(contrastAt(170), 6);
        QVERIFY(contrastAt(20000) > 170);
    }

    void tilesOfAPosterAndLiveFramesGiveTheExport()
    {
        Studio studio(*m_renderer);
        studio.add(
            madeTerrain(degreeGrid(180, 90, {0, 0}, 2), [](MapPoint p) { return 10 * p.y; }));
        studio.set({{"terrain.coasts", "on"}, {"terrain.graticule", "on"}});
        const auto isSettled = [&] { return studio.draw(Quality::Live), !m_renderer->isBusy(); };
        QTRY_VERIFY_WITH_TIMEOUT(isSettled(), 60'000);
        const QImage live = studio.picture;
        const QImage whole = exportImage(*m_renderer, studio.scene, {.size = studio.size}, m_task);
        VERIFY_BELOW(differingShare(whole, live, 8), 0.01);
        VERIFY_BELOW(differingShare(whole,
                                    exportImage(*m_renderer, studio.scene, {.size = studio.size},
                                                m_task, {.tileSide = 128}),
                                    8),
                     0.002);
        studio.set({{"terrain.coasts", "off"}});
        QVERIFY(differingShare(whole, studio.draw(), 8) > 0.01);
    }

    void labelsStayTextAndKeepApart()
    {
        if (QStandardPaths::findExecutable("pdftotext").isEmpty())
            SKIP_FOR_TOOL("needs pdftotext, of poppler-utils");
        Studio studio(*m_renderer);
        studio.add(madeTerrain(metreGrid(101, 101, 30, 30), [](MapPoint p) { return p.y / 10; }));
        Vectors places{.name = "places", .fields = {"name"}};
        for (int i = 0; i < 300; ++i) {
            const MapPoint point{1000.0 + i * 37 % 1000, 1000.0 + i * 91 % 1000};
            places.add(Vectors::Kind::Point, {&point, 1}, {QString("<b>hut%1</b>").arg(i)});
        }
        addVectors(studio, places);
        studio.set({{"camera.mode", "map"}, {"view.overlays", "on"}});
        Film film;
        film.setPaper({180, 120}, 100);
        const QString words =
            outputOf("pdftotext", {"-bbox", exported(studio, "huts.pdf", film), "-"});
        VERIFY_CONTAINS(words, "&lt;b&gt;hut0&lt;/b&gt;");
        static const QRegularExpression word(
            R"re(xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">&lt;b)re");
        QList<QRectF> boxes;
        for (const QRegularExpressionMatch &match : word.globalMatch(words)) {
            const QRectF box(QPointF(match.captured(1).toDouble(), match.captured(2).toDouble()),
                             QPointF(match.captured(3).toDouble(), match.captured(4).toDouble()));
            QVERIFY(std::ranges::none_of(
                boxes, [&](const QRectF &other) { return other.intersects(box); }));
            boxes << box;
        }
        QVERIFY(boxes.size() > 8);
    }

    void theFirstPictureFillsItsFrameBesideTheLegend()
    {
        for (const QSize cells : {QSize(101, 101), QSize(201, 51), QSize(51, 151)}) {
            Studio studio(*m_renderer);
            studio.size = {960, 540};
            studio.add(madeTerrain(metreGrid(cells.width(), cells.height(), 30, 30),
                                   [](MapPoint p) { return 100 * std::sin(p.x / 300); }));
            const QImage bare = studio.draw();
            studio.set({{"view.overlays", "on"}});
            studio.draw();
            QRect data;
            int legend = 0;
            for (int y = 0; y < bare.height(); ++y) {
                for (int x = 0; x < bare.width(); ++x) {
                    const bool isPainted =
                        x > bare.width() / 2 && bare.pixel(x, y) != studio.picture.pixel(x, y);
                    QVERIFY(!isPainted || bare.pixel(x, y) == backdrop);
                    legend += int(isPainted);
                    data |= bare.pixel(x, y) == backdrop ? QRect() : QRect(x, y, 1, 1);
                }
            }
            QVERIFY(legend > 5000);
            QVERIFY(bare.rect().adjusted(2, 2, -2, -2).contains(data));
            QVERIFY(data.width() > 0.75 * bare.width() || data.height() > 0.7 * bare.height());
        }
    }

    void theArrowPointsToTrueNorthAndLeavesThePole()
    {
        if (QStandardPaths::findExecutable("pdftotext").isEmpty())
            SKIP_FOR_TOOL("needs pdftotext, of poppler-utils");
        const auto letterOfArrow = [&](MapPoint middle) -> std::optional<QPointF> {
            GridDescription grid = centredGrid(21, 1000, "EPSG:3031");
            grid.georeference.origin = {middle.x - 10000, middle.y + 10000};
            Studio studio(*m_renderer);
            studio.add(madeTerrain(grid, [](MapPoint) { return 0; }));
            studio.set({{"camera.mode", "map"}, {"view.overlays", "on"}});
            static const QRegularExpression letter(R"re(xMin="([^"]*)" yMin="([^"]*)"[^>]*>N<)re");
            const auto match = letter.match(outputOf(
                "pdftotext",
                {"-bbox", exported(studio, "north.pdf", {.size = {540, 360}, .dpi = 108}), "-"}));
            return match.hasMatch() ? std::optional(
                       QPointF(match.captured(1).toDouble(), match.captured(2).toDouble()))
                                    : std::nullopt;
        };
        QVERIFY(!letterOfArrow({0, 0}));
        // On this projection, north leads away from the origin.
        const QPointF hub =
            (letterOfArrow({0, 1e6}).value() + letterOfArrow({0, -1e6}).value()) / 2;
        VERIFY_NEAR(QLineF(hub, letterOfArrow({1e6, 5e5}).value()).angle(), 26.565, 1);
    }
};

REGISTER_TEST(DrapeTest)
#include "drape_test.moc"
