#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/load.h"
#include "core/session/attachments.h"
#include "core/session/data_kinds.h"
#include "core/session/session.h"
#include "core/terrain/terrain.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>

namespace tellurion {
namespace {

using Scope = SettingSpec::Scope;

void writeTime(hid_t object, Time time)
{
    hdf5::setAttribute(object, "days_from_j2000_tdb", time.days());
    hdf5::setAttribute(object, "utc", time.toUtcText(3));
}

/// Defaults are written too, so that a later release with other defaults shows the same picture.
void writeSettings(hid_t parent, const Settings &settings, std::initializer_list<Scope> scopes)
{
    std::vector<QString> keys;
    std::vector<QString> values;
    std::vector<QString> units;
    for (const SettingSpec &spec : settingSpecs()) {
        if (std::ranges::count(scopes, spec.scope()) == 0)
            continue;
        keys.emplace_back(spec.key);
        values.push_back(settings.text(spec.key));
        units.emplace_back(spec.unit);
    }
    const hdf5::Handle group = hdf5::createGroup(parent, "settings");
    hdf5::writeTexts(group, "key", keys);
    hdf5::writeTexts(group, "value", values);
    hdf5::writeTexts(group, "units", units);
}

void writeView(hid_t group, const View &view)
{
    hdf5::setAttribute(group, "name", view.name);
    hdf5::setIntegerAttribute(group, "is_open", view.isOpen);
    hdf5::setIntegerAttribute(group, "is_linked", view.isLinked);
    Settings settings = view.settings;
    settings.overlay(view.camera.settings());
    writeSettings(group, settings, {Scope::View, Scope::Camera});
    std::vector<std::int32_t> layers;
    for (const Layer &layer : view.layers)
        layers.insert(layers.end(), {layer.dataset, layer.isVisible});
    const hdf5::Handle table =
        hdf5::writeArray(group, "layers", layers.data(), {view.layers.size(), 2}, "1");
    hdf5::setAttribute(table, "columns", "dataset (0 is the solar system), visible");
}

void writeViewpoint(hid_t group, const Viewpoint &viewpoint)
{
    hdf5::setAttribute(group, "name", viewpoint.name);
    hdf5::setIntegerAttribute(group, "view", viewpoint.view);
    hdf5::setAttribute(group, "travel_s", viewpoint.travelSeconds);
    hdf5::setAttribute(group, "hold_s", viewpoint.holdSeconds);
    writeTime(group, viewpoint.time);
    writeSettings(group, viewpoint.camera.settings(), {Scope::Camera});
}

void writeRecipe(hid_t group, const Recipe &recipe)
{
    hdf5::setAttribute(group, "operation", recipe.operation);
    const hdf5::Handle arguments = hdf5::createGroup(group, "arguments");
    hdf5::writeTexts(arguments, "key", recipe.arguments.keys());
    hdf5::writeTexts(arguments, "value", recipe.arguments.values());
    const hdf5::Handle inputs = hdf5::createGroup(group, "inputs");
    for (const auto &[name, ids] : recipe.inputs.asKeyValueRange())
        hdf5::writeArray(inputs, name, ids.data(), {hsize_t(ids.size())}, "1");
}

class DatasetWriter {
public:
    DatasetWriter(const QString &sessionPath, Embedding embedding, std::int64_t limit, Task &task)
        : m_session(sessionPath), m_embedding(embedding), m_limit(limit), m_task(task)
    {
    }

