#include "backends/engines/points/point_difference.h"

#include "backends/engines/analysis/alignment.h"
#include "backends/engines/analysis/resampling_plan.h"
#include "core/base/error.h"
#include "core/base/many_rows.h"
#include "core/base/task.h"
#include "core/geodata/vectors.h"
#include "core/io/grids/length_unit.h"
#include "core/measure/correlated_error.h"
#include "core/measure/outline_cells.h"
#include "core/measure/points_on_grid.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

struct Sounding {
    GridPoint place;
    float height = 0;
    std::uint32_t row = 0;
};

/// The measured part of a terrain.
struct SoundedGround {
    const Terrain &base;
    GridWindow window;
    ResamplingPlanner planner;
    double turn = double(columnsPerTurn(base.description()));

    glm::dvec2 inWindow(GridPoint place) const
    {
        const double column = place.column - double(window.column);
        return {turn > 0 ? column - turn * std::floor((column + 0.5) / turn) : column,
                place.row - double(window.row)};
    }

    /// `outlines` may be null, for everywhere.
    bool holds(GridPoint place, const OutlineCells *outlines) const
    {
        const glm::dvec2 cell = glm::floor(inWindow(place) + 0.5);
        return cell.x >= 0 && cell.y >= 0 && cell.x < double(window.columns)
               && cell.y < double(window.rows)
               && (!outlines || outlines->holds(int(cell.x), int(cell.y)));
    }

    float heightAt(GridPoint place, double columns = 0, double rows = 0) const
    {
        return float(base.heightAtGrid({place.column + columns, place.row + rows}).value_or(NAN));
    }
};

class SoundingSample : public AlignmentSample {
public:
    static constexpr std::size_t enough = 100000;

    SoundingSample(const SoundedGround &ground, const std::vector<Sounding> &all,
                   const OutlineCells *unstable)
        : m_ground(ground)
    {
        std::ranges::copy_if(all, std::back_inserter(m_stable), [&](const Sounding &one) {
            return ground.holds(one.place, nullptr)
                   && !(unstable && ground.holds(one.place, unstable));
        });
        const std::size_t every = m_stable.size() / enough + 1;
        for (std::size_t i = 0; i * every < m_stable.size(); ++i)
            m_stable[i] = m_stable[i * every];
        m_stable.resize((m_stable.size() + every - 1) / every);
        m_cellMetres = middleCellOf(ground.base.description()).rowMetres;
        SoundingSample::shiftTo({0, 0});
    }

    void shiftTo(glm::dvec2 metres) override
    {
        m_cells.resize(m_stable.size());
        forEachOfMany(m_stable.size(), [&](std::size_t i) {
            const GridPoint place = m_ground.planner.moved(m_stable[i].place, metres);
            const float own = m_ground.heightAt(place);
            const glm::vec4 round(m_ground.heightAt(place, 1, 0), m_ground.heightAt(place, -1, 0),
                                  m_ground.heightAt(place, 0, 1), m_ground.heightAt(place, 0, -1));
            const glm::vec2 rise = m_ground.planner.toRiseAt(place)
                                   * glm::dvec2(round.x - round.y, round.z - round.w) / 2.0;
            const float around = glm::dot(round, glm::vec4(0.25F));
            const float height = std::isnan(own) ? float(m_ground.base.minMetres()) : own;
            m_cells[i] = {m_ground.inWindow(place), glm::dot(rise, rise) < 9 ? rise : glm::vec2(0),
                          height, std::isnan(around) ? height : around, m_stable[i].height - own};
        });
    }

private:
    const SoundedGround &m_ground;
    std::vector<Sounding> m_stable;
};

/// Those on the terrain or near it, tile by tile.
std::vector<Sounding> soundingsOn(const Terrain &base, const PointSet &points, bool aligns,
                                  Task &task)
{
    const PointsOnGrid onGrid(points, base.description(), task);
    if (!onGrid.refusal.isEmpty() && !aligns)
        throw Error(onGrid.refusal + " Or let ⟦align⟧ remove the offset.");
    const QString &datum = points.georeference().verticalDatum;
    if (!datum.isEmpty() && base.georeference().verticalDatum.isEmpty() && !aligns)
        task.warn(QString("the heights of %1 are above %2, and %3 states no vertical datum, so "
                          "they are compared as "
                          "they are. Give it one with ⟦crs⟧, such as EPSG:32632+5773.")
                      .arg(points.name, datum, base.name()));
    const PointSet::Column &value = points.columns.front();
    const double metres = metresPerUnit(value.quantity.unit).value_or(1);
    std::vector<Sounding> all(points.size());
    forEachOfMany(all.size(), [&](std::size_t i) {
        const glm::dvec3 found = onGrid.find({points.x[i], points.y[i]});
        all[i] = {{found.x, found.y}, float(value.values[i] * metres + found.z), std::uint32_t(i)};
    });
    const GridPoint middle = centreOf(base.description());
    constexpr double marginCells = 64;
    std::erase_if(all, [&](const Sounding &one) {
        return !(std::abs(one.place.column - middle.column) < middle.column + marginCells
                 && std::abs(one.place.row - middle.row) < middle.row + marginCells)
               || std::isnan(one.height);
    });
    const auto keyOf = [](const Sounding &one) {
        return std::tuple(int(one.place.row) / tileCells, int(one.place.column) / tileCells,
                          one.row);
    };
    tbb::parallel_sort(all,
                       [&](const Sounding &a, const Sounding &b) { return keyOf(a) < keyOf(b); });
    return all;
}

