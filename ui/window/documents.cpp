#include "ui/window/documents.h"

#include "core/base/file_stamp.h"
#include "core/io/load.h"
#include "operations/recipes.h"
#include "ui/export/exporter.h"
#include "ui/widgets/saving.h"
#include "ui/window/grid_dialog.h"
#include "ui/window/source_dialog.h"
#include "ui/workspace/jobs.h"

#include <QAbstractButton>
#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>

namespace tellurion {
namespace {

constexpr auto samplesLabel = "Opening the samples";

/// Each is its argument, and a line for each option.
void addRecent(const FileRequest &request)
{
    constexpr qsizetype mostRecent = 10;
    const QString &argument = request.argument;
    QString absolute =
        argument.startsWith("sample:") ? argument : QFileInfo(argument).absoluteFilePath();
    QStringList recent = QSettings().value("recent").toStringList();
    recent.removeIf([&](const QString &other) { return other.section('\n', 0, 0) == absolute; });
    for (const auto &[option, value] : request.overrides.asKeyValueRange())
        absolute += '\n' + option + '=' + value.simplified();
    recent.prepend(absolute);
    QSettings().setValue("recent", recent.mid(0, mostRecent));
}

std::shared_ptr<const void> identityOf(const Dataset &dataset)
{
    return dataset.timeAxis   ? dataset.timeAxis
           : dataset.bodies() ? dataset.bodies()
           : dataset.ground() ? dataset.ground()
                              : std::shared_ptr<const void>(gridOf(dataset.data));
}

QString nameOfFile(const QString &path)
{
    return QFileInfo(path).fileName();
}

} // namespace

Documents::Documents(Workspace &workspace, QWidget &window, WindowParts parts)
    : QObject(&window), m_workspace(workspace), m_window(window), m_parts(std::move(parts))
{
    // Looking around is worth a question on closing only once there is a session to keep it in.
    connect(&workspace, &Workspace::sceneChanged, this, [this] {
        if (!m_path.isEmpty())
            m_workspace.setModified(true);
    });
}

std::vector<FileRequest> Documents::recentFiles()
{
    std::vector<FileRequest> files;
    for (const QString &entry : QSettings().value("recent").toStringList()) {
        FileRequest &file = files.emplace_back(FileRequest{entry.section('\n', 0, 0)});
        for (const QString &line : entry.split('\n').mid(1))
            file.overrides[line.section('=', 0, 0)] = line.section('=', 1);
    }
    return files;
}

bool Documents::showsSamples() const
{
    const std::shared_ptr<const void> sample = m_sample.lock();
    return sample && std::ranges::count(m_workspace.scene().datasets, sample, identityOf) > 0;
}

void Documents::open(const std::vector<FileRequest> &requests, const Assignments &settings)
{
    load(requests, settings, [requests] {
        for (const FileRequest &request : requests)
            addRecent(request);
    });
}

void Documents::openSamples(const Assignments &settings)
{
    const auto open = [](Task &task) {
        return openFiles({{"sample:jacksboro"}, {"sample:solar-system"}, {"sample:earth"}}, task);
    };
    m_workspace.compute(samplesLabel, open, [=, this](const OpenedFiles &files) {
        Scene scene = files.joinedTo({}).scene;
        scene.view(Scene::firstTerrainView).layers.back().isVisible = false;
        scene.clock.isPlaying = true;
        apply(scene, Scene::firstTerrainView, settings);
        m_sample = identityOf(scene.datasets.front());
        m_workspace.replaceScene(scene);
        m_workspace.setModified(false);
        Q_EMIT opened({});
    });
}

void Documents::openJob(const std::vector<FileRequest> &samples, const Assignments &settings,
                        const std::function<void()> &then)
{
    const auto files = std::make_shared<OpenedFiles>();
    const auto show = [=, this] {
        Q_EMIT aboutToOpen();
        Session session = files->joinedTo({});
        for (View &view : session.scene.views)
            view.isOpen = view.id == session.activeView;
        m_workspace.attempt([&] { apply(session.scene, session.activeView, settings); });
        m_sample = identityOf(session.scene.datasets.front());
        m_isJob = true;
        setPath({});
        m_workspace.replaceScene(session.scene);
        m_workspace.setActiveView(session.activeView);
        m_workspace.setModified(false);
        Q_EMIT opened({});
        m_workspace.selectDataset(session.scene.datasets.back().id);
        then();
    };
    m_workspace.run(
        samplesLabel, [=](Task &task) { *files = openFiles(samples, task); },
        [=, this] { showsSamples() ? show() : offerToSave(show); });
}

void Documents::recover(const QString &path, const QString &originalPath,
                        const std::function<void()> &then)
{
    load({{path}}, {}, [=, this] {
        setPath(originalPath);
        m_workspace.setModified(true);
        then();
    });
}

void Documents::load(const std::vector<FileRequest> &requests, const Assignments &settings,
                     const std::function<void()> &then)
{
    Q_EMIT aboutToOpen();
    // Samples that are about to be replaced need not take the cores from the file.
    if (showsSamples())
        m_workspace.pauseAt(m_workspace.scene().clock.now);
    const auto files = std::make_shared<OpenedFiles>();
    const auto several = std::make_shared<std::optional<SeveralGrids>>();
    const auto failures = std::make_shared<QStringList>();
    const auto unknown = std::make_shared<QStringList>();
    const auto work = [=, hasTerrain = hasOwnTerrain()](Task &task) {
        try {
            *files = openFiles(requests, task, hasTerrain, [&](const Error &error) {
                const auto *nothing = dynamic_cast<const NothingKnown *>(&error);
                nothing ? *unknown << nothing->path : *failures << error.message();
            });
        } catch (const SeveralGrids &grids) {
            several->emplace(grids);
        }
    };
    m_workspace.run("Opening " + nameOfFile(requests.front().argument), work, [=, this] {
        if (*several)
            return chooseGrid(requests, **several, settings);
        for (const QString &failure : std::as_const(*failures))
            m_workspace.notify({Notice::Kind::Failure, failure});
        if (!unknown->isEmpty())
            Q_EMIT lookAsked(unknown->back());
        if (failures->size() + unknown->size() == qsizetype(requests.size()))
            return;
        const auto finish = [=, this] {
            m_workspace.jobs().cancel(samplesLabel);
            show(*files, settings);
            then();
        };
        files->session ? offerToSave(finish) : finish();
    });
}

void Documents::chooseGrid(std::vector<FileRequest> requests, const SeveralGrids &several,
                           const Assignments &settings)
{
    const QString path = pathOfArgument(several.choices().front().argument);
    const auto request = std::ranges::find_if(requests, [&](const FileRequest &one) {
        return pathOfArgument(one.argument) == path
               && std::ranges::count(several.choices(), one.argument,
                                     &SeveralGrids::Choice::argument)
                      == 0;
    });
    if (request == requests.end())
        return;
    const std::vector<FileRequest> chosen =
        askForGrids(&m_window, *request, several, hasOwnTerrain());
    if (chosen.empty())
        return;
    requests.insert(requests.erase(request), chosen.begin(), chosen.end());
    open(requests, settings);
}

void Documents::show(const OpenedFiles &files, const Assignments &settings)
{
    const bool startsAfresh = showsSamples() || m_workspace.scene().datasets.empty();
    Session base{startsAfresh ? Scene() : m_workspace.scene(),
                 startsAfresh ? Scene::firstTerrainView : m_workspace.activeView()};
    base.scene.lastIds = m_workspace.scene().lastIds;
    Session session = files.joinedTo(base);
    for (View &view : session.scene.views) {
        if (files.session)
            break;
        view.isOpen = view.id == session.activeView
                      || ((startsAfresh || view.isOpen) && session.scene.hasContent(view.kind()));
        if (view.kind() == ViewKind::Terrain
            && std::ranges::count(files.datasets, "terrain", &Dataset::kind) > 0)
            view.camera = {.target = {},
                           .mode = view.camera.mode == CameraMode::Map ? CameraMode::Map
                                                                       : CameraMode::Orbit};
    }
    m_workspace.attempt([&] { apply(session.scene, session.activeView, settings); });
    const bool wasModified = m_workspace.isModified() && !startsAfresh;
    if (files.session)
        m_workspace.replaceScene(session.scene);
    else
        m_workspace.edit("Open " + files.datasets.back().name,
                         [&](Scene &scene) { scene = session.scene; });
    m_workspace.setActiveView(session.activeView);
    if (files.session)
        setPath(files.sessionPath);
    m_workspace.setModified(files.session ? !files.datasets.empty()
                                          : wasModified || !m_path.isEmpty());
    Q_EMIT opened(session.dockLayout);

    const std::vector<Dataset> &datasets = session.scene.datasets;
    if (!files.datasets.empty())
        m_workspace.selectDataset(datasets.back().id);
    if (!files.datasets.empty() && datasets.back().isDraped()
        && !session.scene.hasContent(ViewKind::Terrain))
        m_workspace.notify({Notice::Kind::Warning,
                            datasets.back().name + " needs a terrain to lie on.", "Open the Earth",
                            [this] { open({{"sample:earth"}}); }});
    for (const Dataset &dataset : datasets) {
        if (files.session || dataset.id > base.scene.lastIds.dataset)
            offerCorrections(m_workspace, &m_window, dataset);
    }
}

void Documents::askAndOpen(std::optional<Use> as)
{
    const QStringList paths = QFileDialog::getOpenFileNames(&m_window, "Open", lastFolder(),
                                                            fileDialogFilters().join(";;"));
    if (paths.isEmpty())
        return;
    rememberFolderOf(paths.front());
    std::vector<FileRequest> requests;
    for (const QString &path : paths)
        requests.push_back({path, as ? QMap<QString, QString>{{"as", useNames().at(int(*as))}}
                                     : QMap<QString, QString>()});
    open(requests);
}

void Documents::askAndLookInside()
{
    const QString path = QFileDialog::getOpenFileName(
        &m_window, "Look inside a file", lastFolder(),
        "HDF5 and netCDF (*.h5 *.hdf5 *.HDF5 *.he5 *.nc *.nc4 *.bag);;All files (*)");
    if (path.isEmpty())
        return;
    rememberFolderOf(path);
    Q_EMIT lookAsked(path);
}

void Documents::startEmpty()
{
    offerToSave([this] {
        Q_EMIT aboutToOpen();
        m_workspace.jobs().cancel(samplesLabel);
        setPath({});
        Scene empty;
        empty.view(Scene::firstOrbitView).isOpen =
            m_workspace.scene().viewOf(ViewKind::Orbits).isOpen;
        m_workspace.replaceScene(empty);
        m_workspace.setModified(false);
    });
}

void Documents::save(const std::function<void()> &then)
{
    if (m_path.isEmpty())
        return saveAs(Embedding::Small, then);
    if (QFileInfo::exists(m_path) && stampOfFile(m_path) != m_stamp) {
        QMessageBox box(
            QMessageBox::Warning, "Tellurion",
            nameOfFile(m_path)
                + " has been saved by another program since this window read it. Replace it?",
            QMessageBox::Yes | QMessageBox::No | QMessageBox::Cancel, &m_window);
        box.setTextFormat(Qt::PlainText);
        box.button(QMessageBox::Yes)->setText("Replace");
        box.button(QMessageBox::No)->setText("Save as…");
        box.setDefaultButton(QMessageBox::No);
        const int answer = box.exec();
        if (answer == QMessageBox::No)
            saveAs(Embedding::Small, then);
        if (answer != QMessageBox::Yes)
            return;
    }
    write(m_path, Embedding::Small, then);
}

void Documents::saveAs(Embedding embedding, const std::function<void()> &then)
{
    const QString path =
        askSavePath(&m_window, "Save session", m_path.isEmpty() ? "session.tellurion" : m_path,
                    "Tellurion session (*.tellurion)");
    if (!path.isEmpty())
        write(path, embedding, then);
}

void Documents::write(const QString &path, Embedding embedding, const std::function<void()> &then)
{
    Session session = m_workspace.session();
    session.dockLayout = m_parts.dockLayout();
    session.thumbnail = thumbnailOf(m_parts.picture());
    // An edit during the save is not in the file, and must leave the mark.
    const auto edited = std::make_shared<bool>(false);
    const auto watcher = std::make_shared<QObject>();
    connect(&m_workspace, &Workspace::sceneChanged, watcher.get(), [edited] { *edited = true; });
    m_workspace.run(
        "Saving " + nameOfFile(path),
        [=](Task &task) { saveSession(path, session, embedding, task); },
        [=, this] {
            watcher->disconnect();
            m_sample.reset();
            setPath(path);
            addRecent({path});
            m_workspace.setModified(*edited);
            m_workspace.notify({Notice::Kind::Done, "Saved " + path});
            if (then)
                then();
        },
        Jobs::Loss::AFile);
}

void Documents::offerToSave(const std::function<void()> &then)
{
    if (!m_workspace.isModified())
        return then();
    const auto answer = QMessageBox::question(
        &m_window, "Tellurion", "Save the changes to this session?",
        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    if (answer == QMessageBox::Save)
        save(then);
    else if (answer == QMessageBox::Discard)
        then();
}

void Documents::setPath(const QString &path)
{
    m_path = path;
    m_stamp = stampOfFile(path);
    Q_EMIT pathChanged();
}

} // namespace tellurion
