#include "core/io/hdf5/hdf5.h"
#include "core/terrain/grid_mapping.h"
#include "tests/support/files.h"

#include <QDir>

#include <random>

using namespace tellurion;
using namespace tellurion::test;

class Hdf5GridsTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    /// A file as a user's own program writes it.
    QString make(const QString &name, const std::function<void(hid_t)> &fill)
    {
        hdf5::silenceErrors();
        fill(hdf5::Handle(H5Fcreate(QFile::encodeName(m_scratch.path(name)), H5F_ACC_TRUNC,
                                    H5P_DEFAULT, H5P_DEFAULT)));
        return m_scratch.path(name);
    }

    template<typename Number = double>
    static hdf5::Handle put(hid_t group, const char *name, const std::vector<Number> &values,
                            std::vector<hsize_t> shape = {}, const QString &units = {})
    {
        if (shape.empty())
            shape = {values.size()};
        return hdf5::writeArray(group, name, values.data(), shape, units);
    }

    QString heightsOf(const QString &argument, const QMap<QString, QString> &overrides = {})
    {
        return textOf(allHeights(*m_scratch.load(argument, overrides).grids.at(0)));
    }

private slots:
    void axesMayComeInAnyOrderAndDirection()
    {
        std::mt19937 random(3);
        for (int layout = 0; layout < 8; ++layout) {
            const std::size_t columns = 9 + random() % 9;
            const std::size_t rows = 2 + random() % 7;
            const bool isTransposed = (layout & 4) != 0;
            std::vector<double> lon(columns);
            std::vector<double> lat(rows);
            std::vector<double> values(columns * rows);
            for (std::size_t i = 0; i < values.size(); ++i) {
                const std::size_t c = isTransposed ? i / rows : i % columns;
                const std::size_t r = isTransposed ? i % rows : i / columns;
                const double east = 176 + double((layout & 1) != 0 ? columns - 1 - c : c);
                lon[c] = std::remainder(east, 360);
                lat[r] = 10 + double((layout & 2) != 0 ? rows - 1 - r : r);
                values[i] = east + 20 * lat[r];
            }
            const auto grid = m_scratch
                                  .load(make(QString("axes%1.h5").arg(layout),
                                             [&](hid_t file) {
                                                 put(file, "lon", lon);
                                                 put(file, "lat", lat);
                                                 put(file, "z", values,
                                                     {1, isTransposed ? columns : rows,
                                                      isTransposed ? rows : columns},
                                                     "m");
                                             }))
                                  .grids.at(0);
            const Georeference &place = grid->description().georeference;
            QVERIFY(place.isDegrees && place.columnStep.x == 1 && place.rowStep.y == -1);
            std::array<float, 4> window{};
            grid->read({3, std::int64_t(rows) - 2, 2, 2}, window);
            QCOMPARE(window, (std::array<float, 4>{399, 400, 379, 380}));
            VERIFY_NEAR(std::remainder(place.origin.x - 176, 360), 0, 1e-12);
        }
    }

    void packingUnitsAndValidRangeAreHonoured()
    {
        const QString path = make("packed.h5", [](hid_t file) {
            const auto z = put<std::int16_t>(file, "z", {1, 2, -7, 8, 500, 3}, {2, 3}, "km");
            hdf5::setAttribute(z, "scale_factor", 0.5);
            hdf5::setAttribute(z, "add_offset", 1.0);
            hdf5::setIntegerAttribute(z, "_FillValue", -7);
            hdf5::setIntegerAttribute(z, "missing_value", 8);
            hdf5::setIntegerAttribute(z, "valid_max", 100);
        });
        QCOMPARE(heightsOf(path), "1500 2000 nan nan nan 2500");
        QCOMPARE(heightsOf(path, {{"z-unit", "ft"}, {"nodata", "1"}}),
                 "nan 0.6096 -0.762 1.524 nan 0.762");
    }

    void eachAssumptionNamesItsOption()
    {
        const QString path = make("bare.h5", [](hid_t file) {
            put(file, "z", {1, 2, -9999, 4}, {2, 2});
        });
        const LoadedFile assumed = m_scratch.load(path);
        QMap<QString, QString> corrections;
        for (const Assumption &assumption : assumed.assumptions) {
            QVERIFY(assumption.isEvident || assumption.warning.contains("--" + assumption.option));
            corrections[assumption.option] = assumption.value;
        }
        QCOMPARE(corrections.keys(), (QStringList{"cell-size", "nodata", "z-unit"}));
        QCOMPARE(heightsOf(path, corrections), "1 2 nan 4");
        QCOMPARE(m_scratch.warnings, QStringList());
        QCOMPARE(heightsOf(path, {{"nodata", "none"}}), "1 2 -9999 4");

        const GridDescription resized =
            m_scratch.load(path, {{"cell-size", "30,20"}}).grids.at(0)->description();
        QCOMPARE(boundsOf(resized).east, 60.0);
        QCOMPARE(boundsOf(resized).north, 40.0);
        QVERIFY(resized.identity != assumed.grids[0]->description().identity);
        QVERIFY_THROWS_EXCEPTION(UsageError, m_scratch.load(path, {{"cell-size", "wide"}}));
    }

    void aRealDepthIsNotTakenForAMarker()
    {
        QCOMPARE(heightsOf(make("trench.h5",
                                [](hid_t file) {
                                    put(file, "z", {-9999, -9950, -8000, 0}, {2, 2});
                                })),
                 "-9999 -9950 -8000 0");
    }

    void aMeshgridPlacesItsGrid()
    {
        const QString path = make("mesh.h5", [](hid_t file) {
            put(file, "x", {10, 10, 30, 30}, {2, 2}, "m");
            put(file, "y", {5, 6, 5, 6}, {2, 2}, "m");
            put(file, "z", {1, 2, 3, 4}, {2, 2}, "m");
        });
        QCOMPARE(heightsOf(path), "2 4 1 3");
        QCOMPARE(boundsOf(m_scratch.load(path).grids.at(0)->description()).east, 40.0);
    }

    void aRadiusNamesTheBody()
    {
        const auto grid =
            m_scratch
                .load(make("moon.h5",
                           [](hid_t file) {
                               put(file, "lon", {0, 1});
                               put(file, "lat", {0, 1});
                               hdf5::setAttribute(put(file, "z", {1, 2, 3, 4}, {2, 2}, "m"),
                                                  "body_radius_m", 1737400.0);
                           }))
                .grids.at(0);
        QCOMPARE(grid->description().georeference.body, "Moon");
        QCOMPARE(m_scratch.warnings, QStringList());
    }

    void severalGridsOfferAChoice()
    {
        const QString path = make("two.h5", [](hid_t file) {
            put(file, "bed", {1, 2, 3, 4}, {2, 2});
            put(hdf5::createGroup(file, "ice"), "top", {5, 6, 7, 8, 9, 10}, {2, 3});
        });
        std::vector<SeveralGrids::Choice> choices;
        try {
            m_scratch.load(path);
        } catch (const SeveralGrids &several) {
            choices = several.choices();
        }
        QCOMPARE(choices.size(), 2U);
        QCOMPARE(choices[1].label, "/ice/top, 3×2");
        QCOMPARE(heightsOf(choices[1].argument), "5 6 7 8 9 10");
        VERIFY_CONTAINS(m_scratch.errorOfLoading(path + ":/rock"), "/rock");
    }

    void axesThatDoNotFitAreRefused()
    {
        const auto withAxis = [&](const std::vector<double> &x) {
            return m_scratch.errorOfLoading(make("misfit.h5", [&](hid_t file) {
                put(file, "x", x);
                put(file, "y", {0, 1});
                put(file, "z", {1, 2, 3, 4, 5, 6}, {2, 3});
            }));
        };
        VERIFY_CONTAINS(withAxis({0, 1, 2, 3}), "one value for each sample");
        VERIFY_CONTAINS(withAxis({0, 1, 9}), "not evenly spaced");
        VERIFY_CONTAINS(withAxis({0, NAN, 2}), "not evenly spaced");
    }

    void aBagIsSouthUpWithAMillionForNodata()
    {
        const auto grid =
            m_scratch
                .load(make("survey.bag",
                           [](hid_t file) {
                               const hdf5::Handle root = hdf5::createGroup(file, "BAG_root");
                               const QByteArray xml = formatFixture("bag_metadata.xml");
                               hdf5::writeArray(root, "metadata", xml.constData(),
                                                {hsize_t(xml.size())}, {});
                               put<float>(root, "elevation", {-1, -2, -3, -4, 1e6, -6}, {2, 3});
                               put<float>(root, "uncertainty", {0, 0, 0, 0, 0, 0}, {2, 3});
                           }))
                .grids.at(0);
        QCOMPARE(textOf(allHeights(*grid)), "-4 nan -6 -1 -2 -3");
        QCOMPARE(grid->description().georeference.origin, (MapPoint{500005, 4000015}));
        VERIFY_CONTAINS(grid->description().georeference.crs, "UTM zone 10N");
    }

    void aLinkOutOfTheFolderIsFollowedOnlyOnRequest()
    {
        QVERIFY(QDir().mkpath(m_scratch.path("inner")));
        for (const char *name : {"target.h5", "inner/target.h5"})
            make(name, [](hid_t file) { put(file, "z", {1, 2, 3, 4}, {2, 2}); });
        const auto linkTo = [&](const char *name, const char *target) {
            return make(name, [&](hid_t file) {
                H5Lcreate_external(target, "/z", file, "z", H5P_DEFAULT, H5P_DEFAULT);
            });
        };
        QCOMPARE(heightsOf(linkTo("inner/near.h5", "target.h5")), "1 2 3 4");
        const QString far = linkTo("inner/far.h5", "../target.h5");
        VERIFY_CONTAINS(m_scratch.errorOfLoading(far), "--follow-links");
        hdf5::allowLinksOutsideFolder(true);
        const auto restore = qScopeGuard([] { hdf5::allowLinksOutsideFolder(false); });
        QCOMPARE(heightsOf(far), "1 2 3 4");
    }

    void aCycleOfLinksEnds()
    {
        const QString path = make("cycle.h5", [](hid_t file) {
            for (const char *name : {"a", "b", "c"})
                H5Lcreate_hard(file, "/", file, name, H5P_DEFAULT, H5P_DEFAULT);
            put(file, "z", {1, 2, 3, 4}, {2, 2});
        });
        QCOMPARE(heightsOf(path), "1 2 3 4");
    }

    void usersBodiesTakeUnitsAndFrame()
    {
        const Bodies bodies =
            m_scratch
                .load(make("bodies.h5",
                           [](hid_t file) {
                               put(file, "position", {0, 149597870.7, 0, NAN, 0, 0}, {2, 3}, "km");
                               put(file, "velocity", {1000, 0, 0, 0, 0, 0}, {2, 3}, "m s-1");
                               put<std::int32_t>(file, "name", {433, 434});
                               hdf5::setAttribute(file, "epoch_jd_tdb", 2461041.5);
                               hdf5::setAttribute(file, "frame", "Ecliptic");
                               hdf5::setAttribute(file, "center", "sun");
                           }))
                .bodies;
        QCOMPARE(bodies.size(), 1U);
        VERIFY_CONTAINS(m_scratch.warnings.join(""), "1 row was skipped");
        QCOMPARE(bodies.row(0).name, "433");
        VERIFY_NEAR(bodies.row(0).state.position.z, 0.397777156,
                    1e-9); // the sine of the obliquity
        VERIFY_NEAR(bodies.row(0).state.velocity.x, 86400 / 149597870.7, 1e-18);
    }
};

REGISTER_TEST(Hdf5GridsTest)
#include "hdf5_grids_test.moc"
