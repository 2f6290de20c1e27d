#include "core/geodata/vectors.h"
#include "core/io/bodies/hdf5_bodies.h"
#include "core/io/tables/ephemeris_table.h"
#include "core/text/csv.h"
#include "tests/support/files.h"
#include "tests/support/orbits.h"

#include <QJsonObject>

using namespace tellurion;
using namespace tellurion::test;

/// What the titles and cells of a table of orbits or of fields say is obeyed.
class OrbitTablesTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    Bodies read(const QByteArray &text)
    {
        return m_scratch.load(m_scratch.save("table", text)).bodies;
    }
    QString refusal(const QByteArray &text)
    {
        return errorOf([&] { read(text); });
    }
    std::vector<SkyField> fieldsIn(const QByteArray &text)
    {
        Task task;
        return readFields(m_scratch.save("log", text), task);
    }

    /// Turned by the obliquity of 84381.448″.
    static glm::dvec3 fromEcliptic(const glm::dvec3 &v)
    {
        const double angle = glm::radians(84381.448 / 3600);
        return {v.x, v.y * std::cos(angle) - v.z * std::sin(angle),
                v.y * std::sin(angle) + v.z * std::cos(angle)};
    }

private slots:
    /// Each is at the perihelion, 2 au along y, of an orbit with e = 0.2 that is inclined by 90°.
    void orbitsObeyTheirUnitsCentreAndFrame_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("center");
        QTest::addColumn<bool>("isEcliptic");
        const auto add = [](const char *name, const char *text, const char *center = "Sun",
                            bool isEcliptic = true) {
            QTest::newRow(name) << QByteArray(text) << center << isEcliptic;
        };
        add("radians", "name,epoch,a [au],e,i (rad),om (radians),w (rad),ma (rad)\n"
                       "r,2461000.5,2.5,0.2,1.5707963267948966,1.5707963267948966,0,0\n");
        add("endings", "name,epoch_mjd,q_km,e,i_arcsec,node_deg,peri_deg,mean_anomaly_rad\n"
                       "r,61000,299195741.4,0.2,324000,90,0,6.283185307179586\n");
        add("row of units", "name,epoch,a,e,i,om,w,ma\n,MJD,km,-,rad,deg,deg,deg\n"
                            "r,61000,373994676.75,0.2,1.5707963267948966,90,0,0\n");
        add("TAI", "name,epoch,q,e,i,om,w,tp (MJD TAI)\n"
                   "r,2461000.5,2,0.2,90,90,0,60999.99962751331\n");
        add("equator", "name,epoch,a,e,i,om,w,ma,frame\nr,2461000.5,2.5,0.2,90,90,0,0,ICRF\n",
            "Sun", false);
        add("planet", "name,epoch,a,e,i,om,w,ma,centre\nr,2461000.5,2.5,0.2,90,90,0,0,Jupiter\n",
            "Jupiter");
        add("KEP",
            "ObjID,FORMAT,a,e,inc,node,argPeri,ma,epochMJD_TDB\nr,KEP,2.5,.2,90,90,0,0,61000\n");
        add("BKEP, lined up",
            "ObjID\t\ta\te\tinc\t\tnode\targPeri\tma\t  epochMJD_TDB\tFORMAT\n"
            "r\t2.5\t\t.2\t90\t90\t\t0\t0\t61000\tBKEP\n",
            "barycenter");
        add("COM", "ObjID FORMAT q e inc node argPeri t_p_MJD_TDB epochMJD_TDB\n"
                   "r COM 2 .2 90 90 0 61000 61000\n");
        add("BCOM",
            "ObjID,FORMAT,q,e,inc,node,argPeri,t_p_MJD_TDB,epochMJD_TDB\n"
            "r,BCOM,2,.2,90,90,0,61000,61000\n",
            "barycenter");
        add("CART", "ObjID,FORMAT,x,y,z,xdot,ydot,zdot,epochMJD_TDB\n"
                    "r,CART,0,2,0,0,0,0.013324688550599,61000\n");
        add("BCART",
            "ObjID,FORMAT,x,y,z,xdot,ydot,zdot,epochMJD_TDB\n"
            "r,BCART,0,2,0,0,0,0.013333625349,61000\n",
            "barycenter");
    }

    void orbitsObeyTheirUnitsCentreAndFrame()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, center);
        QFETCH(bool, isEcliptic);
        // DE440's, in au³/day². The barycentre has the Sun's and every planet's.
        const QMap<QString, double> gms{{"Sun", 2.9591220828e-4},
                                        {"barycenter", 2.9630927493e-4},
                                        {"Jupiter", 2.8253458252e-7}};
        State expected{{0, 2, 0}, {0, 0, std::sqrt(gms[center] * 1.2 / 2)}};
        if (isEcliptic)
            expected = {fromEcliptic(expected.position), fromEcliptic(expected.velocity)};
        const Bodies bodies = read(text);
        QCOMPARE(m_scratch.warnings, QStringList());
        const Body body = bodies.row(0);
        QCOMPARE(body.name, "r");
        QCOMPARE(body.epoch.julianDate(), 2461000.5);
        QCOMPARE(bodies.centerNames[body.center], center);
        VERIFY_BELOW(kilometresBetween(body.state.position, expected.position), 0.005);
        VERIFY_BELOW(glm::distance(body.state.velocity, expected.velocity), 1e-10);
    }

    void whatCannotBeObeyedIsRefusedByName()
    {
        const auto with = [&](const char *title, const char *cell) {
            return refusal(QByteArray("name,epoch,e,om,w,ma,") + title + "\nr,2461000.5,0.1,1,2,3,"
                           + cell + '\n');
        };
        VERIFY_CONTAINS(with("a (pc),i", "2,3"), "\"pc\"");
        VERIFY_CONTAINS(with("a (1000 km),i", "2,3"), "\"1000 km\"");
        VERIFY_CONTAINS(with("a,i (grad)", "2,3"), "\"grad\"");
        VERIFY_CONTAINS(with("a,i,tp (year)", "2,3,2025"), "\"year\"");
        VERIFY_CONTAINS(with("a,i,A2 (1e-10 au/d^2)", "2,3,4"), "must be au/d^2");
        VERIFY_CONTAINS(with("a,i,frame", "2,3,galactic"), "galactic");
        VERIFY_CONTAINS(with("a,i,center", "2,3,Titan"), "Titan");
        VERIFY_CONTAINS(with("a,i,FORMAT", "2,3,CART"), "FORMAT is \"CART\"");
        VERIFY_CONTAINS(refusal("ObjID,FORMAT,x,y,z,xdot,ydot,zdot,epochMJD_TDB\n"
                                "r,CART,1,0.5,4,148,39,54486,54466\n"),
                        "faster than light");
        VERIFY_CONTAINS(refusal("name,t,x,y,z,v_x,v_y,v_z\nr,1,1,0,0,0,1,0\n"), "no column jd_tdb");
        const QByteArray horizons = formatFixture("horizons_vectors.txt");
        VERIFY_CONTAINS(refusal(QByteArray(horizons).replace("Sun (10)", "Saturn (699)")), "500@6");
        VERIFY_CONTAINS(refusal("Output type : LT CORRECTED cartesian states\n"
                                + QByteArray(horizons).replace("Output type", "Kind")),
                        "VEC_CORR=NONE");
    }

    void aHashBeginsACommentOnlyBeforeASpace()
    {
        // Each %1 is a name.
        const auto table = [](const char *header, const QString &row) {
            const QString commas(row.count(','), ',');
            return (header + ('\n' + row.arg("#1")) + row.arg("# 2") + "#a remark\n# an \"open\n"
                    + "\"# saved, by a spreadsheet\"" + commas + '\n'
                    + row.arg(QString(csvCell("# 3"))) + row.arg("#4"))
                .toUtf8();
        };
        const QStringList expected{"#1", "# 3", "#4"};
        for (const QByteArray &text :
             {table("body,jd_tdb,x,y,z,vx,vy,vz", "%1,2461000.5,1,0,0,0,0.01,0\n"),
              table("name,epoch,a,e,i,om,w,ma", "%1,2461000.5,2,0.1,1,2,3,4\n")}) {
            QStringList names;
            for (const Body &body : rowsOf(read(text)))
                names << body.name;
            QCOMPARE(names, expected);
            QVERIFY(!m_scratch.warnings.join(' ').contains("skipped"));
        }
        QStringList names;
        for (const SkyField &field :
             fieldsIn(table("field,utc,ra_deg,dec_deg,radius_deg", "%1,2026-03-01,1,2,3\n")))
            names << field.name;
        QCOMPARE(names, expected);
        const QString places = m_scratch.save("places", table("name,lon,lat", "%1,10,20\n"));
        QCOMPARE(m_scratch.load(places).vectors->featureCount, 3U);
        VERIFY_CONTAINS(
            errorOf([&] { fieldsIn("field,utc,ra,dec,radius\n#1,2026-02-30,1,2,3\n"); }), "line 2");
    }

    void rubinsVisitsAreInTaiAndCountFromTheirStart()
    {
        // TAI is 37 s ahead of UTC, and MJD 61100.25 is 6 h on 1 March 2026.
        for (const char *text :
             {"observationId,fieldRA,fieldDec,observationStartMJD,visitExposureTime,visitTime\n"
              "7,150,-20,61100.25,30,34\n",
              "observationId|observationStartMJD_TAI|visitTime|fieldRA_deg|fieldDec_deg\n"
              "7|61100.25|34|150|-20\n",
              "observationId observationMidpointMJD_TAI fieldRA fieldDec\n"
              "7 61100.25019675926 150 -20\n"}) {
            const SkyField field = fieldsIn(text).at(0);
            QCOMPARE(field.time.toUtcText(3), "2026-03-01T05:59:40.000Z");
            QCOMPARE(field.name, "7");
            QCOMPARE(field.circle.raDegrees, 150);
            QCOMPARE(field.circle.decDegrees, -20);
            QCOMPARE(field.circle.radiusDegrees, 1.75);
        }
        VERIFY_CONTAINS(
            errorOf([&] { fieldsIn("observationStartMJD,fieldRA,fieldDec\n61100,1,2\n"); }),
            "no column is named visitTime");
        VERIFY_CONTAINS(errorOf([&] { fieldsIn("when,alpha,delta\n61100,1,2\n"); }), "ra_deg");
    }

    void aCometWithoutK1TakesTen()
    {
        const Bodies bodies = read("full_name,epoch,q,e,i,om,w,tp,H,M1,K1\n"
                                   "C/2030 A1,2461000.5,2,1,1,2,3,2461000.5,14,6,\n"
                                   "C/2030 A2,2461000.5,2,1,1,2,3,2461000.5,,6,8\n"
                                   "mine,2461000.5,2,1,1,2,3,2461000.5,,6,\n");
        QCOMPARE(bodies.absoluteMagnitudes, std::vector<float>({6, 6, 6}));
        QCOMPARE(bodies.magnitudeSlopes, std::vector<float>({10, 8, 10}));
        QCOMPARE(bodies.areComets[2], 1);

        const auto sample = systemOf(m_scratch.load("sample:solar-system").bodies);
        const Body halley = sample->body(sample->find("1P"));
        QCOMPARE(halley.absoluteMagnitude, 5.5F);
        QCOMPARE(halley.magnitudeSlope, 10.0F);
    }

    void everyReaderTakesTheAreaToMassRatio()
    {
        for (const QByteArray &text :
             {QByteArray("name,epoch,a,e,i,om,w,ma,AMRAT\nr,2461000.5,2,0.1,1,2,3,4,0.002\n"),
              QByteArray("jd_tdb,body,x,y,z,vx,vy,vz,center,frame,AMRAT (m2/kg)\n"
                         "2461000.5,r,1,0,0,0,0.01,0,Sun,icrf,0.002\n"),
              "AMRAT= 0.002\n" + formatFixture("horizons_vectors.txt").replace("AMRAT", "OTHER")}) {
            QCOMPARE(read(text).nonGravitational.at(0).areaToMass, 0.002);
            QCOMPARE(m_scratch.warnings, QStringList());
        }
    }

    void aFittedAreaToMassRatioStaysInTheCovariance()
    {
        // OrbFit counts in m²/t: 2 ± 0.5 of them, with no other variance.
        const Bodies given = read("format = 'OEF2.0'\nrefsys = ECLM J2000\nEND_OF_HEADER\n2030AA\n"
                                  " KEP 2 0.1 1 2 3 4\n MJD 61000 TDT\n LSP 1 2 7 1\n NGR 2 0\n COV"
                                  + QByteArray(" 0").repeated(27) + " 0.25\n");
        writeBodiesFile(m_scratch.path("again.h5"), given);
        for (const Bodies &bodies : {given, m_scratch.load(m_scratch.path("again.h5")).bodies}) {
            QCOMPARE(bodies.nonGravitational.at(0).areaToMass, 0.002);
            const Covariance &covariance = *bodies.covariances.at(0);
            QCOMPARE(covariance.size(), 7U);
            QCOMPARE(covariance.nominal().back(), 0.002);
            QCOMPARE(covariance.at(6, 6), 0.0005 * 0.0005);
        }
    }

    void aDesignationIsFoundHoweverEitherSideSpellsIt()
    {
        const QList<QStringList> alike{{"2007 TA418", "2007TA418", "2007_TA418", "K07Tf8A"},
                                       {"C/1995 O1", "C/1995O1", "C/1995_O1", "CJ95O010"},
                                       {"2040 P-L", "2040P-L", "PLS2040"},
                                       {"(100001)", "A0001"}};
        for (const QStringList &spellings : alike) {
            for (const QString &inFile : spellings) {
                const auto system = systemOf(
                    bodiesOf({bodyOnOrbit("2007 TA41", 2, 0.1), bodyOnOrbit(inFile, 2, 0.2)}));
                for (const QString &query : spellings)
                    QCOMPARE(system->nameOf(system->find(query)), inFile);
            }
        }
    }

    void anMpcOrbIsFoundByNameNumberAndDesignation()
    {
        QJsonObject orbit = QJsonDocument::fromJson(formatFixture("json_mpc_orb.json")).object();
        for (const QString number : {"", "900001"}) {
            orbit["designation_data"] =
                QJsonObject{{"permid", number},
                            {"name", "Pebble"},
                            {"unpacked_primary_provisional_designation", "2030 AB1"}};
            const auto system = systemOf(read(QJsonDocument(orbit).toJson()));
            for (const QString &query : (number + " pebble 2030AB1").simplified().split(' '))
                QVERIFY(system->find(query) == BodyIndex::ofSmall(0));
        }
    }
};

REGISTER_TEST(OrbitTablesTest)
#include "orbit_tables_test.moc"
