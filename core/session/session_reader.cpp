#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/hdf5/hdf5_probe.h"
#include "core/io/load.h"
#include "core/session/attachments.h"
#include "core/session/data_kinds.h"
#include "core/session/datasets.h"
#include "core/session/migration.h"
#include "core/session/session.h"
#include <QRegularExpression>

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>

namespace tellurion {
namespace {

constexpr std::size_t mostRows = 1 << 20;

template<typename Value>
Value present(const std::optional<Value> &value, hid_t object, const char *name)
{
    if (!value)
        throw Error(QString("%1: the attribute %2 is missing.").arg(hdf5::describe(object), name));
    return *value;
}

QString requiredText(hid_t object, const char *name)
{
    return present(hdf5::textAttribute(object, name), object, name);
}

double requiredNumber(hid_t object, const char *name)
{
    const std::optional<double> number = hdf5::numberAttribute(object, name);
    return present(number && std::isfinite(*number) ? number : std::nullopt, object, name);
}

Time readTime(hid_t object)
{
    return Time::fromDays(requiredNumber(object, "days_from_j2000_tdb"));
}

/// Formats 1 and 2 have a view's name where later ones have its id.
int idOfView(const QString &name)
{
    return name == "orbits" ? Scene::firstOrbitView : name.toInt();
}

/// The children of a group whose names are numbers, in that order.
std::map<int, hdf5::Handle> numberedChildren(hid_t parent, const QString &name)
{
    const hdf5::Handle group = hdf5::open(parent, name);
    std::map<int, hdf5::Handle> children;
    for (const QString &child : hdf5::childNames(group)) {
        if (child.toInt() > 0)
            children.emplace(child.toInt(), hdf5::open(group, child));
    }
    return children;
}

QMap<QString, QString> readPairs(hid_t group)
{
    const std::vector<QString> keys = hdf5::readTexts(hdf5::open(group, "key"), mostRows);
    const std::vector<QString> values = hdf5::readTexts(hdf5::open(group, "value"), mostRows);
    if (keys.size() != values.size())
        throw Error(hdf5::describe(group) + ": key and value differ in length.");
    QMap<QString, QString> pairs;
    for (std::size_t i = 0; i < keys.size(); ++i)
        pairs[keys[i]] = values[i];
    return pairs;
}

Settings readSettings(hid_t parent, Task &task)
{
    const hdf5::Handle group = hdf5::open(parent, "settings");
    Settings settings;
    for (const auto &[key, value] : readPairs(group).toStdMap()) {
        try {
            if (!isMigratedSetting(key) && value != settingSpec(key).defaultValue)
                settings.set(key, value);
        } catch (const UsageError &error) {
            task.warn(hdf5::describe(group) + ": a setting is left out: " + error.message());
        }
    }
    return settings;
}

View readView(hid_t group, const QString &name, Task &task)
{
    View view{idOfView(name), hdf5::textAttribute(group, "name").value_or(name)};
    view.isOpen = hdf5::numberAttribute(group, "is_open") != 0;
    view.isLinked = hdf5::numberAttribute(group, "is_linked") == 1;
    const Settings settings = readSettings(group, task);
    view.settings.overlay(settings, SettingSpec::Scope::View);
    view.camera = Camera::of(settings);
    const auto rows = hdf5::readArray<std::int32_t>(hdf5::open(group, "layers"), mostRows);
    for (std::size_t i = 0; i + 1 < rows.size(); i += 2)
        view.layers.push_back({rows[i], rows[i + 1] != 0});
    return view;
}

double secondsIn(hid_t group, const char *name)
{
    const double seconds = hdf5::numberAttribute(group, name).value_or(0);
    return seconds > 0 ? std::min(seconds, 3600.0) : 0;
}

void readViews(hid_t file, Scene &scene, Task &task)
{
    const hdf5::Handle views = hdf5::open(file, "views");
    std::map<int, View> byId;
    for (const QString &name : hdf5::childNames(views))
        byId[idOfView(name)] = readView(hdf5::open(views, name), name, task);
    scene.views.clear();
    for (const auto &[id, view] : byId)
        scene.lastIds.view = scene.views.emplace_back(view).id;
    for (const ViewKind kind : {ViewKind::Terrain, ViewKind::Orbits}) {
        if (std::ranges::count(scene.views, kind, &View::kind) == 0 || scene.views.front().id < 0)
            throw Error(hdf5::describe(views) + ": the list of views is damaged.");
    }
    for (const auto &[number, group] : numberedChildren(file, "viewpoints")) {
        const std::optional<QString> name = hdf5::textAttribute(group, "view");
        const int view =
            name ? idOfView(*name) : int(std::clamp(requiredNumber(group, "view"), -1.0, 1e9));
        scene.viewpoints.push_back({requiredText(group, "name"),
                                    scene.hasView(view) ? view : scene.views.front().id,
                                    Camera::of(readSettings(group, task)), readTime(group),
                                    secondsIn(group, "travel_s"), secondsIn(group, "hold_s")});
    }
    // In formats 1 and 2, a film through all of a view's viewpoints took four seconds.
    for (Viewpoint &stop : scene.viewpoints) {
        const auto legs = std::ranges::count(scene.viewpoints, stop.view, &Viewpoint::view) - 1;
        if (stop.travelSeconds == 0)
            stop.travelSeconds = 4 / std::max(double(legs), 1.0);
    }
}

Recipe readRecipe(hid_t group)
{
    Recipe recipe{requiredText(group, "operation"), readPairs(hdf5::open(group, "arguments"))};
    const hdf5::Handle inputs = hdf5::open(group, "inputs");
    for (const QString &name : hdf5::childNames(inputs)) {
        for (const int id : hdf5::readArray<std::int32_t>(hdf5::open(inputs, name), mostRows))
            recipe.inputs[name] << id;
    }
    return recipe;
}

/// Empty if the file, or one that it refers to, is missing or has another checksum.
std::optional<LoadedFile> loadUnchanged(const FileRequest &request, const QString &checksum,
                                        Task &task)
{
    const bool isStamp = checksum.startsWith("stat:");
    const QString path = pathOfArgument(request.argument);
    // Formats 1 and 2 have the named file's alone.
    if (!QFileInfo(path).isFile()
        || (!checksum.contains('+')
            && checksum != (isStamp ? stampOfFile(path) : checksumOfFile(path, task))))
        return {};
    if (!checksum.contains('+'))
        return loadFile(request, task);
    try {
        LoadedFile file = loadFile(request, task);
        if (checksum == (isStamp ? stampOfFiles(file.files) : checksumOfFiles(file.files, task)))
            return file;
    } catch (const Error &error) {
        task.throwIfCancelled();
        task.warn(error.message());
    }
    return {};
}

void followLink(Dataset &dataset, hid_t link, const QString &sessionPath, Task &task)
{
    // Format 1 counted from the folder as it was spelled.
    QString path;
    for (const QDir &folder :
         {QFileInfo(sessionPath).absoluteDir(),
          realFolderOf(QFileInfo(sessionPath).canonicalFilePath()), realFolderOf(sessionPath)}) {
        const QString candidate = QDir::cleanPath(folder.filePath(requiredText(link, "path")));
        path = path.isEmpty() || QFileInfo::exists(candidate) ? candidate : path;
    }
    dataset.source.argument = path + requiredText(link, "part");
    dataset.source.followsClock = true;
    dataset.source.isOfOlderSession =
        hdf5::numberAttribute(hdf5::open(link, "/"), "format_version") < 3;
    for (const QString &option : fileOptions()) {
        if (const std::optional<QString> value = hdf5::textAttribute(link, option.toUtf8()))
            dataset.source.overrides.insert(option, *value);
    }
    const QString checksum = hdf5::textAttribute(link, "checksum").value_or(QString());
    const bool exists = QFileInfo(path).isFile();
    if (std::optional<LoadedFile> file = loadUnchanged(dataset.source, checksum, task)) {
        dataset = reloaded(dataset, std::move(*file), task);
        return;
    }
    dataset.data = MissingData{checksum.isEmpty() ? "unknown" : checksum};
    task.warn(QString("%1: the linked file %2 %3, so \"%4\" is left out. Put the file back, or "
                      "locate it in the window.")
                  .arg(sessionPath, path, exists ? "has changed" : "is missing", dataset.name));
}

Dataset readDataset(int id, hid_t group, const QString &sessionPath, Task &task)
{
    Dataset dataset{id, requiredText(group, "name"), {}};
    // Format 1 has no settings of a layer.
    if (hdf5::hasChild(group, "settings"))
        dataset.settings = readSettings(group, task);
    if (hdf5::hasChild(group, "recipe")) {
        dataset.data = NoData();
        dataset.recipe = readRecipe(hdf5::open(group, "recipe"));
        return dataset;
    }
    const QString place =
        QFileInfo(sessionPath).absoluteFilePath() + ":/datasets/" + QString::number(id);
    if (!readEmbeddedData(group, place, dataset, task))
        followLink(dataset, hdf5::open(group, "link"), sessionPath, task);
    // They are on record only: embedded data cannot be read again in another way.
    if (hdf5::hasChild(group, "assumptions")) {
        // Formats 1 and 2 name the option as its flag.
        static const QRegularExpression flag(R"(; --([a-z-]+) (overrides this\.)$)");
        for (QString text : hdf5::readTexts(hdf5::open(group, "assumptions"), mostRows))
            dataset.assumptions.push_back(
                {{}, {}, text.replace(flag, "; ⟦\\1⟧ \\2"), !text.endsWith("overrides this.")});
    }
    return dataset;
}

QByteArray readBytes(hid_t dataset)
{
    const auto bytes = hdf5::readArray<std::uint8_t>(dataset, 16 * mostRows);
    return {reinterpret_cast<const char *>(bytes.data()), qsizetype(bytes.size())};
}

} // namespace

bool isSessionFile(const QString &path)
{
    return isHdf5File(path) && hdf5::formatOf(hdf5::openFile(path)) == "session";
}

Session loadSession(const QString &path, Task &task)
{
    const hdf5::Handle file = hdf5::openFile(path);
    Session session;
    Scene &scene = session.scene;
    const hdf5::Handle clock = hdf5::open(file, "clock");
    scene.clock = {readTime(clock), requiredNumber(clock, "days_per_second")};
    scene.settings = readSettings(file, task);
    readViews(file, scene, task);
    for (const auto &[id, group] : numberedChildren(file, "datasets"))
        scene.lastIds.dataset = scene.datasets.emplace_back(readDataset(id, group, path, task)).id;

    const auto active =
        std::ranges::find(scene.views, requiredText(file, "active_view"), &View::name);
    session.activeView = (active == scene.views.end() ? scene.views.begin() : active)->id;
    if (hdf5::hasChild(file, "measurements")) {
        migrate(scene, file, readPairs(hdf5::open(file, "settings")), task);
        for (View &view : scene.views)
            view.isOpen = view.id == session.activeView || scene.hasContent(view.kind());
    }
    session.dockLayout = readBytes(hdf5::open(file, "dock_layout"));
    session.thumbnail = loadThumbnail(path);
    return session;
}

Thumbnail loadThumbnail(const QString &path)
{
    const hdf5::Handle picture = hdf5::open(hdf5::openFile(path), "thumbnail");
    const std::vector<hsize_t> shape = hdf5::shapeOf(picture);
    return shape.size() == 3 && shape[2] == 3
               ? Thumbnail{int(shape[1]), int(shape[0]), readBytes(picture)}
               : Thumbnail();
}

} // namespace tellurion
