#include "core/io/hdf5/hdf5.h"
#include "core/io/pyramids/pyramid_cache.h"
#include "core/session/datasets.h"
#include "core/terrain/terrain.h"
#include "tests/support/files.h"
#include "tests/support/terrains.h"

#include <QScopeGuard>

#include <malloc.h>

using namespace tellurion;
using namespace tellurion::test;

/// What files say about their values, beyond the values themselves.
class ConventionsTest : public QObject {
    Q_OBJECT

    /// A GeoTIFF or whatever `flags` make of a 3×2 grid.
    QString raster(const QString &name, const QByteArray &values, const QString &flags)
    {
        const QString text = m_files.save(
            "in.asc",
            "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\n" + values + '\n');
        outputOf("gdal_translate", QProcess::splitCommand("-q " + flags)
                                       << text << m_files.path(name));
        return m_files.path(name);
    }

    QString heightsOf(const QString &path, const QMap<QString, QString> &overrides = {})
    {
        return textOf(allHeights(*m_files.load(path, overrides).grids.at(0)));
    }

    Scratch m_files;

private slots:
    void everyKindOfNetCdfReadsTheSame_data()
    {
        QTest::addColumn<QByteArray>("variables");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char *name, const QByteArray &variables, const char *expected) {
            QTest::newRow(name) << variables << expected;
        };
        const QByteArray z = "float z(lat, lon); ";
        row("south first", z, "4 5 6 1 2 3");
        row("down", z + R"(z:positive = "down";)", "-4 -5 -6 -1 -2 -3");
        row("depth", z + R"(z:standard_name = "sea_floor_depth_below_geoid";)",
            "-4 -5 -6 -1 -2 -3");
        row("valid_min", z + "z:valid_min = 2.f;", "4 5 6 nan 2 3");
        row("two markers", z + "z:_FillValue = 1.f; z:missing_value = 5.f;", "4 nan 6 nan 2 3");
        row("west", z + R"(lon:units = "degrees_west";)", "6 5 4 3 2 1");
        row("packed", "short z(lat, lon); z:scale_factor = 0.5; z:add_offset = 10.;",
            "12 12.5 13 10.5 11 11.5");
        row("longitude first", "int z(lon, lat);", "2 4 6 1 3 5");
        row("records", "double time(time); byte z(time, lat, lon);", "4 5 6 1 2 3");
    }
    void everyKindOfNetCdfReadsTheSame()
    {
        if (QStandardPaths::findExecutable("ncgen").isEmpty())
            SKIP_FOR_TOOL("needs ncgen, of netcdf-bin");
        QFETCH(QByteArray, variables);
        QFETCH(QString, expected);
        const QByteArray text =
            "netcdf a { dimensions: lon = 3; lat = 2; time = UNLIMITED; variables: double "
            "lon(lon); double lat(lat); "
            + variables + " data: lon = 10, 10.01, 10.02; lat = 45, 45.01; z = 1, 2, 3, 4, 5, 6; }";
        for (const char *kind : {"nc3", "nc6", "nc5", "nc4"}) {
            const QString path = m_files.path(QString(kind) + ".nc");
            outputOf("ncgen", {"-k", kind, "-o", path}, text);
            QCOMPARE(heightsOf(path), expected);
            VERIFY_NEAR(m_files.load(path).grids[0]->description().georeference.origin.x,
                        variables.contains("west") ? -10.02 : 10, 1e-9);
        }
        const QByteArray whole = readFile(m_files.path("nc3.nc"));
        for (qsizetype size = 4; size < whole.size() - 3; size += 7)
            VERIFY_CONTAINS(m_files.errorOfLoading(m_files.save("cut.nc", whole.left(size))),
                            "truncated");
    }

    void masksAndSpecialValuesAreMissing()
    {
        REQUIRE_GDAL_PROGRAMS();
        QCOMPARE(heightsOf(raster("alpha.tif", "0 2 3 4 0 6",
                                  "-ot Float32 -b 1 -b 1 -colorinterp_2 alpha")),
                 "nan 2 3 4 nan 6");
        QCOMPARE(heightsOf(raster("a.cub", "1 -32765 3 4 -32767 6", "-ot Int16 -of ISIS3"),
                           {{"nodata", "none"}}),
                 "1 nan 3 4 nan 6");
    }

    void depthsAndRadiiBecomeHeights()
    {
        REQUIRE_GDAL_PROGRAMS();
        const QString depths = raster("depth.tif", "1 2 3 4 5 6", "-a_srs EPSG:32618+5715");
        QCOMPARE(heightsOf(depths), "-1 -2 -3 -4 -5 -6");
        QCOMPARE(heightsOf(depths, {{"z-unit", "-1"}}), "-1 -2 -3 -4 -5 -6");
        QCOMPARE(heightsOf(raster("moon.tif", "1737400 1739400 1736400 1737401 1737402 1737403",
                                  "-a_srs IAU_2015:30100 -a_ullr 0 2 3 0")),
                 "0 2000 -1000 1 2 3");
    }

    void onlyRealDoubtIsAWarning()
    {
        REQUIRE_GDAL_PROGRAMS();
        const LoadedFile ordinary =
            m_files.load(raster("a.tif", "1 2 3 4 5 6", "-a_srs EPSG:32618"));
        QCOMPARE(m_files.warnings, QStringList());
        VERIFY_CONTAINS(ordinary.assumptions.at(0).warning, "metres are assumed");
        m_files.load(raster("feet.tif", "9000 9100 9200 14000 9300 9400", "-a_srs EPSG:32618"));
        VERIFY_CONTAINS(m_files.warnings.join(' '), "--z-unit");
        m_files.load(
            raster("degrees.tif", "1 2 3 4 5 6", "-a_srs EPSG:3857 -a_ullr 104 31 104.003 30.998"));
        VERIFY_CONTAINS(m_files.warnings.join(' '), "--crs");
    }

    void aBlockOfZerosIsDamage()
    {
        QByteArray text = "jd_tdb,body,x,y,z,vx,vy,vz\n"
                          + QByteArray("2461041.5,a,1,0,0,0,0.01,0\n").repeated(400);
        VERIFY_CONTAINS(m_files.errorOfLoading(
                            m_files.save("a.csv", text.replace(8000, 512, QByteArray(512, 0)))),
                        "zero bytes");
    }

    void jplsOwnJsonOpensAndSaysWhatIsLeftOut()
    {
        const QByteArray json =
            R"({"object": {"des": "101955", "fullname": "101955 Bennu"}, "phys_par": [{"name": "H", "value": "20.21"}],
            "orbit": {"epoch": "2455562.5", "model_pars": [{"name": "RHO", "value": "1191"}], "elements": [
            {"name": "e", "value": "0.2037450762416414"}, {"name": "q", "value": "0.8968944004459729"}, {"name": "i", "value": "6.03494377024794"},
            {"name": "om", "value": "2.06086619569642"}, {"name": "w", "value": "66.22306084084298"}, {"name": "tp", "value": "2455439.141940872670"}]}})";
        QCOMPARE(m_files.load(m_files.save("bennu.json", json)).bodies.absoluteMagnitudes.at(0),
                 20.21F);
        VERIFY_CONTAINS(m_files.warnings.join(' '), "RHO");
        m_files.load(m_files.save(
            "rounded.csv",
            "full_name,epoch,e,a,i,om,w,ma\n"
                + QByteArray("A,2461041.5,0.1911,0.9221,3.31,203.91,126.61,142.81\n").repeated(8)));
        VERIFY_CONTAINS(m_files.warnings.join(' '), "precision");
    }

    void aThinGridTakesLittleMemory()
    {
        const auto held = [] { return double(mallinfo2().uordblks + mallinfo2().hblkhd); };
        const double before = held();
        const auto terrain =
            TestGrid(200'000, 2, [](int x, int y) { return float(x % 7 + y); }).terrain();
        VERIFY_BELOW(held() - before, 20e6);
        QCOMPARE(terrain->heightAtGrid({199'999, 1}), 199'999 % 7 + 1);
    }

    void theCacheFollowsItsSourceAndMendsItself()
    {
        REQUIRE_GDAL_PROGRAMS();
        const PyramidCache cache{m_files.path("cache"), 1 << 30, 0};
        const QString outer = m_files.path("outer.vrt");
        const auto corner = [&] {
            Task task;
            const auto reopen = [&](Task &) { return m_files.load(outer).grids.at(0); };
            return loadTerrain(*reopen(task), task, cache, reopen)->heightAtGrid({0, 0});
        };
        const QString member = raster("member.tif", "1 2 3 4 5 6", "");
        outputOf("gdalbuildvrt", {"-q", m_files.path("inner.vrt"), member});
        outputOf("gdalbuildvrt", {"-q", outer, m_files.path("inner.vrt")});
        QCOMPARE(corner(), 1);

        QFile pyramid(QDir(cache.folder).entryInfoList(QDir::Files).at(0).filePath());
        QByteArray bytes = readFile(pyramid.fileName());
        haddr_t tile = 0;
        H5Dget_chunk_info_by_coord(
            hdf5::open(hdf5::openFile(pyramid.fileName()), "terrain/level_0"),
            std::array<hsize_t, 4>().data(), nullptr, &tile, nullptr);
        QVERIFY(tile > 0 && pyramid.open(QIODevice::WriteOnly));
        pyramid.write(bytes.replace(qsizetype(tile) + 20, 8, "damaged!"));
        pyramid.close();
        QFile leftover(cache.folder + "/.partial-abc-x.pyramid.h5");
        QVERIFY(leftover.open(QIODevice::WriteOnly)
                && leftover.setFileTime(QDateTime::currentDateTime().addDays(-1),
                                        QFile::FileModificationTime));
        QCOMPARE(corner(), 1);
        QVERIFY(!readFile(pyramid.fileName()).contains("damaged!")
                && !QFile::exists(leftover.fileName()));

        const QDateTime written = QFileInfo(member).lastModified();
        QFile changed(raster("member.tif", "9 2 3 4 5 6", ""));
        QVERIFY(changed.open(QIODevice::ReadWrite)
                && changed.setFileTime(written, QFile::FileModificationTime));
        QCOMPARE(corner(), 9);
    }
};

REGISTER_TEST(ConventionsTest)
#include "conventions_test.moc"
