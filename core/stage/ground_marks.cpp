#include "core/stage/ground_marks.h"

#include "core/base/task.h"
#include "core/geodata/raster.h"
#include "core/scene/scene.h"
#include "core/terrain/terrain.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

std::vector<ProfileSample> outlineOf(const Terrain &terrain, const MapRegion &region)
{
    constexpr int stepsPerSide = 64;
    const GridWindow window = windowOf(terrain.description(), region);
    const double left = double(window.column) - 0.5;
    const double top = double(window.row) - 0.5;
    const double right = left + double(window.columns);
    const double bottom = top + double(window.rows);
    const std::array<GridPoint, 5> corners{
        {{left, top}, {right, top}, {right, bottom}, {left, bottom}, {left, top}}};
    std::vector<ProfileSample> outline;
    for (std::size_t side = 0; side + 1 < corners.size(); ++side) {
        for (int step = 0; step <= stepsPerSide; ++step) {
            const double part = double(step) / stepsPerSide;
            const GridPoint place{std::lerp(corners[side].column, corners[side + 1].column, part),
                                  std::lerp(corners[side].row, corners[side + 1].row, part)};
            outline.push_back(
                {0, toMap(terrain.georeference(), place), terrain.heightAtGrid(place)});
        }
    }
    return outline;
}

} // namespace

MarksQuestion MarksQuestion::of(const Scene &scene)
{
    const Measurements &asked = scene.measurements;
    const Dataset *measured = measuredDataset(scene);
    const bool isViewshed = asked.map == Measurements::Map::Viewshed;
    if (!measured || !(asked.profile || asked.region || isViewshed || asked.site.point))
        return {};
    MarksQuestion question{measured->id, measured->terrain(), asked.profile};
    question.observer = isViewshed ? asked.observer.point : asked.site.point;
    if (!isViewshed)
        question.region = asked.region;
    for (const Layer &layer : scene.views[TerrainView].layers) {
        const Dataset *other = scene.dataset(layer.dataset);
        const bool isCompared =
            std::count(asked.others.begin(), asked.others.end(), layer.dataset) > 0;
        if (asked.profile && other && other->terrain() && other != measured
            && (layer.isVisible || isCompared))
            question.companions.push_back(other->terrain());
        if (asked.profile && other && other->as<Values>() && layer.isVisible)
            question.layers.push_back(other->as<Values>());
    }
    return question;
}

GroundMarks layMarks(const MarksQuestion &question, Task &task)
{
    GroundMarks marks;
    if (question.profile)
        marks.profile = sampleProfile(*question.terrain, *question.profile, task);
    for (const std::shared_ptr<const Terrain> &other : question.companions) {
        task.throwIfCancelled();
        if (auto companion = companionOf(marks.profile, question.terrain->description(), *other))
            marks.companions.push_back(std::move(*companion));
    }
    for (const std::shared_ptr<const Values> &layer : question.layers) {
        task.throwIfCancelled();
        if (auto companion = companionOf(marks.profile, question.terrain->description(), *layer))
            marks.companions.push_back(std::move(*companion));
    }
    if (question.region)
        marks.regionOutline = outlineOf(*question.terrain, *question.region);
    if (question.observer)
        marks.observer = {0, *question.observer, question.terrain->heightAt(*question.observer)};
    return marks;
}

} // namespace tellurion
