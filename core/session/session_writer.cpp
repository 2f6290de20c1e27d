#include "core/base/error.h"
#include "core/base/task.h"
#include "core/session/attachments.h"
#include "core/session/embedded_data.h"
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
        const QString value = settings.text(spec.key);
        const bool isPath = spec.kind == SettingSpec::Kind::File && !spec.choices.contains(value);
        keys.emplace_back(spec.key);
        values.push_back(isPath ? QFileInfo(value).absoluteFilePath() : value);
        units.emplace_back(spec.unit);
    }
    const hdf5::Handle group = hdf5::createGroup(parent, "settings");
    hdf5::writeTexts(group, "key", keys);
    hdf5::writeTexts(group, "value", values);
    hdf5::writeTexts(group, "units", units);
}

void writeView(hid_t group, const View &view)
{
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
    hdf5::setAttribute(group, "view", viewName(viewpoint.view));
    writeTime(group, viewpoint.time);
    writeSettings(group, viewpoint.camera.settings(), {Scope::Camera});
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
            return (dataset.isDraped() || dataset.timeAxis) && isSessionFile(source.filePath());
        // What one session embeds, the user wants embedded.
        return m_embedding == Embedding::All || embeddedBytes(dataset) <= m_limit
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
    hdf5::setAttribute(root, "active_view", viewName(session.activeView));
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
    for (int view = 0; view < ViewCount; ++view)
        writeView(hdf5::createGroup(root, "views/" + viewName(view)), scene.views.at(view));
    const QString measurements =
        QString::fromUtf8(QJsonDocument(toJson(scene.measurements)).toJson());
    hdf5::writeTexts(root, "measurements", std::array{measurements});
    const hdf5::Handle viewpoints = hdf5::createGroup(root, "viewpoints");
    for (std::size_t i = 0; i < scene.viewpoints.size(); ++i)
        writeViewpoint(hdf5::createGroup(viewpoints, QString::number(i + 1)), scene.viewpoints[i]);
}

} // namespace

void saveSession(const QString &path, const Session &session, Embedding embedding, Task &task,
                 std::int64_t embeddedBytesLimit)
{
    hdf5::NewFile file(path, "session");
    Scene scene = session.scene;
    if (const std::optional<QString> drape = scene.settings[setting::terrainDrape]) {
        const HeldFile held =
            session.drape && session.drape->path() == drape ? *session.drape : HeldFile(*drape);
        if (held.exists()) {
            held.attachTo(
                hdf5::createGroup(file.root(), QString("files/") + setting::terrainDrape.key));
        } else {
            task.warn(
                QString("%1: the drape %2 cannot be read, and is left out.").arg(path, *drape));
            scene.settings.set(setting::terrainDrape, {});
        }
    }
    writeScene(file.root(), scene);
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
