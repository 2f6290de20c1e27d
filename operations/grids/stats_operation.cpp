#include "backends/device.h"
#include "backends/engines/calculation/calculation.h"
#include "core/base/task.h"
#include "core/io/vectors/vector_files.h"
#include "core/measure/zonal_statistics.h"
#include "operations/operation.h"
#include "operations/outline_table.h"

#include <set>

namespace tellurion {
namespace {

struct StatsRow : ZoneStatistics {
    std::optional<Time> date;
};

/// Bilinear, as a point is read everywhere, with the area of its cell.
ZoneStatistics valueAtPlace(GridSource &source, MapPoint point)
{
    const GridDescription &grid = source.description();
    const GridPoint place = placeInside(grid, point);
    const GridWindow cell{std::clamp<std::int64_t>(std::llround(place.column), 0, grid.columns - 1),
                          std::clamp<std::int64_t>(std::llround(place.row), 0, grid.rows - 1), 1,
                          1};
    const GridWindow window = widened(grid, cell, 1, 1);
    const std::optional<double> value =
        Terrain::inMemory({{}, window.columns, window.rows, {}, {}}, readHeights(source, window))
            ->heightAtGrid({place.column - double(window.column), place.row - double(window.row)});
    const double area = GroundScale(grid).cellAreaAt(place);
    return value ? ZoneStatistics{0, 0, 1, area, *value, *value, *value, 0, *value, *value * area}
                 : ZoneStatistics();
}

class StatsOperation : public Operation {
public:
    StatsOperation()
        : Operation({.name = "stats",
                     .label = "Statistics",
                     .summary = "Statistics of a grid: by outline, by bins of another grid, "
                                "through time, or at a point.",
                     .examples = {{"Table"}}})
    {
        series({"terrain", "Grid", "Heights or values."}, m_grid).required().operand();
        vectors({"inside", "Inside",
                 "A row for each of these polygons, over the cells whose centres it holds."},
                m_inside);
        series({"by", "By", "A row for each bin of this grid."}, m_by).needing("bins");
        number({"bins", "Bins", "The width of those bins, which start at its multiples."},
               m_binWidth, "", {1e-30, 1e30})
            .shownAs("WIDTH");
        point({"at", "Place", "Only the value at this place."}, m_place);
        output({"output", "Output",
                "Write the table to .csv or .h5, or the outlines with their figures to .geojson."},
               m_output, {"csv", "h5", "geojson"});
    }

private:
    bool isSmall(const Call &) const override { return true; }

    Result run(Run &run) override
    {
        const GridSeries &values = m_grid.front();
        if (m_place && (m_inside || m_binWidth))
            throw UsageError("⟦at⟧ takes one place, so it goes with neither ⟦inside⟧ nor ⟦bins⟧.");
        if (m_binWidth && m_by.empty())
            m_by = m_grid;
        const std::vector<Time> &dates =
            values.dates.empty() && m_binWidth ? m_by.front().dates : values.dates;
        const bool isByOutlineAlone = m_inside && !m_binWidth && dates.empty();
        if (isGeoJsonName(m_output) && !isByOutlineAlone)
            throw UsageError("GeoJSON has one row for each outline, so it needs ⟦inside⟧, with no "
                             "⟦bins⟧ and one ⟦step⟧.");
        TableSink *file =
            m_output.isEmpty() || isGeoJsonName(m_output) ? nullptr : run.stream({}, m_output);

        Result result{.kind = "Table", .tablesInJson = {"rows"}, .mainTable = "rows"};
        const Table &table = result.tables["rows"] = tableOf(rowsAt(dates, run));
        values.open(0, 0)->warnOfSamples(run.task);
        result.detail = std::pair(values.quantity, m_binWidth ? m_by.front().quantity : Quantity());
        if (isByOutlineAlone)
            result.outlines = withFigures(*m_inside, table);
        if (isGeoJsonName(m_output))
            writeGeoJson(m_output, *result.outlines, m_inside->fields.size());
        if (file)
            file->add(table);
        return result;
    }

