#include "core/session/migration.h"

#include "core/base/task.h"
#include "core/io/load.h"
#include "core/session/datasets.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

namespace tellurion {
namespace {

using StoredSettings = QMap<QString, QString>;

void addDrape(Scene &scene, hid_t file, const QString &original, Task &task)
{
    constexpr std::size_t mostBytes = std::size_t(4) << 30;
    const QTemporaryDir folder;
    const hdf5::Handle group = hdf5::open(file, "files/terrain.drape");
    for (const QString &name : hdf5::childNames(group)) {
        const auto bytes = hdf5::readArray<std::uint8_t>(hdf5::open(group, name), mostBytes);
        writeFile(folder.filePath(QFileInfo(name).fileName()), QByteArrayView(bytes).toByteArray());
    }
    const FileRequest request{folder.filePath(QFileInfo(original).fileName()), {{"as", "image"}}};
    Task unheard;
    const Dataset image = datasetsOf(loadFile(request, unheard), request, task).front();
    scene.add({0, image.name, image.data});
    for (View &view : scene.views)
        std::rotate(view.layers.begin(), view.layers.end() - 1, view.layers.end());
}

/// As text; empty if it is no number.
QString numberText(const QJsonValue &json)
{
    return json.isDouble() ? json.toVariant().toString() : QString();
}

QString dateText(const QJsonValue &days)
{
    return days.isDouble() ? Time::fromDays(days.toDouble()).toExactText() : QString();
}

/// From x and y of each point in turn.
QString pointsText(const QJsonArray &json)
{
    QStringList points;
    for (qsizetype i = 0; i + 1 < json.size(); i += 2)
        points << numberText(json[i]) + ',' + numberText(json[i + 1]);
    return points.join(':');
}

class MeasurementMigration {
public:
    MeasurementMigration(Scene &scene, QJsonObject json, StoredSettings settings)
        : m_scene(scene), m_json(std::move(json)), m_settings(std::move(settings))
    {
        const Dataset *named = scene.groundOf(m_json["terrain"].toInt());
        m_terrain = named ? named->id : m_json["terrain"].toInt();
        for (const bool mustBeVisible : {true, false}) {
            for (const Layer &layer : scene.viewOf(ViewKind::Terrain).layers) {
                if (m_terrain == 0 && (layer.isVisible || !mustBeVisible)
                    && scene.groundOf(layer.dataset))
                    m_terrain = layer.dataset;
            }
        }
    }

    void addAll()
    {
        if (m_terrain != 0) {
            addDifferences();
            addMap();
            addProfileAndSite();
        }
        if (const QJsonValue asked = m_json["approaches"]; asked.isObject())
            add("approaches", {"approaches",
                               {{"from", dateText(asked["from_tdb"])},
                                {"to", dateText(asked["to_tdb"])},
                                {"with", asked["with"].toString()},
                                {"within", numberText(asked["within_au"])}}});
        Recipe risk{"risk", {{"bodies", m_settings.value("risk.body", "none") + '\n'}}};
        for (const QString name : {"to", "clones", "seed", "with", "within"})
            risk.arguments[name] = m_settings.value("risk." + name);
        for (const char *name : {"clones", "seed"})
            risk.arguments[name] = QString::number(risk.arguments[name].toDouble(), 'f', 0);
        if (risk.arguments["bodies"] != "none\n")
            add("risk", risk);
    }

private:
    int add(const QString &name, Recipe recipe)
    {
        recipe.arguments.removeIf(
            [](const auto &entry) { return entry.value().isEmpty() || entry.value() == "auto"; });
        return m_scene.add({.name = name, .data = NoData(), .recipe = recipe});
    }

    int addOnGround(const QString &name, Recipe recipe)
    {
        recipe.inputs["terrain"] = {m_terrain};
        return add(name, recipe);
    }

    /// The one map that was shown had the settings result.*.
    void style(int id)
    {
        for (const QString key : {"color_map", "color_range", "opacity"}) {
            if (m_settings.contains("result." + key))
                m_scene.dataset(id)->settings.set("layer." + key, m_settings["result." + key]);
        }
    }

    QString region() const { return pointsText(m_json["region"].toArray()); }

