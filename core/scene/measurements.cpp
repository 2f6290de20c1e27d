#include "core/scene/measurements.h"

#include "core/scene/scene.h"

#include <QJsonArray>
#include <QJsonObject>

#include <algorithm>

namespace tellurion {
namespace {

QStringList mapNames()
{
    return {"none", "difference", "viewshed", "sun_hours"};
}

QJsonArray cornersToJson(MapPoint first, MapPoint second)
{
    return {first.x, first.y, second.x, second.y};
}

double numberWithin(const QJsonValue &json, double lowest, double fallback)
{
    constexpr double largest = 1e15;
    const double number = json.toDouble(fallback);
    return number >= lowest && std::abs(number) < largest ? number : fallback;
}

MapPoint pointFromJson(const QJsonValue &x, const QJsonValue &y)
{
    return {numberWithin(x, -INFINITY, 0), numberWithin(y, -INFINITY, 0)};
}

template<typename Pair>
std::optional<Pair> cornersFromJson(const QJsonValue &json)
{
    if (json.toArray().size() != 4)
        return {};
    return Pair{pointFromJson(json[0], json[1]), pointFromJson(json[2], json[3])};
}

QJsonObject observerToJson(const Observer &observer)
{
    QJsonObject json{{"x", observer.point.x},
                     {"y", observer.point.y},
                     {"height_m", observer.heightMetres},
                     {"target_height_m", observer.targetHeightMetres}};
    if (observer.radiusMetres)
        json["radius_m"] = *observer.radiusMetres;
    if (observer.refraction)
        json["refraction"] = *observer.refraction;
    return json;
}

Observer observerFromJson(const QJsonValue &json)
{
    Observer observer{pointFromJson(json["x"], json["y"])};
    observer.heightMetres = numberWithin(json["height_m"], 0, observer.heightMetres);
    observer.targetHeightMetres = numberWithin(json["target_height_m"], 0, 0);
    if (const double radius = numberWithin(json["radius_m"], 0, 0); radius > 0)
        observer.radiusMetres = radius;
    if (json["refraction"].isDouble())
        observer.refraction = std::clamp(json["refraction"].toDouble(), -1.0, 1.0);
    return observer;
}

} // namespace

void Measurements::moveTo(int dataset)
{
    if (std::exchange(terrain, dataset) == dataset)
        return;
    map = Map::None;
    profile.reset();
    region.reset();
    others.clear();
    shownOther = 0;
}

void Measurements::forget(int dataset)
{
    if (dataset == terrain)
        moveTo(0);
    std::erase(others, dataset);
    if (others.empty() && map == Map::Difference)
        map = Map::None;
}

const Dataset *measuredDataset(const Scene &scene)
{
    const auto terrainOf = [&](int id) {
        const Dataset *dataset = scene.dataset(id);
        return dataset && dataset->terrain() ? dataset : nullptr;
    };
    const Dataset *found = terrainOf(scene.measurements.terrain);
    for (const bool mustBeVisible : {true, false}) {
        for (const Layer &layer : scene.views[TerrainView].layers) {
            if (!found && (layer.isVisible || !mustBeVisible))
                found = terrainOf(layer.dataset);
        }
    }
    return found;
}

QJsonObject toJson(const Measurements &measurements)
{
    QJsonArray others;
    for (const int other : measurements.others)
        others.append(other);
    QJsonObject json{{"terrain", measurements.terrain},
                     {"overlay", mapNames().at(int(measurements.map))},
                     {"others", others},
                     {"shown_other", measurements.shownOther},
                     {"min_change_m", measurements.leastChangeMetres},
                     {"observer", observerToJson(measurements.observer)}};
    if (const auto &asked = measurements.approaches)
        json["approaches"] = QJsonObject{{"from_tdb", asked->from.days()},
                                         {"to_tdb", asked->to.days()},
                                         {"with", asked->with},
                                         {"within_au", asked->withinAu}};
    if (measurements.sunDay)
        json["sun_day_tdb"] = measurements.sunDay->days();
    if (measurements.profile)
        json["profile"] = cornersToJson(measurements.profile->from, measurements.profile->to);
    if (measurements.region)
        json["region"] = cornersToJson(measurements.region->first, measurements.region->second);
    return json;
}

Measurements measurementsFromJson(const QJsonObject &json)
{
    Measurements measurements;
    measurements.terrain = json["terrain"].toInt();
    measurements.map =
        Measurements::Map(std::max<qsizetype>(mapNames().indexOf(json["overlay"].toString()), 0));
    measurements.profile = cornersFromJson<ProfileLine>(json["profile"]);
    measurements.region = cornersFromJson<MapRegion>(json["region"]);
    for (const QJsonValue &other : json["others"].toArray())
        measurements.others.push_back(other.toInt());
    measurements.shownOther = json["shown_other"].toInt();
    measurements.leastChangeMetres = numberWithin(json["min_change_m"], 0, 0);
    measurements.observer = observerFromJson(json["observer"]);
    if (const double days = numberWithin(json["sun_day_tdb"], -INFINITY, NAN); !std::isnan(days))
        measurements.sunDay = Time::fromDays(days);
    if (const QJsonValue asked = json["approaches"]; asked.isObject())
        measurements.approaches = {Time::fromDays(asked["from_tdb"].toDouble()),
                                   Time::fromDays(asked["to_tdb"].toDouble()),
                                   asked["with"].toString(), asked["within_au"].toDouble()};
    return measurements;
}

} // namespace tellurion