    void write(hid_t group, const Dataset &dataset) const
    {
        hdf5::setAttribute(group, "name", dataset.name);
        writeSettings(group, dataset.settings, {Scope::Layer});
        if (dataset.recipe)
            return writeRecipe(hdf5::createGroup(group, "recipe"), *dataset.recipe);
        if (!isEmbedded(dataset))
            return writeLink(hdf5::createGroup(group, "link"), dataset);
        embedData(group, dataset, m_task);
        std::vector<QString> assumed;
        std::ranges::transform(dataset.assumptions, std::back_inserter(assumed),
                               &Assumption::warning);
        if (!assumed.empty())
            hdf5::writeTexts(group, "assumptions", assumed);
    }

private:
    bool isEmbedded(const Dataset &dataset) const
    {
        if (dataset.isMissing())
            return false;
        const QFileInfo source(pathOfArgument(dataset.source.argument));
        const bool hasChanged =
            !dataset.stamp.isEmpty() && dataset.stamp != stampOfFiles(dataset.files);
        if (!source.isFile() || source == m_session || hasChanged)
            return true;
        // A link into a session leads only to heights and bodies.
        if (m_embedding == Embedding::ForRecovery)
            return (dataset.isDraped() || dataset.timeAxis || dataset.as<PointSet>())
                   && isSessionFile(source.filePath());
        // What one session embeds, the user wants embedded.
        return m_embedding == Embedding::All || dataKindOf(dataset).bytes(dataset) <= m_limit
               || isSessionFile(source.filePath());
    }

    void writeLink(hid_t group, const Dataset &dataset) const
    {
        const QString &argument = dataset.source.argument;
        const QString path = pathOfArgument(argument);
        hdf5::setAttribute(
            group, "path",
            realFolderOf(m_session.filePath())
                .relativeFilePath(realFolderOf(path).filePath(QFileInfo(path).fileName())));
        hdf5::setAttribute(group, "part",
                           argument.startsWith(path) ? argument.mid(path.size()) : QString());
        const QStringList files = dataset.stamp.isEmpty() ? QStringList(path) : dataset.files;
        if (const auto *missing = std::get_if<MissingData>(&dataset.data))
            hdf5::setAttribute(group, "checksum", missing->checksum);
        else
            hdf5::setAttribute(group, "checksum",
                               m_embedding == Embedding::ForRecovery
                                   ? stampOfFiles(files)
                                   : checksumOfFiles(files, m_task));
        for (const auto &[option, value] : dataset.source.overrides.asKeyValueRange())
            hdf5::setAttribute(group, option.toUtf8().constData(), value);
    }

    QFileInfo m_session;
    Embedding m_embedding;
    std::int64_t m_limit;
    Task &m_task;
};

void writeWindow(hid_t root, const Session &session)
{
    const auto bytes = [](const QByteArray &array) {
        return reinterpret_cast<const std::uint8_t *>(array.constData());
    };
    hdf5::setAttribute(root, "active_view", session.scene.view(session.activeView).name);
    hdf5::writeArray(root, "dock_layout", bytes(session.dockLayout),
                     {hsize_t(session.dockLayout.size())}, "byte");
    const Thumbnail &thumbnail = session.thumbnail;
    hdf5::writeArray(root, "thumbnail", bytes(thumbnail.rgb),
                     {hsize_t(thumbnail.height), hsize_t(thumbnail.width), 3}, "sRGB");
}

void writeScene(hid_t root, const Scene &scene)
{
    const hdf5::Handle clock = hdf5::createGroup(root, "clock");
    writeTime(clock, scene.clock.now);
    hdf5::setAttribute(clock, "days_per_second", scene.clock.daysPerSecond);
    writeSettings(root, scene.settings, {Scope::Scene});
    for (const View &view : scene.views)
        writeView(hdf5::createGroup(root, "views/" + QString::number(view.id)), view);
    const hdf5::Handle viewpoints = hdf5::createGroup(root, "viewpoints");
    for (std::size_t i = 0; i < scene.viewpoints.size(); ++i)
        writeViewpoint(hdf5::createGroup(viewpoints, QString::number(i + 1)), scene.viewpoints[i]);
}

} // namespace

void saveSession(const QString &path, const Session &session, Embedding embedding, Task &task,
                 std::int64_t embeddedBytesLimit)
{
    hdf5::NewFile file(path, "session");
    writeScene(file.root(), session.scene);
    writeWindow(file.root(), session);
    {
        const hdf5::Handle datasets = hdf5::createGroup(file.root(), "datasets");
        const DatasetWriter writer(path, embedding, embeddedBytesLimit, task);
        for (const Dataset &dataset : session.scene.datasets)
            writer.write(hdf5::createGroup(datasets, QString::number(dataset.id)), dataset);
    }
    task.throwIfCancelled();
    file.commit();
}

} // namespace tellurion
