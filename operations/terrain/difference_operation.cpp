#include "backends/engines/points/point_difference.h"
#include "core/geodata/vectors.h"
#include "core/io/vectors/vector_files.h"
#include "core/text/quantities.h"
#include "operations/measure.h"
#include "operations/operation.h"
#include "operations/outline_table.h"

namespace tellurion {
namespace {

/// From a volume to a rate and a mass balance.
struct Balance {
    std::optional<double> years;
    double density = 850; ///< kg/m³ (Huss, 2013)
    double densityError = 60;

    /// Puts them before a report's figure at `place`, if there are years.
    Report into(Report report, int place, double cubicMetres, double errorCubicMetres,
                double squareMetres) const
    {
        const double rate = cubicMetres / squareMetres / years.value_or(1);
        const double error = errorCubicMetres / squareMetres / years.value_or(1);
        if (years)
            report.insert(report.begin() + place,
                          {{"rate_m_per_year", rate},
                           {"rate_error_m_per_year", error},
                           {"mass_m_we_per_year", rate * density / 1000},
                           {"mass_error_m_we_per_year",
                            std::hypot(error * density, rate * densityError) / 1000}});
        return report;
    }
};

Report reportOf(const FeatureChange &change, const QString &name)
{
    const auto ifCompared = [&](double value) {
        return change.comparedSquareMetres > 0 ? value : NAN;
    };
    const double compared =
        change.comparedSquareMetres > 0 ? change.comparedSquareMetres / change.areaSquareMetres : 0;
    return {{"feature", qint64(change.feature + 1)},
            {"name", name},
            {"total_m3", change.totalCubicMetres},
            {"total_error_m3", change.totalErrorCubicMetres},
            {"area_m2", change.areaSquareMetres},
            {"gain_m3", ifCompared(change.gainCubicMetres)},
            {"loss_m3", ifCompared(change.lossCubicMetres)},
            {"net_m3", ifCompared(change.gainCubicMetres - change.lossCubicMetres)},
            {"net_error_m3", change.netErrorCubicMetres},
            {"compared_area_m2", change.comparedSquareMetres},
            {"void_fraction", std::max(0.0, std::round(1e9 * (1 - compared)) / 1e9)},
            {"mean_m", ifCompared(change.meanMetres)}};
}

void addAlignment(Report &report, const Difference &difference)
{
    if (const std::optional<Shift> &shift = difference.shift) {
        const glm::dvec2 tilt = difference.tilt.value_or(glm::dvec2(NAN));
        report.insert(
            report.end(),
            {{"shift_m", QVariantList{shift->east, shift->north, shift->up}},
             {"tilt_m_per_km", 1000 * glm::length(tilt)},
             {"tilt_azimuth_deg", std::fmod(glm::degrees(std::atan2(tilt.x, tilt.y)) + 360, 360)},
             {"height_bias_m_per_km", 1000 * difference.heightBias.value_or(NAN)}});
    }
}

Report reportOf(const Difference &difference)
{
    const auto ifCompared = [&](double value) {
        return difference.comparedSquareMetres > 0 ? value : NAN;
    };
    Report report{{"gain_m3", difference.gainCubicMetres},
                  {"loss_m3", difference.lossCubicMetres},
                  {"net_m3", difference.gainCubicMetres - difference.lossCubicMetres},
                  {"compared_area_m2", difference.comparedSquareMetres},
                  {"mean_m", ifCompared(difference.meanMetres)},
                  {"rms_m", ifCompared(difference.rmsMetres)},
                  {"min_m", ifCompared(difference.lowestMetres)},
                  {"max_m", ifCompared(difference.highestMetres)},
                  {"net_error_m3", difference.netErrorCubicMetres},
                  {"void_fraction", difference.voidFraction},
                  {"stable_area_m2", difference.stableSquareMetres},
                  {"stable_median_m", difference.stableMedianMetres},
                  {"stable_nmad_m", difference.stableNmadMetres},
                  {"correlation_range_m", difference.correlationMetres}};
    if (!difference.features.empty())
        report.insert(report.begin(), {{"total_m3", difference.totalCubicMetres},
                                       {"total_error_m3", difference.totalErrorCubicMetres},
                                       {"total_area_m2", difference.totalSquareMetres}});
    addAlignment(report, difference);
    if (!difference.datumShift.isEmpty())
        report.insert(report.end(),
                      {{"datum_shift", difference.datumShift},
                       {"datum_shift_accuracy_m", difference.datumShiftAccuracyMetres}});
    return report;
}

Table binsOf(const Histogram &histogram)
{
    std::vector<Report> bins;
    for (auto [bin, end] = histogram.occupiedBins(); bin < end; ++bin)
        bins.push_back({{"from_m", histogram.lowerEdge(bin)},
                        {"to_m", histogram.lowerEdge(bin + 1)},
                        {"cells", qint64(histogram.counts[bin])}});
    return Table::of(bins, {{"from_m", 0.0}, {"to_m", 0.0}, {"cells", qint64()}});
}

Result resultOf(const Difference &difference, const Dataset &other, const Vectors *inside,
                const Balance &balance)
{
    Result result{.kind = "Difference",
                  .figures =
                      balance.into(reportOf(difference), 3, difference.totalCubicMetres,
                                   difference.totalErrorCubicMetres, difference.totalSquareMetres),
                  .tablesInJson = {"features"},
                  .detail = difference};
    result.figures.insert(result.figures.begin(),
                          {{"name", other.name}, {"file", other.source.argument}});
    result.tables["histogram"] = binsOf(difference.histogram);
    if (inside) {
        const std::optional<qsizetype> label = inside->labelField();
        std::vector<Report> features;
        const auto rowOf = [&](const FeatureChange &change, const QString &name) {
            return balance.into(reportOf(change, name), 5, change.totalCubicMetres,
                                change.totalErrorCubicMetres, change.areaSquareMetres);
        };
        for (const FeatureChange &change : difference.features)
            features.push_back(
                rowOf(change, label ? inside->attribute(change.feature, *label) : QString()));
        result.outlines =
            withFigures(*inside, result.tables["features"] = Table::of(features, rowOf({}, "")));
    }
    if (std::isfinite(difference.totalCubicMetres))
        result.captions << "Total " + volumeText(difference.totalCubicMetres)
                               + (std::isfinite(difference.totalErrorCubicMetres)
                                      ? " ± " + volumeText(difference.totalErrorCubicMetres)
                                            + " (1σ)"
                                      : "");
    result.captions << QString("Gained %1, lost %2")
                           .arg(volumeText(difference.gainCubicMetres),
                                volumeText(difference.lossCubicMetres));
    return result;
}

Result resultOf(const PointDifference &difference, const Dataset &other)
{
    const Difference &figures = difference.figures;
    Result result{.kind = "PointDifference",
                  .figures = {{"name", other.name},
                              {"file", other.source.argument},
                              {"count", qint64(difference.points->size())},
                              {"mean_m", figures.meanMetres},
                              {"median_m", difference.medianMetres},
                              {"nmad_m", difference.nmadMetres},
                              {"rms_m", figures.rmsMetres},
                              {"min_m", figures.lowestMetres},
                              {"max_m", figures.highestMetres}},
                  .tables = {{"histogram", binsOf(figures.histogram)}},
                  .captions = {QString("%L1 points: median %2, NMAD %3")
                                   .arg(difference.points->size())
                                   .arg(lengthText(difference.medianMetres),
                                        lengthText(difference.nmadMetres))},
                  .detail = difference,
                  .layer = Dataset{0, other.name, difference.points}};
    addAlignment(result.figures, figures);
    return result;
}

Table tableOfPoints(const PointSet &points)
{
    Table table{
        {{"x", Column::Type::Number, -15, points.x}, {"y", Column::Type::Number, -15, points.y}}};
    for (const PointSet::Column &column : points.columns)
        table.columns.push_back(
            {column.name, Column::Type::Single, -7, {column.values.begin(), column.values.end()}});
    return table;
}

Result exampleOfPoints()
{
    Result part = resultOf(
        PointDifference{{.histogram = {}, .shift = Shift()}, 0, 0, std::make_shared<PointSet>()},
        {});
    part.tables["points"] = {};
    return {.partsName = "differences", .parts = {part}};
}

Result exampleOfDifferences()
{
    const Vectors outlines;
    Difference whole;
    whole.shift.emplace();
    whole.datumShift = "any";
    whole.features.emplace_back();
    return {.partsName = "differences", .parts = {resultOf(whole, {}, &outlines, {1})}};
}

class DifferenceOperation : public Operation {
public:
    DifferenceOperation()
        : Operation({.name = "difference",
                     .label = "Difference",
                     .summary = "Volumes gained and lost: each other terrain minus the first, on "
                                "the first one's cells. Or points minus the first.",
                     .examples = {exampleOfDifferences(), exampleOfPoints()},
                     .selector = "against"})
    {
        ChangeOutlines &outlines = m_request.outlines;
        terrain(m_request.terrain).alsoTaking("values").label = "Before";
        datasets({"against", "After",
                  "The other terrains, or points, from each of which the first is subtracted."},
                 {"terrain", "values", "points"}, m_others)
            .required()
            .operand()
            .shownAs("OTHER...");
        vectors(
            {"inside", "Inside", "Sum volumes over the cells whose centres these polygons hold."},
            outlines.inside);
        vectors({"stable_outside", "Stable outside",
                 "The ground outside these polygons has not changed. By default, those that are "
                 "summed inside."},
                outlines.stableOutside);
        toggle({"align", "Align",
                "First remove the shift, tilt and bias with height that stable ground shows."},
               outlines.aligns);
        region(m_request.region);
        number({"min_change", "Least change", "Leave smaller differences out of the volumes."},
               m_request.leastChangeMetres, "m", {0, 1e8});
        number({"years", "Years", "Between the two surveys, for rates and a mass balance."},
               m_balance.years, "", {1e-6, 1e6})
            .shownAs("Y")
            .needing("inside");
        number({"density", "Density", "Of what was gained or lost."}, m_balance.density, "kg/m³",
               {1, 25000})
            .shownAs("DENSITY")
            .needing("years");
        number({"density_error", "Its error", "The density's 1σ."}, m_balance.densityError, "kg/m³",
               {0, 25000})
            .shownAs("ERROR")
            .needing("years");
        output(
            {"features", "Features",
             "Write the volumes inside each polygon, to .csv or with their outlines to .geojson."},
            m_features, {"csv", "geojson"})
            .needing("inside");
        output({"points", "Points", "Write each point's difference, to .csv or .h5."}, m_points,
               {"csv", "h5"});
        output({"histogram", "Histogram", "Write the histogram of the differences."}, m_histogram,
               {"csv"});
        gridOutput(m_output);
    }

private:
    Result run(Run &run) override
    {
        const auto withPoints = std::ranges::count(m_others, "points", &Dataset::kind);
        if (withPoints > 0
            && (withPoints < std::ssize(m_others) || m_balance.years
                || m_request.leastChangeMetres > 0 || !(m_features + m_output).isEmpty()))
            throw UsageError(
                "points have no volumes and no grid, so they are compared without other terrains, "
                "⟦years⟧, "
                "⟦min_change⟧, ⟦features⟧ or ⟦output⟧. ⟦points⟧ writes their differences.");
        if (withPoints == 0 && !m_points.isEmpty())
            throw UsageError("⟦points⟧ needs points to compare with.");
        if (isGeoJsonName(m_features) && m_others.size() > 1)
            throw UsageError(
                "GeoJSON has one row for each outline, so it takes one other terrain.");
        // Opened first, so that a name that cannot be written fails at once.
        std::map<QString, TableSink *> files;
        for (const auto &[name, path] :
             {std::pair("features", m_features), {"histogram", m_histogram}, {"points", m_points}})
            files[name] = path.isEmpty() || isGeoJsonName(path) ? nullptr : run.stream({}, path);

        Result all{.partsName = "differences",
                   .parts = withPoints > 0 ? againstPoints(run) : againstGrids(run)};
        for (Result &part : all.parts) {
            part.captions.prepend("⟦against⟧ minus ⟦terrain⟧");
            for (const auto &[name, own] : part.tables) {
                if (!files.at(name))
                    continue;
                Table table = own;
                const std::vector numbers(table.rowCount(), double(&part - all.parts.data() + 1));
                table.columns.insert(table.columns.begin(),
                                     {"other", Column::Type::Whole, 0, numbers});
                files.at(name)->add(table);
            }
        }
        if (isGeoJsonName(m_features))
            writeGeoJson(m_features, *all.parts.front().outlines,
                         m_request.outlines.inside->fields.size());
        return all;
    }