    std::vector<StatsRow> rowsAt(const std::vector<Time> &dates, Run &run) const
    {
        const GridSeries &values = m_grid.front();
        std::optional<OutlineCells> inside;
        if (m_inside
            && inside.emplace(*m_inside, values.grid, wholeGrid(values.grid), run.task)
                       .cutFeatures()
                   > 0)
            run.task.warn(
                QString("%1 of the outlines of %2 go beyond the grid, and count only in part.")
                    .arg(QString::number(inside->cutFeatures()), m_inside->name));
        std::optional<Calculation> by;
        Calculation::Scratch scratch;
        if (m_binWidth) {
            requireSameDates(values, m_by.front());
            GridSeries cells = values;
            cells.grid.georeference.verticalDatum.clear();
            by.emplace(Formula("b", {"a", "b"}), std::vector{cells, m_by.front()}, 0, run.task);
        }

        std::vector<StatsRow> rows;
        for (int step = 0; step < std::max(int(dates.size()), 1); ++step) {
            run.task.throwIfCancelled();
            const std::shared_ptr<GridSource> source =
                values.open(values.dates.empty() ? 0 : step, 0);
            const BlockReader binned = [&](const GridWindow &block) {
                return run.analysis().queue.read<float>(
                    by->compute(run.analysis(), block, step, scratch), cellsOf(block));
            };
            std::vector<ZoneStatistics> zones =
                m_place ? std::vector{valueAtPlace(*source, *m_place)}
                        : zonalStatistics(
                            values.grid,
                            [&](const GridWindow &block) { return readHeights(*source, block); },
                            {inside ? &*inside : nullptr, by ? binned : BlockReader(),
                             m_binWidth.value_or(1)},
                            run.task);
            for (const ZoneStatistics &zone : m_binWidth ? zones : withEmptyZones(zones))
                rows.push_back({zone, dates.empty() ? std::nullopt : std::optional(dates[step])});
        }
        std::ranges::stable_sort(
            rows, {}, [](const StatsRow &row) { return std::pair(row.feature, row.bin); });
        return rows;
    }

    std::vector<ZoneStatistics> withEmptyZones(std::vector<ZoneStatistics> zones) const
    {
        std::set<std::uint32_t> empty;
        for (const Vectors::Part &part :
             m_inside ? m_inside->parts : std::vector{Vectors::Part{Vectors::Kind::Shell}}) {
            if (part.isRing())
                empty.insert(part.feature);
        }
        for (const ZoneStatistics &zone : zones)
            empty.erase(zone.feature);
        for (const std::uint32_t feature : empty)
            zones.push_back({feature});
        return zones;
    }

    Table tableOf(const std::vector<StatsRow> &rows) const
    {
        const std::optional<qsizetype> label = m_inside ? m_inside->labelField() : std::nullopt;
        const double width = m_binWidth.value_or(NAN);
        return Tabulate(rows)
            .whole("feature",
                   [&](const StatsRow &row) { return m_inside ? row.feature + 1.0 : NAN; })
            .text(
                "name", [&](const StatsRow &row) { return label ? double(row.feature) : NAN; },
                [inside = m_inside, label](std::size_t feature) {
                    return inside->attribute(feature, *label).toStdString();
                })
            .utc("utc", &StatsRow::date)
            .number("bin_low", -10, [&](const StatsRow &row) { return double(row.bin) * width; })
            .number("bin_high", -10,
                    [&](const StatsRow &row) { return double(row.bin + 1) * width; })
            .whole("cells", &StatsRow::cells)
            .number("area_m2", -10, &StatsRow::areaSquareMetres)
            .number("min", -8, &StatsRow::lowest)
            .number("max", -8, &StatsRow::highest)
            .number("mean", -8, &StatsRow::mean)
            .number("std", -8, &StatsRow::deviation)
            .number("median", -8, &StatsRow::median)
            .number("integral", -10, &StatsRow::integral)
            .table();
    }

    std::vector<GridSeries> m_grid;
    std::shared_ptr<const Vectors> m_inside;
    std::vector<GridSeries> m_by;
    std::optional<double> m_binWidth;
    std::optional<MapPoint> m_place;
    QString m_output;
};

} // namespace

OperationMaker statsOperation()
{
    return makeOperation<StatsOperation>;
}

} // namespace tellurion
