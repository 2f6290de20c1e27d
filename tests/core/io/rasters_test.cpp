#include "core/io/grids/grid_writer.h"
#include "core/io/grids/mosaic.h"
#include "core/terrain/grid_mapping.h"
#include "tests/support/files.h"
#include "tests/support/terrains.h"

#include <QtMath>

#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

using namespace tellurion;
using namespace tellurion::test;

class RastersTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    Task m_task;

    std::shared_ptr<GridSource> grid(const QString &path,
                                     const QMap<QString, QString> &overrides = {})
    {
        return m_scratch.load(path, overrides).grids.at(0);
    }

    QString smallGrid() { return m_scratch.save("small.asc", formatFixture("ascii_grid.asc")); }

    QString translated(const QString &source, const QString &name, const QString &options)
    {
        outputOf("gdal_translate",
                 QStringList{"-q", source, m_scratch.path(name)} + QProcess::splitCommand(options));
        return m_scratch.path(name);
    }

    /// GDAL's values at map positions, a band after another.
    static QList<QByteArray> valuesByGdal(const QString &path, const std::vector<MapPoint> &points)
    {
        QByteArray input;
        for (const MapPoint &point : points)
            input += QString::asprintf("%.17g %.17g\n", point.x, point.y).toLatin1();
        return outputOf("gdallocationinfo", {"-valonly", "-b", "1", "-geoloc", path}, input)
            .split('\n');
    }