    std::vector<Result> againstGrids(Run &run)
    {
        for (const Dataset &other : m_others)
            m_request.others.push_back(gridOf(other.data));
        std::vector<Result> parts;
        for (const Difference &difference : measure(m_request, run.analysis(), run.grids(m_output)))
            parts.push_back(resultOf(difference, m_others[parts.size()],
                                     m_request.outlines.inside.get(), m_balance));
        return parts;
    }

    std::vector<Result> againstPoints(Run &run) const
    {
        const Terrain &terrain = *m_request.terrain;
        std::vector<Result> parts;
        for (const Dataset &other : m_others) {
            const PointDifference found = comparePoints(
                terrain, *other.as<PointSet>(), windowOf(terrain.description(), m_request.region),
                m_request.outlines, run.task);
            parts.push_back(resultOf(found, other));
            if (run.environment.keepsStreams || !m_points.isEmpty())
                parts.back().tables["points"] = tableOfPoints(*found.points);
        }
        return parts;
    }

    DifferenceRequest m_request;
    std::vector<Dataset> m_others;
    Balance m_balance;
    QString m_features;
    QString m_points;
    QString m_histogram;
    QString m_output;
};

} // namespace

std::vector<Difference> measure(const DifferenceRequest &request, const Analysis &analysis,
                                GridSink *sink)
{
    GridPlan plan = planOfRegion(request.terrain->description(), request.region, {});
    for (std::size_t number = 1; number <= request.others.size(); ++number)
        plan.layers.push_back(
            {request.others.size() == 1 ? "difference" : QString("difference_%1").arg(number), "m",
             "Change"});
    std::vector<Difference> found = compareTerrains(
        analysis, *request.terrain, request.others, plan.computed, request.leastChangeMetres,
        blocksFor(sink, analysis, plan), request.outlines);
    for (std::size_t i = 0; sink && i < found.size(); ++i) {
        // A few spikes, as along the edge of a survey, must not bleach the rest.
        const double most = found[i].lowestMetres == 0 && found[i].highestMetres == 0
                                ? 1
                                : std::max(found[i].histogram.magnitudeHolding(0.995),
                                           2 * request.leastChangeMetres);
        sink->layers[i].coloring = {"change", Interval(-most, most), {}, request.leastChangeMetres};
    }
    return found;
}

OperationMaker differenceOperation()
{
    return makeOperation<DifferenceOperation>;
}

} // namespace tellurion
