#include "core/stage/ground_marks.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/measure/grid_windows.h"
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

std::vector<ProfileSample> placesOf(const GroundMark &mark, Task &task)
{
    const std::optional<SettingValue> value = SettingSpec{.kind = mark.kind}.parse(mark.text);
    if (!value)
        return {};
    try {
        if (const auto *point = std::get_if<MapPoint>(&*value))
            return {{0, *point, mark.terrain->heightAt(*point)}};
        const Points &points = std::get<Points>(*value);
        return mark.kind == SettingSpec::Kind::Region
                   ? outlineOf(*mark.terrain, {points.front(), points.back()})
                   : sampleProfile(*mark.terrain, ProfileLine::through(points), task);
    } catch (const Error &) {
        // Its result says what is wrong.
        task.throwIfCancelled();
        return {};
    }
}

} // namespace tellurion