Alignment alignSoundings(const SoundedGround &ground, const std::vector<Sounding> &all,
                         const Vectors *changing, const QString &name, Task &task)
{
    std::optional<OutlineCells> unstable;
    if (changing)
        unstable.emplace(*changing, ground.base.description(), ground.window, task);
    SoundingSample sample(ground, all, unstable ? &*unstable : nullptr);
    Alignment fit = fitAlignment(sample, SoundingSample::enough, task);
    if (fit.cells < leastStableCells)
        throw Error(QString("%1 points of %2 lie on stable ground of %3, and ⟦align⟧ needs %4.")
                        .arg(QString::number(fit.cells), name, ground.base.name(),
                             QString::number(leastStableCells)));
    if (!fit.whyUnshifted.isEmpty())
        task.warn(QString("the ground under the points %1 to show a horizontal shift, so %2 is "
                          "only moved up or down.")
                      .arg(fit.whyUnshifted, name));
    return fit;
}

void summarizePoints(PointDifference &result)
{
    const PointSet::Column &differences = result.points->columns.front();
    Difference &figures = result.figures;
    std::tie(figures.lowestMetres, figures.highestMetres) = differences.range;
    figures.histogram.widenToHold(std::max(-figures.lowestMetres, figures.highestMetres));
    for (const double metres : differences.values) {
        figures.meanMetres += metres;
        figures.rmsMetres += metres * metres;
        ++figures.histogram.counts[std::clamp(int(std::floor(metres / figures.histogram.binWidth))
                                                  + Histogram::binCount / 2,
                                              0, Histogram::binCount - 1)];
    }
    figures.meanMetres /= double(differences.values.size());
    figures.rmsMetres = std::sqrt(figures.rmsMetres / double(differences.values.size()));
}

} // namespace

PointDifference comparePoints(const Terrain &base, const PointSet &points, const GridWindow &window,
                              const ChangeOutlines &outlines, Task &task)
{
    task.report("Comparing", 0);
    const SoundedGround ground{base, window, {base.description(), base.description(), task}};
    const std::vector<Sounding> all = soundingsOn(base, points, outlines.aligns, task);
    PointDifference result;
    Alignment fit;
    if (outlines.aligns) {
        fit = alignSoundings(
            ground, all, (outlines.stableOutside ? outlines.stableOutside : outlines.inside).get(),
            points.name, task);
        describeAlignment(fit, ground.planner, window, result.figures);
    }
    std::optional<OutlineCells> inside;
    if (outlines.inside)
        inside.emplace(*outlines.inside, base.description(), window, task);

    task.report("Comparing", 0.5);
    std::vector<glm::vec2> heights(points.size(), glm::vec2(NAN)); // the point's and the terrain's
    forEachOfMany(all.size(), [&](std::size_t i) {
        const GridPoint place = ground.planner.moved(all[i].place, fit.shiftMetres);
        const float own =
            ground.holds(place, inside ? &*inside : nullptr) ? ground.heightAt(place) : NAN;
        const glm::dvec2 cell = ground.inWindow(place);
        heights[all[i].row] = {all[i].height - fit.biasAt(cell.x, cell.y, own), own};
    });
    PointSet compared{points.name,
                      {},
                      {},
                      {{"difference_m", {"Points minus terrain", "m"}, {}},
                       {"height_m", {"Height", "m"}, {}},
                       {"terrain_m", {"Terrain", "m"}, {}}}};
    for (std::size_t i = 0; i < heights.size(); ++i) {
        if (std::isnan(heights[i].y))
            continue;
        compared.x.push_back(points.x[i]);
        compared.y.push_back(points.y[i]);
        compared.columns[0].values.push_back(heights[i].x - heights[i].y);
        compared.columns[1].values.push_back(heights[i].x);
        compared.columns[2].values.push_back(heights[i].y);
    }
    if (compared.size() == 0)
        throw Error(QString("no point of %1 lies where %2 has heights%3. If a CRS is wrong, "
                            "correct it with ⟦crs⟧.")
                        .arg(points.name, base.name(), inside ? " inside the outlines" : ""));
    const RobustSpread spread = RobustSpread::of(compared.columns[0].values);
    std::tie(result.medianMetres, result.nmadMetres) = std::pair(spread.median, spread.nmad);
    const double most = std::max(std::abs(spread.median) + 3 * spread.nmad, 1e-3);
    compared.columns[0].quantity.coloring = {"change", std::pair(-most, most)};
    Georeference place = points.georeference();
    place.verticalDatum.clear();
    result.points = PointSet::of(std::move(compared), place);
    summarizePoints(result);
    return result;
}

} // namespace tellurion
