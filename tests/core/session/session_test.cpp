#include "core/base/task.h"
#include "core/geodata/raster.h"
#include "core/geodata/vectors.h"
#include "core/io/hdf5/hdf5.h"
#include "core/io/load.h"
#include "core/io/pyramids/pyramid_file.h"
#include "core/session/datasets.h"
#include "core/session/session.h"
#include "core/settings/layer_settings.h"
#include "tests/support/terrains.h"
#include "tests/support/test.h"

#include <QElapsedTimer>
#include <QTemporaryDir>

#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace tellurion;

namespace {

float slopeAt(int x, int y)
{
    return float(3 * x + 7 * y);
}

/// A session that `mark` tells apart from others, in its data and in its state.
Session markedSession(int mark)
{
    auto bodies = std::make_shared<Bodies>();
    for (int i = 0; i < 3000; ++i)
        bodies->add(
            {QString("body %1").arg(i), {{2, i * 1e-3, double(mark)}, {0, 0.01, 0}}, builtInEpoch});
    Session session;
    session.scene.add({.name = "slope", .data = test::TestGrid(70, 50, slopeAt).terrain()});
    session.scene.add({.name = "=1+1", .data = bodies});
    session.scene.clock.now = Time::fromDays(mark);
    return session;
}

void store(const QString &path, const Session &session, std::int64_t limit = largestEmbeddedBytes)
{
    Task task;
    saveSession(path, session, Embedding::Small, task, limit);
}

Session fetch(const QString &path)
{
    Task task;
    return loadSession(path, task);
}

/// The mark of a session whose every part is there, else -1.
int wholeMarkOf(const QString &path)
{
    const Scene scene = fetch(path).scene;
    const double mark = scene.clock.now.days();
    std::vector<float> heights(70 * 50UL);
    scene.datasets.at(0).terrain()->read({0, 0, 70, 50}, heights);
    const std::vector<Body> rows = test::rowsOf(*scene.datasets.at(1).bodies());
    bool isWhole = heights == test::TestGrid(70, 50, slopeAt).heights && rows.size() == 3000
                   && scene.datasets[1].name == "=1+1";
    for (std::size_t i = 0; isWhole && i < rows.size(); ++i) {
        isWhole = rows[i].state.position == glm::dvec3(2, double(i) * 1e-3, mark)
                  && rows[i].name == QString("body %1").arg(i);
    }
    return isWhole ? int(mark) : -1;
}

/// Runs `work` in a child process, whose status is 1 if that throws an Error holding `words`.
template<typename Work>
pid_t startChild(const QString &words, Work work)
{
    const pid_t child = fork();
    if (child == 0) {
        const QString message = test::errorOf(work);
        _exit(message.isEmpty() ? 0 : message.contains(words) ? 1 : 2);
    }
    return child;
}

int statusOf(pid_t child)
{
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

QString otherValueOf(const SettingSpec &spec)
{
    using Kind = SettingSpec::Kind;
    switch (spec.kind) {
    case Kind::Number:
        return QString::number(std::lerp(spec.minimum, spec.maximum, 0.3141592653589793), 'g', 17);
    case Kind::Whole:
        return QString::number(std::floor(std::midpoint(spec.minimum, spec.maximum)), 'f', 0);
    case Kind::Classes:
        return "-1.5,0,2.25";
    case Kind::Region:
        return "1,2:3.5,4";
    case Kind::Subset:
        return spec.members.last();
    case Kind::Vector:
        return "1,-2,0.1";
    case Kind::Place:
        return "3.25,-4";
    case Kind::Choice:
        return spec.choices.back() == spec.defaultValue ? spec.choices.front()
                                                        : spec.choices.back();
    case Kind::Switch:
        return spec.defaultValue == "on" ? "off" : "on";
    case Kind::Color:
        return "#123456";
    case Kind::Limits:
        return "2%,97.5%";
    case Kind::Range:
        return "-1.5,2.25";
    default:
        return "a,\"b\" <i>é</i>";
    }
}

using Texts = QMap<QString, QString>;
using Inputs = QMap<QString, QList<int>>;

/// A stored session, and the same once it has been saved in today's format.
std::vector<Scene> readAndSavedAgain(const QString &fixture, const QString &path, Task &task)
{
    const Session first = loadSession(test::sourcePath("tests/fixtures/" + fixture), task);
    saveSession(path, first, Embedding::Small, task);
    return {first.scene, loadSession(path, task).scene};
}

const Dataset &imageOf(const Scene &scene)
{
    return *std::ranges::find(scene.datasets, "image", &Dataset::kind);
}

} // namespace

class SessionTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;
    QString m_path;

private slots:
    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        m_path = m_folder->filePath("work.tellurion");
    }

    void everySettingSurvives()
    {
        Session session = markedSession(5);
        for (const SettingSpec &spec : settingSpecs()) {
            if (spec.scope() == SettingSpec::Scope::Layer) {
                session.scene.datasets[0].settings.set(spec.key, otherValueOf(spec));
                continue;
            }
            session.scene.set(OrbitView, spec.key, otherValueOf(spec));
            QVERIFY2(session.scene.settingsOf(OrbitView).text(spec.key) != spec.defaultValue,
                     spec.key);
        }
        store(m_path, session);
        const Scene read = fetch(m_path).scene;
        QVERIFY(read.datasets[0].settings == session.scene.datasets[0].settings);
        for (const SettingSpec &spec : settingSpecs()) {
            for (const int view : {TerrainView, OrbitView})
                QCOMPARE(read.settingsOf(view).text(spec.key),
                         session.scene.settingsOf(view).text(spec.key));
        }
    }

    void theRestOfTheStateSurvives()
    {
        Session session = markedSession(5);
        Scene &scene = session.scene;
        scene.clock = {Time::fromDays(9876.543210987654), -0.25};
        scene.views[OrbitView].layers.back().isVisible = false;
        scene.set(TerrainView, "camera.zoom", "3");
        scene.viewpoints = {
            {"<b>x</b>", TerrainView, scene.views[TerrainView].camera, Time::fromDays(7)}};
        const Recipe recipe{
            "difference", {{"min_change", "0.5"}}, {{"terrain", {1}}, {"against", {1, 1}}}};
        const int result = scene.add({.name = "a/b", .data = NoData(), .recipe = recipe});
        View &third = scene.view(scene.splitView(TerrainView));
        third.isLinked = true;
        third.layers.back().isVisible = false;
        session.activeView = OrbitView;
        session.dockLayout = QByteArray("a\0b", 3);
        session.thumbnail = {2, 1, "abcdef"};
        store(m_path, session);

        const Session read = fetch(m_path);
        QVERIFY(read.scene.clock == scene.clock);
        QVERIFY(read.scene.views == scene.views);
        QVERIFY(read.scene.viewpoints == scene.viewpoints);
        QVERIFY(*read.scene.dataset(result) == *scene.dataset(result));
        QCOMPARE(read.activeView, OrbitView);
        QCOMPARE(read.dockLayout, session.dockLayout);
        QCOMPARE(read.thumbnail.rgb, "abcdef");
    }

    void whatWasAssumedOfEmbeddedDataStaysOnRecord()
    {
        const QString words = "-9999 is taken as <missing>, é";
        Session session = markedSession(1);
        session.scene.datasets[0].assumptions = {{"nodata", "-9999", words}};
        for (int save = 0; save < 2; ++save) {
            store(m_path, session);
            session = fetch(m_path);
            QCOMPARE(session.scene.datasets.at(0).assumptions.size(), 1U);
            QCOMPARE(session.scene.datasets[0].assumptions[0].warning, words);
            QVERIFY(session.scene.datasets.at(1).assumptions.empty());
        }
    }

    void aKilledSaveLeavesTheOldOrTheNew()
    {
        QElapsedTimer timer;
        store(m_path, markedSession(0));
        const Session first = markedSession(1);
        timer.start();
        QCOMPARE(statusOf(startChild({}, [&] { store(m_path, first); })), 0);
        std::uniform_int_distribution<qint64> moment(0, timer.nsecsElapsed() / 1000 * 6 / 5);
        std::mt19937 random(6);
        int stored = 1;
        int interrupted = 0;
        for (int mark = 2; mark < 102; ++mark) {
            const Session session = markedSession(mark);
            const pid_t child = startChild({}, [&] { store(m_path, session); });
            usleep(moment(random));
            kill(child, SIGKILL);
            interrupted += statusOf(child) != 0;
            const int found = wholeMarkOf(m_path);
            QVERIFY(found == stored || found == mark);
            stored = found;
        }
        QVERIFY(interrupted > 0);
    }

    void aFullDiskKeepsTheOldAndLeavesNothing()
    {
        store(m_path, markedSession(1));
        const Session session = markedSession(2);
        const qint64 size = QFileInfo(m_path).size();
        for (const qint64 room : {qint64(10), size / 20, size / 3, size * 9 / 10, size - 2000}) {
            QCOMPARE(statusOf(startChild("work.tellurion: cannot",
                                         [&] {
                                             std::signal(SIGXFSZ, SIG_IGN);
                                             const rlimit limit{rlim_t(room), rlim_t(room)};
                                             setrlimit(RLIMIT_FSIZE, &limit);
                                             store(m_path, session);
                                         })),
                     1);
            QCOMPARE(wholeMarkOf(m_path), 1);
            QCOMPARE(QDir(m_folder->path()).entryList(QDir::Files | QDir::Hidden),
                     {"work.tellurion"});
        }
    }

    void aReadOnlyFolderKeepsTheOld()
    {
        store(m_path, markedSession(1));
        const Session session = markedSession(2);
        const QFile::Permissions before = QFile::permissions(m_folder->path());
        QFile::setPermissions(m_folder->path(),
                              QFile::ReadOwner | QFile::ExeOwner | QFile::ExeOther);
        const int status = statusOf(startChild("Permission denied", [&] {
            constexpr uid_t nobody = 65534;
            if (geteuid() != 0 || setuid(nobody) == 0)
                store(m_path, session);
        }));
        QFile::setPermissions(m_folder->path(), before);
        QCOMPARE(status, 1);
        QCOMPARE(wholeMarkOf(m_path), 1);
    }

    void aFileThatAnotherProgramHoldsIsReplaced()
    {
        store(m_path, markedSession(1));
        QProcess holder;
        holder.start("flock", {m_path, "sh", "-c", "echo held; read line"});
        QVERIFY(holder.waitForReadyRead());
        const Session stillOpen = fetch(m_path);
        store(m_path, markedSession(2));
        QCOMPARE(wholeMarkOf(m_path), 2);
        QCOMPARE(stillOpen.scene.datasets[0].terrain()->heightAtGrid({10, 10}), 100);
        holder.closeWriteChannel();
        QVERIFY(holder.waitForFinished());
    }

    void aFlippedBitIsReportedOrHarmless()
    {
        store(m_path, markedSession(3));
        const QByteArray bytes = test::readFile(m_path);
        std::mt19937 random(2);
        int reported = 0;
        for (int i = 0; i < 150; ++i) {
            QByteArray damaged = bytes;
            const qsizetype place = qsizetype(random() % bytes.size());
            damaged[place] = char(damaged[place] ^ (1 << random() % 8));
            const QString path = m_folder->filePath(QString("damaged%1.tellurion").arg(i));
            writeFile(path, damaged);
            int mark = 3;
            reported += !test::errorOf([&] { mark = wholeMarkOf(path); }).isEmpty();
            QVERIFY2(mark == 3,
                     qPrintable(QString("byte %1 changed the data unnoticed").arg(place)));
        }
        QVERIFY(reported > 75);
    }

    void aNewerVersionIsRefusedByName()
    {
        store(m_path, markedSession(1));
        hdf5::setIntegerAttribute(
            hdf5::Handle(H5Fopen(qPrintable(m_path), H5F_ACC_RDWR, H5P_DEFAULT)), "format_version",
            4);
        VERIFY_CONTAINS(test::errorOf([&] { fetch(m_path); }),
                        "tellurion-session format version 4");
    }

    void largeDataIsLinkedAndALostLinkIsKept()
    {
        Task task;
        QDir(m_folder->path()).mkpath("a/data");
        test::TestGrid grid(70, 50, slopeAt);
        writePyramidFile(m_folder->filePath("a/data/dem.h5"), grid, task);
        Session session = markedSession(1);
        session.scene.add(datasetsOf(loadFile({m_folder->filePath("a/data/dem.h5")}, task),
                                     {m_folder->filePath("a/data/dem.h5")}, task)
                              .at(0));
        store(m_folder->filePath("a/s.tellurion"), session, 1000);
        QVERIFY(QDir(m_folder->path()).rename("a", "b"));
        const QString moved = m_folder->filePath("b/s.tellurion");
        const QString data = m_folder->filePath("b/data/dem.h5");
        QCOMPARE(fetch(moved).scene.dataset(3)->terrain()->heightAtGrid({2, 1}), 13);

        const QByteArray contents = test::readFile(data);
        writeFile(data, contents + "x");
        QVERIFY(!loadSession(moved, task).scene.dataset(3)->terrain());
        VERIFY_CONTAINS(task.warnings().join(' '), "dem.h5 has changed");
        QFile::remove(data);
        const Session withoutData = loadSession(moved, task);
        VERIFY_CONTAINS(task.warnings().join(' '), "dem.h5 is missing");
        QCOMPARE(wholeMarkOf(moved), 1);

        store(moved, withoutData);
        writeFile(data, contents);
        QVERIFY(fetch(moved).scene.dataset(3)->terrain());
    }

    void aSessionOfFormat1Opens()
    {
        Task task;
        const Scene scene =
            loadSession(test::sourcePath("tests/fixtures/session_format1.tellurion"), task).scene;
        QCOMPARE(task.warnings(), QStringList());
        QCOMPARE(scene.clock.now.toUtcText(), "2026-06-01T12:00:00Z");
        QCOMPARE(scene.settings[setting::terrainExaggeration], 2.5);
        QCOMPARE(scene.views[TerrainView].camera.azimuthDegrees, 135);
        QCOMPARE(scene.datasets.at(0).terrain()->columns(), 403);
        QCOMPARE(scene.datasets.at(0).terrain()->maxMetres(), 1076);
        QVERIFY(scene.datasets.at(0).terrain()->heightAt({-84.25, 36.6}));
        VERIFY_CONTAINS(scene.datasets.at(1).bodies()->row(0).name, "Apophis");
    }

    void aFormat1SessionKeepsItsViewpointsMeasurementsAndDrape()
    {
        Task task;
        for (Scene &scene : readAndSavedAgain("session_format1_full.tellurion", m_path, task)) {
            QCOMPARE(scene.dataset(2)->terrain()->heightAtGrid({3, 4}), 121);
            QCOMPARE(scene.dataset(3)->bodies()->identities.at(0).number, 99942);
            QCOMPARE(scene.clock.daysPerSecond, 0.25);
            QCOMPARE(scene.settings[setting::terrainColorMap].text, "batlow");
            QCOMPARE(scene.settings[setting::terrainColorRange], Interval(100, 300));
            QCOMPARE(scene.settings[setting::bodiesSelected], "Apophis");
            QCOMPARE(scene.views[TerrainView].settings[setting::viewBackground], Rgb(0x102030));
            QVERIFY(!scene.views[TerrainView].shows(2));
            const Camera ridge{.target = MapPoint{400100, 4499900},
                               .elevationDegrees = 25,
                               .offsetMetres = {1, 2, 3}};
            const Camera flyby{.target = "Earth", .zoom = 12, .turnsWith = "Jupiter"};
            QVERIFY(scene.views[TerrainView].camera == ridge);
            QVERIFY(scene.viewpoints
                    == std::vector<Viewpoint>({{"Ridge", TerrainView, ridge, scene.clock.now, 4},
                                               {"Flyby", OrbitView, flyby, builtInEpoch, 4}}));
            const Dataset &change = scene.datasetNamed("change");
            QVERIFY(scene.views[TerrainView].shows(change.id));
            QCOMPARE(change.recipe->inputs, Inputs({{"terrain", {1}}, {"against", {2}}}));
            QVERIFY(change.recipe->arguments["region"].endsWith(",4499880"));
            VERIFY_CONTAINS(scene.datasetNamed("profile").recipe->arguments["line"], ":400200,");
            QVERIFY(scene.views[TerrainView].shows(imageOf(scene).id));
        }
        QCOMPARE(task.warnings(), QStringList());
    }

    void aFormat2SessionOpensWhole()
    {
        Task task;
        for (Scene &scene : readAndSavedAgain("session_format2.tellurion", m_path, task)) {
            const Terrain &before = *scene.dataset(1)->terrain();
            QCOMPARE(before.columns(), 24);
            QCOMPARE(scene.dataset(3)->terrain()->maxMetres(), before.maxMetres() + 1);
            QCOMPARE(scene.datasetNamed("speed").settings[setting::layerOpacity], 0.5);
            QCOMPARE(scene.dataset(5)->settings[setting::layerColor], Rgb(0x102030));
            QCOMPARE(scene.dataset(5)->as<Vectors>()->featureCount, 1U);
            QVERIFY(scene.catalogues().at(0)->row(0).name.contains("2024"));
            const View &map = scene.view(TerrainView);
            QCOMPARE(map.camera.mode, CameraMode::Map);
            QCOMPARE(map.settings[setting::viewTitle], "Slide");
            QCOMPARE(map.layers.front().dataset, imageOf(scene).id);
            QCOMPARE(scene.viewpoints.at(0).name, "Far away");
            QCOMPARE(scene.viewpoints.at(0).view, OrbitView);

            for (const int other : {2, 3}) {
                const Dataset &change =
                    scene.datasetNamed("change to " + scene.dataset(other)->name);
                QCOMPARE(change.recipe->inputs,
                         Inputs({{"terrain", {1}}, {"against", {other}}, {"inside", {5}}}));
                QCOMPARE(change.recipe->arguments["min_change"], "0.5");
                QVERIFY(change.recipe->arguments.contains("region"));
                QCOMPARE(change.settings.text("layer.color_map"), "batlow");
                QCOMPARE(change.settings[setting::layerColorRange], Interval(-5, 5));
                QCOMPARE(change.settings[setting::layerOpacity], 0.75);
                QCOMPARE(map.shows(change.id), other == 2);
            }
            QCOMPARE(scene.datasetNamed("profile").recipe->arguments["line"].count(':'), 2);
            QVERIFY(scene.datasetNamed("site").recipe->arguments.contains("at"));
            QVERIFY(scene.datasetNamed("approaches").recipe->arguments.contains("within"));
            const Texts risk = scene.datasetNamed("risk").recipe->arguments;
            QCOMPARE(risk["bodies"].trimmed() + risk["clones"] + risk["seed"] + risk["to"],
                     "2024YR45072033-01-01");
            QCOMPARE(scene.settings.text("risk.cloud"), "20");
        }
        QCOMPARE(task.warnings(), QStringList());
    }

    void aFileImportedInFormat2Opens()
    {
        Task task;
        const FileRequest request{test::sourcePath("tests/fixtures/imported_format2.h5")};
        const auto terrain = datasetsOf(loadFile(request, task), request, task).at(0).terrain();
        const auto stored = fetch(test::sourcePath("tests/fixtures/session_format2.tellurion"))
                                .scene.dataset(1)
                                ->terrain();
        QCOMPARE(terrain->rows(), 20);
        VERIFY_CONTAINS(terrain->georeference().crs, "UTM zone 32N");
        QCOMPARE(terrain->heightAtGrid({7, 9}).value(), stored->heightAtGrid({7, 9}).value());
    }
};

REGISTER_TEST(SessionTest)
#include "session_test.moc"
