#include "operations/open.h"

#include "core/base/task.h"
#include "core/geodata/vectors.h"
#include "core/io/grids/gdal_helper.h"
#include "core/io/load.h"
#include "core/settings/layer_settings.h"
#include "core/stage/layer_style.h"
#include "core/terrain/terrain.h"

#include <QFileInfo>

namespace tellurion {
namespace {

/// The datasets of a file or of a session, which must then be whole.
std::vector<Dataset> wholeDatasets(const OpenedFiles &opened, Task &task)
{
    repeatAssumptions(opened, task);
    std::vector<Dataset> datasets = opened.joinedTo({}).scene.datasets;
    for (const Dataset &dataset : datasets) {
        if (dataset.isMissing())
            throw Error(QString("%1: the linked file %2 is missing or has changed. Put it back, or "
                                "locate it in the window.")
                            .arg(opened.sessionPath, pathOfArgument(dataset.source.argument)));
    }
    return datasets;
}

/// A session's data was read when it was saved, so of the options only a step and a look can apply.
void applyOptions(Session &session, const FileRequest &request, Task &task)
{
    QStringList refused = request.overrides.keys();
    refused.removeAll("step");
    for (const auto &[key, value] : request.layer.asKeyValueRange()) {
        if (!key.contains(':'))
            throw UsageError(
                QString("after a session, ⟦layer⟧ takes NAME:%1=%2, with the name of a layer.")
                    .arg(key, value));
        session.scene.datasetNamed(key.section(':', 0, -2))
            .settings.set("layer." + key.section(':', -1), value);
    }
    if (!refused.isEmpty())
        throw Error(QString("%1: ⟦%2⟧ does not apply to a session. Give it after the file that the "
                            "session is made from.")
                        .arg(request.argument, refused.first()));
    const std::optional<int> step = request.step();
    if (step > 0 && session.scene.stepDates().empty())
        throw Error(request.argument
                    + ": ⟦step⟧ needs a time axis, and this session has only its step 0.");
    for (Dataset &dataset : session.scene.datasets) {
        if (!step || !dataset.timeAxis)
            continue;
        if (*step >= std::ssize(dataset.timeAxis->dates))
            throw Error(QString("%1: %2 has only %3 steps, and ⟦step⟧ counts from 0.")
                            .arg(request.argument, dataset.name,
                                 QString::number(dataset.timeAxis->dates.size())));
        session.scene.clock.now = dataset.timeAxis->dates[*step];
        dataset.data = dataset.timeAxis->read(dataset.step = *step, task);
        dataset = keptStepOf(dataset);
    }
}

/// Of a dataset that is taken at one date.
void warnOfSteps(const Dataset &dataset, const QString &argument, Task &task)
{
    if (dataset.timeAxis)
        task.warn(
            QString("%1: the first of the %2 steps of %3 is read; ⟦step⟧ overrides this.")
                .arg(argument, QString::number(dataset.timeAxis->dates.size()), dataset.name));
}

/// Only a picture can be made of a photograph that was taken for heights.
void refusePhotograph(const std::vector<Assumption> &assumptions, const QString &argument)
{
    if (std::ranges::count(assumptions, "as", &Assumption::option) > 0)
        throw Error(argument
                    + ": this is a colour image, not heights. Pass ⟦as terrain⟧ if its first band "
                      "holds them.");
}

/// Opens the files that layers name to clip them or for their arrows, as hidden layers.
void openCompanions(std::vector<Dataset> &datasets, Task &task)
{
    for (std::size_t i = 0; i < datasets.size(); ++i) {
        for (const auto &[key, use] :
             {std::pair("layer.clip", "vectors"), {"layer.arrows", "values"}}) {
            const QString text = datasets[i].settings.text(key);
            QStringList names = QFileInfo::exists(text) ? QStringList(text) : text.split(',');
            for (QString &name : names) {
                const auto known = std::ranges::find_if(datasets, [&](const Dataset &one) {
                    return one.name == name || one.source.argument == name;
                });
                if (known != datasets.end()) {
                    name = known->name;
                } else if (text != "none"
                           && (name.startsWith("sample:")
                               || QFileInfo::exists(pathOfArgument(name)))) {
                    const FileRequest request{name, {{"as", use}}};
                    Dataset companion = datasetsOf(loadFile(request, task), request, task).front();
                    companion.startsHidden = true;
                    while (std::ranges::count(datasets, companion.name, &Dataset::name) > 0)
                        companion.name += '\'';
                    name = datasets.emplace_back(companion).name;
                }
            }
            if (text != "none")
                datasets[i].settings.set(key, names.join(','));
        }
    }
}

void openInto(OpenedFiles &opened, const FileRequest &request, Task &task,
              const std::shared_ptr<GdalHelper> &gdal)
{
    if (!isSessionFile(request.argument)) {
        LoadedFile file = loadFile(request, task, gdal);
        opened.files << file.files;
        std::ranges::move(datasetsOf(std::move(file), request, task),
                          std::back_inserter(opened.datasets));
    } else if (opened.session) {
        throw Error(QString("%1: only one session can be open at a time, and %2 is one too.")
                        .arg(request.argument, opened.sessionPath));
    } else {
        opened.session = loadSession(request.argument, task);
        applyOptions(*opened.session, request, task);
        opened.sessionPath = request.argument;
        opened.files << filesUnder(opened.session->scene);
    }
}

} // namespace

bool OpenedFiles::holdsOnly(const QStringList &kinds) const
{
    return !session && std::ranges::all_of(datasets, [&](const Dataset &one) {
        return kinds.contains(one.kind());
    });
}

OpenedFiles openFile(const FileRequest &request, Task &task)
{
    OpenedFiles opened;
    opened.argument = request.argument;
    openInto(opened, request, task, std::make_shared<GdalHelper>());
    return opened;
}

Dataset onlyDataset(const OpenedFiles &opened, const QStringList &kinds, Task &task,
                    bool takesAllSteps)
{
    const std::vector<Dataset> all = wholeDatasets(opened, task);
    std::vector<Dataset> found;
    for (qsizetype i = 0; i < kinds.size() && found.empty(); ++i)
        std::ranges::copy_if(all, std::back_inserter(found),
                             [&](const Dataset &one) { return one.kind() == kinds[i]; });
    if (found.empty() && opened.holdsOnly({"points"}))
        throw Error(
            opened.argument
            + ": the points are scattered, not a grid. The operation grid makes one of them.");
    if (found.empty())
        throw Error(QString("%1: there is no %2 in it to measure.")
                        .arg(opened.argument,
                             kinds.front() == "vectors" ? "layer of vectors" : kinds.front()));
    QStringList arguments;
    for (const Dataset &dataset : found)
        arguments << dataset.source.argument;
    if (found.size() > 1)
        throw Error(
            QString("%1: it holds %2 %3. Name one: %4")
                .arg(opened.argument, QString::number(found.size()),
                     found.front().terrain() ? "terrains" : "layers of " + found.front().kind(),
                     arguments.join(", ")));
    refusePhotograph(found.front().assumptions, opened.argument);
    if (!takesAllSteps)
        warnOfSteps(found.front(), opened.argument, task);
    found.front().source.argument = opened.argument;
    return found.front();
}

Session OpenedFiles::joinedTo(const Session &base) const
{
    Session joined = session.value_or(base);
    bool hasTerrain = false;
    for (Dataset dataset : datasets) {
        dataset.name = joined.scene.unusedName(dataset.name);
        if (dataset.as<Values>() || dataset.as<PointSet>()
            || !dataset.settings.isAuto(setting::layerColorBy))
            greyTerrainUnderValues(joined.scene);
        joined.scene.add(dataset);
        hasTerrain = hasTerrain || !dataset.bodies();
    }
    if (!session && !datasets.empty())
        joined.activeView =
            joined.scene.viewOf(hasTerrain ? ViewKind::Terrain : ViewKind::Orbits, base.activeView)
                .id;
    return joined;
}

OpenedFiles openFiles(const std::vector<FileRequest> &requests, Task &task, bool hasTerrain,
                      const std::function<void(const Error &)> &skip)
{
    OpenedFiles opened;
    const auto gdal = std::make_shared<GdalHelper>();
    for (FileRequest request : requests) {
        try {
            request.followsClock = true;
            request.isBesideTerrain = hasTerrain || requests.size() > 1;
            openInto(opened, request, task, gdal);
        } catch (const SeveralGrids &) {
            throw;
        } catch (const Error &error) {
            if (!skip || task.isCancelled())
                throw;
            skip(error);
        }
    }
    openCompanions(opened.datasets, task);
    if (hasTerrain || opened.joinedTo({}).scene.hasContent(ViewKind::Terrain))
        return opened;
    // With no terrain to lie on, the first image that nobody called one stands for it.
    for (Dataset &dataset : opened.datasets) {
        const auto request =
            std::ranges::find(requests, dataset.source.argument, &FileRequest::argument);
        if (dataset.as<Image>() && request != requests.end() && !request->use()) {
            dataset = reloaded(dataset, *request, task);
            break;
        }
    }
    return opened;
}

OpenedFiles openInputs(std::span<const Input> inputs, Task &task)
{
    const bool hasTerrain = std::ranges::any_of(inputs, [](const Input &input) {
        const auto *opened = std::get_if<OpenedFiles>(&input);
        return opened && opened->joinedTo({}).scene.hasTerrain();
    });
    OpenedFiles all;
    for (auto next = inputs.begin(); next != inputs.end();) {
        std::vector<FileRequest> requests;
        while (next != inputs.end() && std::holds_alternative<FileRequest>(*next))
            requests.push_back(std::get<FileRequest>(*next++));
        const OpenedFiles more = requests.empty() ? std::get<OpenedFiles>(*next++)
                                                  : openFiles(requests, task, hasTerrain);
        if (all.session && more.session)
            throw Error("only one session can be open at a time.");
        if (more.session)
            std::tie(all.session, all.sessionPath) = std::tie(more.session, more.sessionPath);
        all.datasets.insert(all.datasets.end(), more.datasets.begin(), more.datasets.end());
        all.files << more.files;
    }
    openCompanions(all.datasets, task);
    return all;
}

void repeatAssumptions(const OpenedFiles &opened, Task &task)
{
    for (const Dataset &dataset :
         opened.session ? opened.session->scene.datasets : std::vector<Dataset>()) {
        for (const Assumption &assumption : dataset.assumptions) {
            if (!assumption.isEvident && assumption.option.isEmpty())
                task.warn(opened.sessionPath + " was made with an assumption about "
                          + assumption.warning);
        }
    }
}

QStringList filesUnder(const Scene &scene)
{
    QStringList files;
    for (const Dataset &dataset : scene.datasets)
        files << dataset.files;
    return files;
}

std::shared_ptr<const Bodies> joined(const std::vector<std::shared_ptr<const Bodies>> &catalogues)
{
    if (catalogues.size() == 1)
        return catalogues.front();
    auto all = std::make_shared<Bodies>();
    for (const std::shared_ptr<const Bodies> &catalogue : catalogues)
        all->append(*catalogue);
    return all;
}

OpenedBodies openBodies(const std::vector<FileRequest> &requests, Task &task)
{
    return bodiesOf(std::vector<Input>(requests.begin(), requests.end()), false, task);
}

OpenedBodies bodiesOf(std::span<const Input> inputs, bool takesTerrains, Task &task)
{
    OpenedBodies opened;
    std::vector<std::shared_ptr<const Bodies>> catalogues;
    for (const Input &input : inputs) {
        const auto *request = std::get_if<FileRequest>(&input);
        const OpenedFiles file = request ? openFile(*request, task) : std::get<OpenedFiles>(input);
        const std::size_t before = catalogues.size() + opened.terrains.size();
        for (const Dataset &dataset : wholeDatasets(file, task)) {
            if (dataset.bodies())
                catalogues.push_back(dataset.bodies());
            else if (takesTerrains && dataset.terrain())
                opened.terrains.push_back(dataset.terrain());
        }
        opened.files << file.files;
        if (file.session) {
            opened.settings.overlay(file.session->scene.settings);
            opened.sessionDate = file.session->scene.clock.now;
            opened.files << file.sessionPath;
        } else if (catalogues.size() + opened.terrains.size() == before) {
            throw Error(file.argument + ": it holds no bodies.");
        }
    }
    opened.bodies = joined(catalogues);
    return opened;
}

std::vector<LoadedFile> openForOnePass(const std::vector<FileRequest> &requests, Task &task)
{
    const auto gdal = std::make_shared<GdalHelper>();
    std::vector<LoadedFile> files;
    for (const FileRequest &request : requests) {
        if (!isSessionFile(request.argument)) {
            files.push_back(loadFile(request, task, gdal));
            if (!request.followsClock)
                refusePhotograph(files.back().assumptions, request.argument);
            continue;
        }
        const OpenedFiles opened = openFile(request, task);
        for (const Dataset &dataset : wholeDatasets(opened, task)) {
            LoadedFile &file = files.emplace_back();
            file.path = request.argument;
            file.files << file.path << opened.files;
            file.vectors = dataset.as<Vectors>();
            file.points = dataset.as<PointSet>();
            file.use = dataset.as<Values>()  ? Use::Values
                       : dataset.as<Image>() ? Use::Image
                       : file.vectors        ? Use::Vectors
                                             : Use::Terrain;
            file.title = dataset.name;
            file.unit = dataset.as<Values>() ? dataset.as<Values>()->quantity.unit : QString();
            if (const std::shared_ptr<const Terrain> grid = gridOf(dataset.data))
                file.terrains.push_back({dataset.source.argument, grid});
            else if (dataset.bodies())
                file.bodies = *dataset.bodies();
            if (dataset.timeAxis && request.followsClock)
                file.dates = dataset.timeAxis->dates;
            else if (dataset.terrain())
                warnOfSteps(dataset, request.argument, task);
        }
    }
    return files;
}

} // namespace tellurion
