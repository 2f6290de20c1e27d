#include "core/scene/measurements.h"

#include "core/scene/scene.h"
#include "core/terrain/terrain.h"

#include <QJsonArray>
#include <QJsonObject>

#include <algorithm>

namespace tellurion {
namespace {

QStringList mapNames()
{
    return {"none", "difference", "viewshed", "sun_hours", "visibility", "derived"};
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

std::optional<MapRegion> cornersFromJson(const QJsonValue &json)
{
    if (json.toArray().size() != 4)
        return {};
    return MapRegion{pointFromJson(json[0], json[1]), pointFromJson(json[2], json[3])};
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

/// x and y of each point in turn, and two nulls for a gap.
QJsonArray lineToJson(const ProfileLine &line)
{
    QJsonArray json{line.from.x, line.from.y};
    for (int i = 0; i < std::ssize(line.via); ++i) {
        if (std::ranges::count(line.gaps, i) > 0)
            json << QJsonValue() << QJsonValue();
        json << line.via[i].x << line.via[i].y;
    }
    return json << line.to.x << line.to.y;
}

std::optional<ProfileLine> lineFromJson(const QJsonArray &json)
{
    const qsizetype count = json.size();
    if (count < 4 || count % 2 != 0)
        return {};
    ProfileLine line{pointFromJson(json[0], json[1]),
                     pointFromJson(json[count - 2], json[count - 1])};
    for (qsizetype i = 2; i < count - 2; i += 2) {
        if (json[i].isNull())
            line.gaps.push_back(int(line.via.size()));
        else
            line.via.push_back(pointFromJson(json[i], json[i + 1]));
    }
    return line;
}

QJsonObject siteToJson(const SiteQuestion &site)
{
    QJsonObject json{{"height_m", site.heightMetres},
                     {"step_days", site.stepDays},
                     {"mapped_body", site.mappedBody}};
    if (site.point)
        json["place"] = QJsonArray{site.point->x, site.point->y};
    if (site.span)
        json["span_tdb"] = QJsonArray{site.span->first.days(), site.span->last.days()};
    return json;
}

SiteQuestion siteFromJson(const QJsonValue &json)
{
    SiteQuestion site;
    site.heightMetres = numberWithin(json["height_m"], 0, site.heightMetres);
    site.stepDays = numberWithin(json["step_days"], 1e-9, site.stepDays);
    site.mappedBody = json["mapped_body"].toString(site.mappedBody);
    if (const QJsonValue place = json["place"]; place.toArray().size() == 2)
        site.point = pointFromJson(place[0], place[1]);
    if (const QJsonValue span = json["span_tdb"]; span.toArray().size() == 2)
        site.span = {Time::fromDays(numberWithin(span[0], -INFINITY, 0)),
                     Time::fromDays(numberWithin(span[1], -INFINITY, 0))};
    return site;
}

} // namespace

void Measurements::moveTo(int dataset)
{
    if (std::exchange(terrain, dataset) == dataset)
        return;
    map = Map::None;
    profile.reset();
    region.reset();
    site.point.reset();
    others.clear();
    shownOther = 0;
}

void Measurements::forget(int dataset)
{
    if (dataset == terrain)
        moveTo(0);
    std::erase(others, dataset);
    for (int *outlines : {&inside, &stableOutside}) {
        if (*outlines == dataset)
            *outlines = 0;
    }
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

std::vector<std::shared_ptr<const Terrain>> terrainsAround(const Scene &scene,
                                                           const Terrain &terrain)
{
    const auto cellArea = [](const Terrain &of) {
        const CellSize cell = cellSizeAt(of.georeference(), centreOf(of.description()));
        return cell.columnMetres * cell.rowMetres;
    };
    const auto hasPlace = [](const Terrain &of) {
        return lonLatOf(of.description(), centreOf(of.description())).has_value();
    };
    // Another survey at about the same resolution is an alternative, and no surroundings.
    constexpr double leastAreaRatio = 1.5;
    std::vector<std::shared_ptr<const Terrain>> around;
    for (const Dataset &dataset : scene.datasets) {
        const std::shared_ptr<const Terrain> other = dataset.terrain();
        if (other && cellArea(*other) > leastAreaRatio * cellArea(terrain)
            && other->georeference().body == terrain.georeference().body && hasPlace(*other)
            && hasPlace(terrain))
            around.push_back(other);
    }
    return around;
}

TimeSpan siteSpanOf(const Scene &scene)
{
    const Time midnight =
        Time::parse(scene.clock.now.toUtcText().section('T', 0, 0)).value_or(scene.clock.now);
    return scene.measurements.site.span.value_or(TimeSpan{midnight, midnight.plusDays(30)});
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
                     {"inside", measurements.inside},
                     {"stable_outside", measurements.stableOutside},
                     {"align", measurements.aligns},
                     {"observer", observerToJson(measurements.observer)},
                     {"site", siteToJson(measurements.site)},
                     {"derive", derivativeNames().at(int(measurements.derivative))}};
    if (const auto &asked = measurements.approaches)
        json["approaches"] = QJsonObject{{"from_tdb", asked->from.days()},
                                         {"to_tdb", asked->to.days()},
                                         {"with", asked->with},
                                         {"within_au", asked->withinAu}};
    if (measurements.sunDay)
        json["sun_day_tdb"] = measurements.sunDay->days();
    if (measurements.profile)
        json["profile"] = lineToJson(*measurements.profile);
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
    measurements.profile = lineFromJson(json["profile"].toArray());
    measurements.region = cornersFromJson(json["region"]);
    for (const QJsonValue &other : json["others"].toArray())
        measurements.others.push_back(other.toInt());
    measurements.shownOther = json["shown_other"].toInt();
    measurements.leastChangeMetres = numberWithin(json["min_change_m"], 0, 0);
    measurements.inside = json["inside"].toInt();
    measurements.stableOutside = json["stable_outside"].toInt();
    measurements.aligns = json["align"].toBool();
    measurements.observer = observerFromJson(json["observer"]);
    measurements.site = siteFromJson(json["site"]);
    measurements.derivative =
        Derivative(std::max<qsizetype>(derivativeNames().indexOf(json["derive"].toString()), 0));
    if (const double days = numberWithin(json["sun_day_tdb"], -INFINITY, NAN); !std::isnan(days))
        measurements.sunDay = Time::fromDays(days);
    if (const QJsonValue asked = json["approaches"]; asked.isObject())
        measurements.approaches = {Time::fromDays(asked["from_tdb"].toDouble()),
                                   Time::fromDays(asked["to_tdb"].toDouble()),
                                   asked["with"].toString(), asked["within_au"].toDouble()};
    return measurements;
}

} // namespace tellurion