private slots:
    void textGridsSurviveWaysOfSaving()
    {
        for (const char *name : {"ascii_grid.asc", "xyz_grid.xyz"}) {
            const QByteArray text = formatFixture(name);
            const auto with = [&](const char *from, const char *to) {
                return QByteArray(text).replace(from, to);
            };
            for (const QByteArray &variant : QList<QByteArray>{
                     text, with("\n", "\r\n"), "\xEF\xBB\xBF" + text, with("\n", "\n\n"),
                     "Gully, 2026\n" + text, text.toUpper(), with(" ", "\t"), with(" ", ","),
                     with(" ", ";").replace('.', ','), with(".", ","),
                     outputOf("gzip", {}, text)}) {
                const auto found = grid(m_scratch.save(name, variant));
                QCOMPARE(textOf(allHeights(*found)), "1.5 2.5 3.5 4.5 nan 6.5");
                QCOMPARE(found->description().georeference.origin, (MapPoint{500005, 4000015}));
            }
            VERIFY_CONTAINS(m_scratch.errorOfLoading(m_scratch.save(name, with("6.5", "6.S"))),
                            "line ");
        }
    }

    void heightsWhoseBytesLookLikeATableAreNoText()
    {
        REQUIRE_GDAL_PROGRAMS();
        // From 2304 to 2815 m, the high byte is a tab or a line feed, and the low one may be a
        // letter.
        QByteArray bytes;
        for (int i = 0; i < 1201 * 1201; ++i)
            bytes.append(i % 200 == 199 ? '\n' : '\t').append(char(1 + i % 127));
        const auto found = grid(m_scratch.save("N37W119.hgt", bytes));
        QCOMPARE(found->description().columns, 1201);
        QCOMPARE(allHeights(*found).at(64), 2304 + 65);
    }

    void gdalsFormatsOpen_data()
    {
        QTest::addColumn<QString>("options");
        const QString place = " -a_srs EPSG:32610";
        QTest::newRow("a.tif") << "-mo AREA_OR_POINT=Point" + place;
        QTest::newRow("a.nc") << "-co FORMAT=NC" + place;
        QTest::newRow("b.nc") << "-co FORMAT=NC4" + place;
        QTest::newRow("a.img") << "-of ENVI" + place;
        QTest::newRow("a.asc") << place;
    }

    void gdalsFormatsOpen()
    {
        REQUIRE_GDAL_PROGRAMS();
        QFETCH(QString, options);
        const auto found = grid(translated(smallGrid(), QTest::currentDataTag(), options));
        QCOMPARE(textOf(allHeights(*found)), "1.5 2.5 3.5 4.5 nan 6.5");
        QCOMPARE(found->description().georeference.origin, (MapPoint{500005, 4000015}));
        // Zone 10 has its central meridian at 123° W, where the easting is 500 km.
        VERIFY_NEAR(lonLatOf(found->description(), {-0.5, 0}).value().x, -123, 1e-8);
    }

    void netCdf3MayHoldSeveralGridsWithLongitudeFirst()
    {
        // Made with netCDF4-python: bed(lon, lat) = 4 (lat - 40) + lon - 10, and surface(lat, lon)
        // = 100 more.
        const QString path = sourcePath("tests/fixtures/formats/two_grids.nc");
        QVERIFY_THROWS_EXCEPTION(SeveralGrids, grid(path));
        QCOMPARE(textOf(allHeights(*grid(path + ":/surface"))),
                 "108 109 110 111 104 105 106 107 100 101 102 103");
        const auto bed = grid(path + ":/bed");
        QCOMPARE(textOf(allHeights(*bed)), "8 9 10 11 4 5 6 7 0 1 2 3");
        QCOMPARE(bed->description().georeference.origin, (MapPoint{10, 42}));
    }

    void sixteenBitsOfAPngAreKept()
    {
        REQUIRE_GDAL_PROGRAMS();
        const QString png =
            translated(smallGrid(), "a.png", "-ot UInt16 -scale 0 1 0 1000 -a_nodata 0");
        QCOMPARE(textOf(allHeights(*grid(png))), "1500 2500 3500 4500 nan 6500");
    }

    void everySampleTypeArrivesExactly()
    {
        REQUIRE_GDAL_PROGRAMS();
        // Each stores odd numbers above a base that no narrower type holds them at.
        for (const auto &[type, base] : {std::pair{"Byte", 200LL},
                                         {"Int16", -30'000},
                                         {"UInt16", 60'000},
                                         {"Float32", 100'000},
                                         {"Int32", 1 << 24},
                                         {"UInt32", 1LL << 31},
                                         {"Float64", 1LL << 40}}) {
            const QString options =
                QString::asprintf("-ot %s -scale 0 1 %lld %lld -a_offset %lld -a_nodata 0", type,
                                  base, base + 2, -base);
            const QString path = translated(smallGrid(), type + QString(".tif"), options);
            QCOMPARE(textOf(allHeights(*grid(path))), "3 5 7 9 nan 13");
        }
    }

    void packedHeightsMayFillThirtyTwoBits()
    {
        REQUIRE_GDAL_PROGRAMS();
        const QString path =
            translated(smallGrid(), "packed.tif",
                       "-ot Int32 -scale 0 1 0 3e8 -a_scale 1e-6 -a_nodata -2147483647");
        QCOMPARE(textOf(allHeights(*grid(path))), "450 750 1050 1350 nan 1950");
        QCOMPARE(textOf(allHeights(*grid(translated(path, "bare.tif", "-a_nodata none")))),
                 "450 750 1050 1350 nan 1950");
    }

    void truncatedRastersAreRefused()
    {
        REQUIRE_GDAL_PROGRAMS();
        for (const auto &[name, options] : {std::pair{"cut.tif", ""},
                                            {"cut.nc", "-co FORMAT=NC"},
                                            {"cut4.nc", "-co FORMAT=NC4"},
                                            {"cut.img", "-of ENVI"}}) {
            const QString path =
                translated(smallGrid(), name, QString("-outsize 90 90 ") + options);
            QVERIFY(QFile::resize(path, QFileInfo(path).size() - 100));
            const QString error = m_scratch.errorOfLoading(path);
            QVERIFY2(error.contains("truncated") || error.contains("incomplete"),
                     qPrintable(path + error));
        }
    }

    void resultsReturnToTheirPlace()
    {
        REQUIRE_GDAL_PROGRAMS();
        std::mt19937 random(9);
        const QString crs =
            grid(smallGrid(), {{"crs", "EPSG:32610"}})->description().georeference.crs;
        for (const QString name :
             {"plain.tif", "plain.h5", "rotated.tif", "rotated.h5", "mars.tif", "mars.h5"}) {
            TestGrid made = ruggedGrid(300, 270, random, true);
            Georeference &place = made.grid.georeference;
            place.crs = crs;
            if (name.startsWith("rotated"))
                std::tie(place.columnStep, place.rowStep) =
                    std::pair<MapPoint, MapPoint>{{8, 6}, {3, -4}};
            if (name.startsWith("mars")) {
                place = {.origin = {226, 18},
                         .columnStep = {0.25, 0},
                         .rowStep = {0, -0.125},
                         .isDegrees = true,
                         .crs = {},
                         .body = "Mars",
                         .equatorialRadiusMetres = 3396190,
                         .flattening = 0,
                         .verticalDatum = {}};
            }
            writeGrid(m_scratch.path(name), made, {"difference", "m"}, m_task);
            const auto found = grid(m_scratch.path(name));
            QCOMPARE(m_scratch.warnings, QStringList());
            QCOMPARE(textOf(allHeights(*found)), textOf(made.heights));
            const Georeference &foundPlace = found->description().georeference;
            QCOMPARE(toMap(foundPlace, {7, 9}), toMap(place, {7, 9}));
            QCOMPARE(foundPlace.body, place.body);
            if (name.endsWith("tif"))
                QCOMPARE(valuesByGdal(m_scratch.path(name), {toMap(place, {7, 9})})[0].toFloat(),
                         made.at(7, 9));
        }
    }

    void tilesJoinExactlyAcrossTheDateLine()
    {
        const auto height = [](int x, int y) { return float(x + 100 * y); };
        const auto tile = [&](int left, int top, double longitude) {
            auto made = std::make_shared<TestGrid>(
                11, 11, [&](int x, int y) { return height(left + x, top + y); });
            made->placeInDegrees({longitude, 50 - top * 0.1}, 0.1, 0.1);
            return made;
        };
        const auto holed = tile(0, 10, 179);
        holed->at(3, 0) = NAN;
        const auto mosaic = mosaicOf({tile(10, 0, -180), tile(0, 0, 179), holed}, "joined", m_task);
        TestGrid expected(21, 21,
                          [&](int x, int y) { return x > 10 && y > 10 ? NAN : height(x, y); });
        QCOMPARE(textOf(allHeights(*mosaic)), textOf(expected.heights));
        VERIFY_NEAR(mosaic->description().georeference.origin.x, 179, 1e-9);
        QCOMPARE(m_task.warnings(), QStringList());
    }

    void aCoarserTileIsResampled()
    {
        const auto fine = std::make_shared<TestGrid>(
            10, 10, [](int x, int) { return float(10 * x); }, 10);
        const auto coarse = std::make_shared<TestGrid>(
            5, 5, [](int x, int) { return float(105 + 20 * x); }, 20);
        coarse->grid.georeference.origin = {500105, 4099995};
        Task task;
        const auto mosaic = mosaicOf({coarse, fine}, "joined", task);
        QCOMPARE(mosaic->description().columns, 20);
        QCOMPARE(allHeights(*mosaic)[3 * 20 + 14], 140.F);
        VERIFY_CONTAINS(task.warnings().join(""), "resampled");
        coarse->makeGlobal(false);
        VERIFY_CONTAINS(errorOf([&] { mosaicOf({fine, coarse}, "joined", task); }), "share a CRS");
    }

    void aFileThatNamesAServerDoesNotReachIt()
    {
        const int listener = ::socket(AF_INET, SOCK_STREAM, 0);
        const auto close = qScopeGuard([&] { ::close(listener); });
        sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
        socklen_t size = sizeof address;
        auto *generic = reinterpret_cast<sockaddr *>(&address);
        QVERIFY(::bind(listener, generic, size) == 0 && ::listen(listener, 4) == 0
                && ::getsockname(listener, generic, &size) == 0);
        const QString url = QString("http://127.0.0.1:%1/dem.tif").arg(ntohs(address.sin_port));
        for (const QString &source : {url, "/vsicurl/" + url}) {
            const QString vrt = "<VRTDataset rasterXSize='4' rasterYSize='4'><VRTRasterBand "
                                "dataType='Int16' band='1'>"
                                "<SimpleSource><SourceFilename>"
                                + source
                                + "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>";
            VERIFY_CONTAINS(m_scratch.errorOfLoading(m_scratch.save("remote.vrt", vrt.toUtf8())),
                            "network");
            VERIFY_CONTAINS(m_scratch.errorOfLoading(source), "network");
        }
        pollfd waiting{listener, POLLIN, 0};
        QCOMPARE(::poll(&waiting, 1, 0), 0);
    }

    void realRastersAgreeWithGdal_data()
    {
        QTest::addColumn<int>("columns");
        QTest::addColumn<double>("low");
        QTest::addColumn<double>("high");
        QTest::addColumn<double>("scale");
        QTest::addColumn<double>("offset");
        const auto add = [](const char *name, int columns, double low, double high,
                            double scale = 1, double offset = 0) {
            QTest::newRow(name) << columns << low << high << scale << offset;
        };
        add("SainteHelens.dem", 327, 682, 2543);
        add("sthelens_pre1980.tif", 327, 676, 2951);
        add("sthelens_z_feet.tif", 327, 682, 2543, 0.3048);
        add("yosemite_ned1.tif", 1027, 1175, 3568);
        add("halfdome_scale_offset.tif", 200, 1216.5, 2685, 0.1, 1000);
        add("halfdome_undeclared_nodata.tif", 200, 1216.5, 2685);
        add("mt_everest_90m.tif", 1201, 192, 8642);
        add("megt90n000cb.lbl", 1440, -8068, 21134);
        add("etopo20_global_southup_lon20_380.tif", 1080, -9027, 6229);
        add("tut_relief.nc", 600, 1052, 4328);
        add("HI_topo_02.nc", 725, -7438, 2804);
        add("tut_bathy.nc", 73, -5475, -89);
        add("JD211_public_Release_1-4_UTM.bag", 1707, -52.96, -50.99);
        add("NASADEM_boulder.asc", 252, 1636, 2579);
        add("west_bijou_gully.asc", 43, 1680.8, 1725.4);
        add("rmnp-dem.tif", 152, 2281, 4261);
        add("jacksboro_plain.h5", 403, 236, 1076);
    }

    void realRastersAgreeWithGdal()
    {
        REQUIRE_TEST_DATA();
        REQUIRE_GDAL_PROGRAMS();
        QFETCH(int, columns);
        QFETCH(double, low);
        QFETCH(double, high);
        QFETCH(double, scale);
        QFETCH(double, offset);
        const QString name = QTest::currentDataTag();
        QString path = dataPath("terrain/" + name);
        const auto source = grid(path);
        const GridDescription &found = source->description();
        const std::vector<float> heights = allHeights(*source);
        QCOMPARE(found.columns, columns);
        const auto fold = [&](float (*pick)(float, float)) {
            return std::accumulate(heights.begin(), heights.end(), NAN, pick);
        };
        VERIFY_NEAR(fold(std::fmin), low, 0.5);
        VERIFY_NEAR(fold(std::fmax), high, 0.5);

        if (name.endsWith("h5"))
            path = translated(path, "placed.vrt", "-a_ullr 0 344 403 0");
        std::mt19937 random(1);
        std::vector<MapPoint> points;
        std::vector<float> ours;
        for (int i = 0; i < 100; ++i) {
            const auto [row, column] =
                std::div(std::int64_t(random() % heights.size()), found.columns);
            std::uniform_real_distribution within(-0.45, 0.45);
            MapPoint point = toMap(found.georeference,
                                   {double(column) + within(random), double(row) + within(random)});
            if (name.endsWith("lbl"))
                point = {qDegreesToRadians(point.x - 180) * 3396000,
                         qDegreesToRadians(point.y) * 3396000};
            points.push_back(point);
            ours.push_back(heights[row * found.columns + column]);
        }
        const QList<QByteArray> values = valuesByGdal(path, points);
        for (int i = 0; i < 100; ++i) {
            // For nodata, GDAL 3.10 prints an empty line and 3.6 the value.
            const QByteArray &text = values.at(i);
            const double value = text.toDouble();
            if (text.isEmpty() || value <= -32767 || value == 1e6
                || (value == 0 && name.startsWith("west")))
                QVERIFY(std::isnan(ours[i]));
            else
                VERIFY_NEAR(ours[i], value * scale + offset, 1e-3);
        }
    }

    void olympusMonsIsWhereItShouldBe()
    {
        REQUIRE_TEST_DATA();
        const auto mars = grid(dataPath("terrain/megt90n000cb.img"));
        const std::vector<float> heights = allHeights(*mars);
        const auto [row, column] =
            std::div(std::max_element(heights.begin(), heights.end()) - heights.begin(), 1440L);
        const Georeference &place = mars->description().georeference;
        QCOMPARE(toMap(place, {double(column), double(row)}), (MapPoint{226.875, 17.375}));
        QCOMPARE(place.equatorialRadiusMetres, 3396000.0);
        QCOMPARE(columnsPerTurn(mars->description()), 1440);
    }
};

REGISTER_TEST(RastersTest)
#include "rasters_test.moc"
