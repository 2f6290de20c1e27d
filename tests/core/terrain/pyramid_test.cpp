#include "core/base/task.h"
#include "core/io/pyramids/pyramid_cache.h"
#include "core/io/pyramids/pyramid_file.h"
#include "core/io/pyramids/tile_codec.h"
#include "core/terrain/tile_loader.h"
#include "tests/support/terrains.h"
#include "tests/support/test.h"

#include <QDir>
#include <QScopeGuard>
#include <QTemporaryDir>

#include <csignal>
#include <sys/resource.h>

using namespace tellurion;

class PyramidTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;
    std::mt19937 m_random{7};
    Task m_task;

    QString path() const { return m_folder->filePath("terrain.h5"); }
    QStringList files() const
    {
        return QDir(m_folder->path()).entryList(QDir::Files | QDir::Hidden);
    }

    std::shared_ptr<const Terrain> reopen() const
    {
        return openPyramid(hdf5::open(hdf5::openFile(path()), "terrain"));
    }

    static bool haveSameBits(std::span<const float> a, std::span<const float> b)
    {
        return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size_bytes()) == 0;
    }

    void damage(TileKey tile) const
    {
        haddr_t address = 0;
        hsize_t bytes = 0;
        const std::array<hsize_t, 4> offset{hsize_t(tile.y), hsize_t(tile.x), 0, 0};
        H5Dget_chunk_info_by_coord(
            hdf5::open(hdf5::openFile(path()), QString("terrain/level_%1").arg(tile.level)),
            offset.data(), nullptr, &address, &bytes);
        QFile file(path());
        QVERIFY(file.open(QIODevice::ReadWrite) && file.seek(qint64(address + bytes / 2)));
        file.putChar(char(file.peek(1)[0] ^ 4));
    }

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void everyHeightComesBackUnchanged()
    {
        const std::vector<std::array<int, 2>> sizes{{2, 2},     {33, 2},    {257, 257}, {258, 259},
                                                    {256, 513}, {771, 130}, {9000, 5},  {3, 1030}};
        for (const auto &[columns, rows] : sizes) {
            for (int shape = 0; shape < 3; ++shape) {
                test::TestGrid source = test::ruggedGrid(columns, rows, m_random, true);
                if (shape > 0)
                    source.makeGlobal(shape == 2);
                writePyramidFile(path(), source, m_task);
                const auto terrain = reopen();
                QVERIFY(terrain->georeference() == source.grid.georeference);
                for (int i = 0; i < 6; ++i) {
                    GridWindow window{0, 0, columns, rows};
                    if (i > 0) {
                        window = {int(m_random() % columns), int(m_random() % rows), 0, 0};
                        window.columns = 1 + int(m_random() % (columns - window.column));
                        window.rows = 1 + int(m_random() % (rows - window.row));
                    }
                    std::vector<float> expected(window.columns * window.rows);
                    std::vector<float> actual(expected.size());
                    source.read(window, expected);
                    terrain->read(window, actual);
                    QVERIFY2(
                        haveSameBits(actual, expected),
                        qPrintable(QString("%1×%2, shape %3").arg(columns).arg(rows).arg(shape)));
                }
            }
        }
    }

    void hdf5sOwnFiltersReadTheTiles()
    {
        test::TestGrid source(40, 30, [](int x, int y) { return float(x) + 0.01F * float(y); });
        writePyramidFile(path(), source, m_task);
        const auto tile = hdf5::readArray<float>(
            hdf5::open(hdf5::openFile(path()), "terrain/level_1"), tileSamples);
        QCOMPARE(tile[tileOffset(3, 5)], source.at(6, 10));
        QCOMPARE(tile[tileOffset(20, 15)], source.at(39, 29));
        QVERIFY(std::isnan(tile[tileOffset(21, 0)]));
    }

    void aChunkOfNoiseSurvivesAndAnyDamageIsNoticed()
    {
        std::vector<float> noise(tileSamples);
        std::vector<float> decoded(tileSamples);
        for (const std::uint32_t mask : {0xffffffffU, 0x43ff0000U}) {
            for (float &height : noise)
                height = std::bit_cast<float>(std::uint32_t(m_random()) & mask);
            const std::vector<std::uint8_t> chunk = encodeTile(noise);
            QVERIFY(decodeTile(chunk, decoded) && haveSameBits(decoded, noise));
            QVERIFY(!decodeTile(chunk, std::span(decoded).first(1000)));
            for (int i = 0; i < 150; ++i) {
                std::vector<std::uint8_t> damaged = chunk;
                damaged[m_random() % (i % 2 == 0 ? chunk.size() : 64)] ^= 1U << m_random() % 8;
                QVERIFY(!decodeTile(damaged, decoded) || haveSameBits(decoded, noise));
                QVERIFY(!decodeTile(std::span(chunk).first(chunk.size() - 1 - i * i), decoded));
            }
        }
    }

    void missingDataStaysOutOfTheStatistics()
    {
        test::TestGrid source(100, 50,
                              [](int x, int y) { return x < 10 ? NAN : float(200 + x - y); });
        source.at(50, 20) = INFINITY;
        const auto terrain = source.terrain();
        QCOMPARE(terrain->minMetres(), 161.0);
        QCOMPARE(terrain->maxMetres(), 299.0);
        QCOMPARE(terrain->missingFraction(), 501.0 / 5000);
        QCOMPARE(terrain->heightAtGrid({10, 2.5}), 207.5);
        QVERIFY(!terrain->heightAtGrid({9.9, 2}) && !terrain->heightAtGrid({99.6, 2}));
    }

    void heightsInterpolateAcrossTheSeam()
    {
        test::TestGrid source(360, 180, [](int x, int) { return float(x); });
        source.makeGlobal(false);
        const auto terrain = source.terrain();
        VERIFY_NEAR(terrain->heightAt({180, 10}).value(), 359 / 2.0, 1e-9);
        VERIFY_NEAR(terrain->heightAt({360 + 0.25, 90}).value(), 179.75, 1e-9);
    }

    void aGridPastTheLimitsIsRefusedAtOnce()
    {
        test::TestGrid source(2, 2, [](int, int) { return 0.0F; });
        source.grid.columns = source.grid.rows = 70000;
        VERIFY_CONTAINS(test::errorOf([&] { writePyramidFile(path(), source, m_task); }),
                        "70000×70000");
        QCOMPARE(files(), QStringList());
    }

    void aCancelLeavesNoFile()
    {
        test::TestGrid source = test::ruggedGrid(300, 1200, m_random, false);
        Task *running = nullptr;
        Task task({[&](const Task::Progress &progress) {
                       if (progress.fraction > 0.3)
                           running->cancel();
                   },
                   {}});
        running = &task;
        QVERIFY_THROWS_EXCEPTION(Cancelled, writePyramidFile(path(), source, task));
        QCOMPARE(files(), QStringList());
    }

    void aFullDiskLeavesTheOlderFile()
    {
        test::TestGrid source = test::ruggedGrid(600, 600, m_random, false);
        writePyramidFile(path(), source, m_task);
        const QByteArray older = test::readFile(path());
        for (const qsizetype room : {qsizetype(3000), older.size() / 2, older.size() - 100}) {
            rlimit original{};
            getrlimit(RLIMIT_FSIZE, &original);
            const rlimit lowered{rlim_t(room), original.rlim_max};
            const auto handler = std::signal(SIGXFSZ, SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &lowered);
            const QString error = test::errorOf([&] { writePyramidFile(path(), source, m_task); });
            setrlimit(RLIMIT_FSIZE, &original);
            std::signal(SIGXFSZ, handler);
            qInfo() << error;
            VERIFY_CONTAINS(error, path());
            QCOMPARE(files(), QStringList{"terrain.h5"});
            QVERIFY(test::readFile(path()) == older);
        }
    }

    void aDamagedTileIsReportedByPlace()
    {
        test::TestGrid source = test::ruggedGrid(700, 600, m_random, false);
        writePyramidFile(path(), source, m_task);
        damage({0, 1, 2});
        const auto terrain = reopen();
        VERIFY_CONTAINS(
            test::errorOf([&] {
                terrain->heightAtGrid({300, 550});
            }),
            "columns 256 to 512 and rows 512 to 599 (502560,4094880 to 505120,4094010)");
        QCOMPARE(terrain->heightAtGrid({200, 550}), source.at(200, 550));
    }

    void aDamagedCoarseTileIsMadeFromFinerOnes()
    {
        test::TestGrid source = test::ruggedGrid(900, 600, m_random, false);
        writePyramidFile(path(), source, m_task);
        damage({1, 1, 0});
        TileLoader loader(reopen(), [] {});
        loader.request({{1, 1, 0}});
        const TileLoader::Tile tile = loader.take(TileLoader::Wait::UntilOneIsRead).value();
        VERIFY_CONTAINS(tile.fault, "level 1");
        for (int y = 0; y <= 256; ++y) {
            for (int x = 0; x <= 194; ++x)
                QCOMPARE(tile.heightsMetres[tileOffset(x, y)],
                         source.at(std::min(512 + 2 * x, 899), 2 * y));
        }
        QVERIFY(!loader.take(TileLoader::Wait::UntilOneIsRead));
    }

    void theCacheIsFoundAgainAndStaysUnderItsCap()
    {
        PyramidCache cache{m_folder->path(), 1 << 30, 0};
        test::TestGrid source = test::ruggedGrid(300, 300, m_random, false);
        const auto load = [&](const char *identity, float corner) {
            QTest::qSleep(15);
            source.grid.identity = identity;
            source.at(0, 0) = corner;
            return loadTerrain(source, m_task, cache)->heightAtGrid({0, 0}).value();
        };
        QCOMPARE(load("a", 1), 1);
        cache.capacityBytes = QFileInfo(m_folder->filePath(files()[0])).size() * 5 / 2;
        QCOMPARE(load("b", 2), 2);
        QCOMPARE(load("a", -1), 1);
        QCOMPARE(load("c", 3), 3);
        QCOMPARE(files().size(), 2);
        QCOMPARE(load("a", -1), 1);
        QCOMPARE(load("b", 4), 4);
        QCOMPARE(load("", 5), 5);
        QCOMPARE(load("", 6), 6);
        QCOMPARE(files().size(), 2);

        for (const QString &name : files())
            QVERIFY(QFile::resize(m_folder->filePath(name), 5000));
        QCOMPARE(load("b", 7), 7);
        VERIFY_CONTAINS(m_task.warnings().join('\n'), "made again");
    }
};

REGISTER_TEST(PyramidTest)
#include "pyramid_test.moc"
