#include "core/stage/map_camera.h"

#include "core/base/error.h"
#include "core/terrain/terrain.h"

namespace tellurion {
namespace {

/// Heights move a point of a map by at most its distance from the middle, over this.
constexpr double mapRemoteness = 20000;

/// What a map shows at zoom 1.
struct WholeMap {
    Pose pose;
    glm::dvec2 halfSize;
    bool isWholeBody = false;
};

/// A place in a map's extent, by its shares of the width and the height.
glm::dvec3 inExtent(const Stage &stage, double across, double up)
{
    const PlacedTerrain &last = stage.terrains.back();
    const MapPoint first = stage.extent->front();
    MapPoint second = stage.extent->back();
    if (last.terrain->georeference().isDegrees && second.x - first.x <= -180)
        second.x += 360;
    if (first.x == second.x || first.y == second.y)
        throw Error("⟦camera.extent⟧ takes two opposite corners.");
    return last.pose.toWorld(last.geometry.position(
        {std::lerp(first.x, second.x, across), std::lerp(first.y, second.y, up)},
        middleHeightOf(last)));
}

WholeMap wholeMapOf(const Stage &stage)
{
    const PlacedTerrain &last = stage.terrains.back();
    const glm::dvec3 middle =
        stage.extent ? inExtent(stage, 0.5, 0.5)
                     : last.geometry.positionAtGrid(centreOf(last.terrain->description()),
                                                    middleHeightOf(last));
    const Pose pose{last.geometry.eastNorthUp(middle), middle};
    glm::dvec3 low(0);
    glm::dvec3 high(0);
    for (const glm::dvec3 &point : outlineOfMap(stage)) {
        low = glm::min(low, pose.toLocal(point));
        high = glm::max(high, pose.toLocal(point));
    }
    if (const double radius = last.geometry.radiusMetres(); radius > 0 && low.z < -0.9 * radius)
        return {pose, glm::dvec2(1.02 * radius), true};
    return {{pose.rotation, pose.toWorld({glm::dvec2(low + high) / 2.0, 0})},
            glm::dvec2(high - low) / 2.0};
}

} // namespace

bool isMap(const View &view)
{
    return view.camera.mode == CameraMode::Map && !view.showsOrbits();
}

void flattenForMap(Stage &stage)
{
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    for (const PlacedTerrain &placed : stage.terrains) {
        lowest = std::min(lowest, placed.terrain->minMetres());
        highest = std::max(highest, placed.terrain->maxMetres());
    }
    for (PlacedTerrain &placed : stage.terrains) {
        if (placed.geometry.isCurved() && highest > lowest)
            placed.exaggeration =
                std::min(placed.exaggeration,
                         placed.geometry.radiusMetres() / (mapRemoteness * (highest - lowest)));
    }
}

std::vector<glm::dvec3> outlineOf(const Stage &stage, double rimCells)
{
    std::vector<glm::dvec3> points;
    for (const PlacedTerrain &placed : stage.terrains) {
        const Terrain &terrain = *placed.terrain;
        const GridPoint last{double(terrain.columns() - 1) + rimCells,
                             double(terrain.rows() - 1) + rimCells};
        const int steps = placed.geometry.isCurved() ? 8 : 1;
        for (int i = 0; i <= steps; ++i) {
            const GridPoint part{std::lerp(-rimCells, last.column, double(i) / steps),
                                 std::lerp(-rimCells, last.row, double(i) / steps)};
            for (const GridPoint point : {GridPoint{part.column, -rimCells},
                                          {part.column, last.row},
                                          {-rimCells, part.row},
                                          {last.column, part.row}}) {
                for (const double height : {terrain.minMetres(), terrain.maxMetres()})
                    points.push_back(placed.pose.toWorld(
                        placed.geometry.positionAtGrid(point, height * placed.exaggeration)));
            }
        }
    }
    return points;
}

std::vector<glm::dvec3> outlineOfMap(const Stage &stage)
{
    if (!stage.extent)
        return outlineOf(stage);
    std::vector<glm::dvec3> points;
    for (int i = 0; i <= 8; ++i) {
        for (const double side : {0, 1})
            points.insert(points.end(),
                          {inExtent(stage, i / 8.0, side), inExtent(stage, side, i / 8.0)});
    }
    return points;
}

PlacedCamera placeMapCamera(const Camera &camera, const Stage &stage, Anchor anchor, double aspect)
{
    const WholeMap whole = wholeMapOf(stage);
    if (std::holds_alternative<std::monostate>(camera.target) && !whole.isWholeBody)
        anchor.pose = whole.pose;
    const double halfHeight =
        std::max(std::max(whole.halfSize.y, whole.halfSize.x / aspect) / camera.zoom, 0.05);
    double depth = 0.01 * halfHeight;
    for (const PlacedTerrain &placed : stage.terrains) {
        const double radius = placed.geometry.radiusMetres();
        const double sag = radius > 0 ? std::min(radius, halfHeight * halfHeight / radius) / 4 : 0;
        depth = std::max(depth, sag
                                    + (placed.terrain->maxMetres() - placed.terrain->minMetres())
                                          * placed.exaggeration);
    }
    const double distance = mapRemoteness * depth;
    anchor.elevationDegrees = 90;
    anchor.fitDistanceMetres = distance * camera.zoom;
    const glm::dvec3 origin = anchor.pose.toWorld(camera.offsetMetres + glm::dvec3(0, 0, distance));
    return {anchor,
            {{anchor.pose.rotation, origin}, distance, 2 * std::atan(halfHeight / distance)}};
}

std::optional<glm::dvec3> groundInLine(const Stage &stage, const glm::dvec3 &world)
{
    const PlacedTerrain &placed = stage.terrains[stage.anchor.terrain.value()];
    const glm::dvec3 up = stage.anchor.pose.rotation[2];
    glm::dvec3 point = world;
    for (int i = 0; i < 12; ++i) {
        const double excess = placed.geometry.locate(point).heightMetres - middleHeightOf(placed);
        const double slant = glm::dot(up, placed.geometry.eastNorthUp(point)[2]);
        if (slant < 0.1)
            break;
        if (std::abs(excess) < 1)
            return point;
        point -= up * (excess / slant);
    }
    return {};
}

MapPlace placeOfMap(const Stage &stage, int width, int height)
{
    const PlacedTerrain &placed = stage.terrains[stage.anchor.terrain.value()];
    const Georeference &place = placed.terrain->georeference();
    const double pixel =
        2 * std::tan(stage.eye.fieldOfViewRadians / 2) * stage.eye.distanceMetres / height;
    const Pose &axes = stage.anchor.pose;
    const glm::dvec3 corner =
        stage.eye.lookedAt() + axes.rotation * glm::dvec3(-width, height, 0) * (pixel / 2);
    if (!placed.geometry.isCurved()) {
        const MapPoint origin = placed.geometry.locate(corner).map;
        const double step = pixel / place.metresPerUnit;
        return {place.crs, {origin.x, step, 0, origin.y, 0, -step}};
    }
    // Seen from afar, a body is its orthographic projection, enlarged by the height of the ground.
    const glm::dvec3 up = axes.rotation[2];
    const MapPoint lonLat{glm::degrees(std::atan2(-axes.rotation[0].x, axes.rotation[0].y)),
                          glm::degrees(std::atan2(up.z, std::hypot(up.x, up.y)))};
    const Figure figure = place.body == "Earth" ? Figure() : place.figure();
    const double scale = 1 / (1 + middleHeightOf(placed) / figure.equatorialRadiusMetres);
    const glm::dvec3 offset = (corner - figure.position(lonLat)) * axes.rotation * scale;
    const auto text = [](double number) { return QString::number(number, 'g', 15); };
    const QString datum = place.body == "Earth" ? "+datum=WGS84"
                                                : "+a=" + text(figure.equatorialRadiusMetres)
                                                      + " +b=" + text(figure.polarRadiusMetres());
    return {
        QString("+proj=ortho +lon_0=%1 +lat_0=%2 %3").arg(text(lonLat.x), text(lonLat.y), datum),
        {offset.x, pixel * scale, 0, offset.y, 0, -pixel * scale}};
}

} // namespace tellurion
