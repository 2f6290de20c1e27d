#include "ui/render/drapes/label_painting.h"

#include "core/settings/terrain_style.h"
#include "core/stage/map_camera.h"
#include "ui/render/overlay.h"

namespace tellurion {
namespace {

/// Both ends are in the terrain's frame.
bool isBehindHills(const PlacedTerrain &placed, const Silhouette &hills, const glm::dvec3 &place,
                   const glm::dvec3 &eye)
{
    constexpr int steps = 40;
    const double reach =
        std::min(glm::distance(place, eye), 2 * placed.geometry.boundingSphere(0, 0).radiusMetres);
    const glm::dvec3 way = glm::normalize(eye - place) * reach;
    for (int i = 3; i < steps; ++i) {
        const TerrainGeometry::Location at =
            placed.geometry.locate(place + way * std::pow(double(i) / steps, 2));
        if (at.heightMetres > placed.terrain->maxMetres() * placed.exaggeration)
            return false;
        if (const std::optional<double> floor = hills.floorAt(at.grid);
            floor && at.heightMetres < *floor * placed.exaggeration)
            return true;
    }
    return false;
}

std::optional<double> contourIntervalOf(const Frame &frame, const PlacedTerrain &placed)
{
    std::vector<const Terrain *> group;
    for (const PlacedTerrain &other : frame.stage.terrains) {
        if (frame.styleGroupOf(other) == frame.styleGroupOf(placed))
            group.push_back(other.terrain.get());
    }
    return TerrainStyle(frame.settings, group, 1).contourIntervalMetres;
}

} // namespace

std::pair<GridPoint, glm::dvec2> cellLookedAt(const PlacedTerrain &placed, const Eye &eye)
{
    const GridPoint point = placed.locate(eye.lookedAt()).grid;
    const CellSize cell = cellSizeAt(placed.terrain->georeference(), point);
    return {point, {std::max(cell.columnMetres, 0.1 * cell.rowMetres), cell.rowMetres}};
}

bool isOutOfSight(const PlacedTerrain &placed, const Silhouette *hills, const glm::dvec3 &place,
                  const glm::dvec3 &eye)
{
    return (placed.geometry.isCurved()
            && glm::dot(glm::normalize(place), glm::normalize(eye - place))
                   < (placed.geometry.isGlobe() ? 0.05 : -0.3))
           || (hills && isBehindHills(placed, *hills, place, eye));
}

void offerLabels(Overlay &overlay, const Frame &frame, const PlacedTerrain &placed,
                 std::span<const GroundLabel> labels, const Silhouette *hills)
{
    constexpr int mostOffered = 600;
    const glm::dvec3 eye = placed.pose.toLocal(frame.projection.eye.pose.origin);
    int offered = 0;
    for (const GroundLabel &label : labels) {
        const double height = label.heightMetres * placed.exaggeration;
        const glm::dvec3 place = placed.geometry.positionAtGrid(label.point, height);
        const std::optional<QPointF> point = frame.projection.project(placed.pose.toWorld(place));
        if (!point || !overlay.dataArea().contains(*point))
            continue;
        if (isOutOfSight(placed, nullptr, place, eye))
            continue;
        if (++offered > mostOffered)
            return;
        if (hills && isBehindHills(placed, *hills, place, eye))
            continue;
        const glm::dvec3 ahead = placed.geometry.positionAtGrid(
            {label.point.column + label.along.column, label.point.row + label.along.row}, height);
        const QPointF way =
            frame.projection.project(placed.pose.toWorld(ahead)).value_or(*point) - *point;
        using Stance = Overlay::Label::Stance;
        overlay.offer({*point, label.text,
                       label.isBeside ? Stance::Beside
                       : hills        ? Stance::Over
                                      : Stance::Along,
                       std::remainder(glm::degrees(std::atan2(way.y(), way.x())), 180)});
    }
}

ContourLabels::ContourLabels(Wake wake)
    : m_labels(
        [](const Question &question, Task &task) {
            const glm::i64vec4 cells =
                glm::i64vec4(question.window) * std::int64_t(question.spacing);
            return question.terrain
                       ? contourLabels(*question.terrain, question.intervalMetres,
                                       {cells.x, cells.y, cells.z, cells.w}, question.spacing, task)
                       : std::vector<GroundLabel>();
        },
        std::move(wake))
{
}

ContourLabels::Question ContourLabels::questionOf(const Frame &frame)
{
    if (!isMap(frame.scene.view(frame.view)) || !frame.stage.anchor.terrain)
        return {};
    const PlacedTerrain &placed = frame.stage.terrains[*frame.stage.anchor.terrain];
    const std::optional<double> interval = contourIntervalOf(frame, placed);
    if (!interval)
        return {};
    constexpr double pointsApart = 110;
    constexpr double strongEvery = 5;
    const Projection &projection = frame.projection;
    const auto [middle, cellMetres] = cellLookedAt(placed, projection.eye);
    const glm::dvec2 cellsPerPixel =
        projection.eye.distanceMetres / projection.focalPixels() / cellMetres;
    const double spacing = std::exp2(std::clamp(
        std::round(std::log2(pointsApart * projection.pixelScale * cellsPerPixel.y)), 2.0, 24.0));
    const glm::dvec2 size = glm::min(projection.sizePixels() * cellsPerPixel / spacing, 256.0);
    const glm::dvec2 corner =
        glm::clamp(glm::dvec2(middle.column, middle.row) / spacing - size / 2.0, -1e7, 1e7);
    return {placed.terrain,
            strongEvery * *interval,
            int(spacing),
            {glm::floor(corner), glm::ceil(size) + 1.0}};
}

bool ContourLabels::follow(const Frame &frame)
{
    m_labels.ask(questionOf(frame));
    frame.quality == Quality::Final ? m_labels.wait(frame.task) : m_labels.collect(frame.task);
    return m_labels.isBusy();
}

void ContourLabels::offer(Overlay &overlay, const Frame &frame) const
{
    const auto &answer = *m_labels.answer();
    for (const PlacedTerrain &placed : frame.stage.terrains) {
        if (answer.result && placed.terrain == answer.question.terrain
            && isMap(frame.scene.view(frame.view)))
            offerLabels(overlay, frame, placed, *answer.result, nullptr);
    }
}

} // namespace tellurion