    void addDifferences()
    {
        const QJsonArray others = m_json["others"].toArray();
        const QJsonValue shown =
            others.contains(m_json["shown_other"]) ? m_json["shown_other"] : others.at(0);
        for (const QJsonValue &other : others) {
            const Dataset *after = m_scene.dataset(other.toInt());
            Recipe recipe{"difference",
                          {{"region", region()},
                           {"min_change", numberText(m_json["min_change_m"])},
                           {"align", m_json["align"].toBool() ? "on" : ""}},
                          {{"against", {other.toInt()}}}};
            for (const char *outlines : {"inside", "stable_outside"}) {
                if (m_json[outlines].toInt() > 0)
                    recipe.inputs[outlines] = {m_json[outlines].toInt()};
            }
            const int id = addOnGround(
                others.size() > 1 && after ? "change to " + after->name : "change", recipe);
            style(id);
            for (View &view : m_scene.views)
                view.layers.back().isVisible = other == shown && m_json["overlay"] == "difference";
        }
    }

    QMap<QString, QString> datesOfSite() const
    {
        const QJsonValue site = m_json["site"];
        return {{"from", dateText(site["span_tdb"][0])},
                {"to", dateText(site["span_tdb"][1])},
                {"every", numberText(site["step_days"])},
                {"observer_height", numberText(site["height_m"])}};
    }

    void addMap()
    {
        const QString map = m_json["overlay"].toString();
        const QJsonValue observer = m_json["observer"];
        Recipe recipe{map, {{"region", region()}}};
        if (map == "viewshed")
            recipe.arguments = {{"at", pointsText({observer["x"], observer["y"]})},
                                {"observer_height", numberText(observer["height_m"])},
                                {"target_height", numberText(observer["target_height_m"])},
                                {"radius", numberText(observer["radius_m"])},
                                {"refraction", numberText(observer["refraction"])}};
        else if (map == "sun_hours")
            recipe.arguments["time"] = dateText(m_json["sun_day_tdb"]);
        else if (map == "visibility")
            (recipe.arguments = datesOfSite())
                .insert({{"region", region()}, {"body", m_json["site"]["mapped_body"].toString()}});
        else if (map == "derived")
            recipe = {"derive", {{"region", region()}, {"derive", m_json["derive"].toString()}}};
        else
            return;
        style(
            addOnGround(recipe.arguments.value("derive", QString(map).replace('_', ' ')), recipe));
    }

    void addProfileAndSite()
    {
        Recipe profile{"profile", {{"line", pointsText(m_json["profile"].toArray())}}};
        for (const Layer &layer : m_scene.viewOf(ViewKind::Terrain).layers) {
            const Dataset *other = m_scene.dataset(layer.dataset);
            if (other && other->id != m_terrain && (other->terrain() || other->as<Values>())
                && (layer.isVisible || m_json["others"].toArray().contains(other->id)))
                profile.inputs["against"] << other->id;
        }
        if (!profile.arguments["line"].isEmpty())
            addOnGround("profile", profile);

        Recipe site{"site", datesOfSite()};
        site.arguments["at"] = pointsText(m_json["site"]["place"].toArray());
        if (!site.arguments["at"].isEmpty())
            addOnGround("site", site);
    }

    Scene &m_scene;
    const QJsonObject m_json; // NOLINT(*-avoid-const-or-ref-data-members)
    StoredSettings m_settings;
    int m_terrain = 0;
};

} // namespace

bool isMigratedSetting(const QString &key)
{
    return key == "terrain.drape" || key.startsWith("result.")
           || (key.startsWith("risk.") && key != "risk.cloud" && key != "risk.corridor");
}

void migrate(Scene &scene, hid_t file, const StoredSettings &settings, Task &task)
{
    if (const QString drape = settings.value("terrain.drape", "none"); drape != "none") {
        try {
            addDrape(scene, file, drape, task);
        } catch (const Error &error) {
            task.throwIfCancelled();
            task.warn(QString("the drape %1 is left out: %2").arg(drape, error.message()));
        }
    }
    for (const QString &json : hdf5::readTexts(hdf5::open(file, "measurements"), 1))
        MeasurementMigration(scene, QJsonDocument::fromJson(json.toUtf8()).object(), settings)
            .addAll();
}

} // namespace tellurion
