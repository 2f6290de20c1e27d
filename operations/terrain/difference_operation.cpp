#include "core/geodata/vectors.h"
#include "core/text/quantities.h"
#include "operations/measure.h"
#include "operations/operation.h"

namespace tellurion {
namespace {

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
    if (const std::optional<Shift> &shift = difference.shift) {
        const glm::dvec2 tilt = difference.tilt.value_or(glm::dvec2(NAN));
        report.insert(
            report.end(),
            {{"shift_m", QVariantList{shift->east, shift->north, shift->up}},
             {"tilt_m_per_km", 1000 * glm::length(tilt)},
             {"tilt_azimuth_deg", std::fmod(glm::degrees(std::atan2(tilt.x, tilt.y)) + 360, 360)},
             {"height_bias_m_per_km", 1000 * difference.heightBias.value_or(NAN)}});
    }
    if (!difference.datumShift.isEmpty())
        report.insert(report.end(),
                      {{"datum_shift", difference.datumShift},
                       {"datum_shift_accuracy_m", difference.datumShiftAccuracyMetres}});
    return report;
}

std::vector<Report> binsOf(const Histogram &histogram)
{
    std::vector<Report> bins;
    for (auto [bin, end] = histogram.occupiedBins(); bin < end; ++bin)
        bins.push_back({{"from_m", histogram.lowerEdge(bin)},
                        {"to_m", histogram.lowerEdge(bin + 1)},
                        {"cells", qint64(histogram.counts[bin])}});
    return bins;
}

Result resultOf(const Difference &difference, const Dataset &other, const Vectors *inside)
{
    Result result{.kind = "Difference",
                  .figures = reportOf(difference),
                  .tablesInJson = {"features"},
                  .detail = difference};
    result.figures.insert(result.figures.begin(),
                          {{"name", other.name}, {"file", other.source.argument}});
    result.tables["histogram"] = Table::of(binsOf(difference.histogram),
                                           {{"from_m", 0.0}, {"to_m", 0.0}, {"cells", qint64()}});
    if (inside) {
        const std::optional<qsizetype> label = inside->labelField();
        std::vector<Report> features;
        for (const FeatureChange &change : difference.features)
            features.push_back(
                reportOf(change, label ? inside->attribute(change.feature, *label) : QString()));
        result.tables["features"] = Table::of(features, reportOf(FeatureChange(), ""));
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

Result exampleOfDifferences()
{
    const Vectors outlines;
    Difference whole;
    whole.shift.emplace();
    whole.datumShift = "any";
    whole.features.emplace_back();
    return {.partsName = "differences", .parts = {resultOf(whole, {}, &outlines)}};
}

class DifferenceOperation : public Operation {
public:
    DifferenceOperation()
        : Operation({.name = "difference",
                     .label = "Difference",
                     .summary = "Volumes gained and lost: each other terrain minus the first, on "
                                "the first one's cells.",
                     .examples = {exampleOfDifferences()},
                     .command = "measure",
                     .selector = "against"})
    {
        ChangeOutlines &outlines = m_request.outlines;
        terrain(m_request.terrain).alsoTaking("values").label = "Before";
        datasets(
            {"against", "After", "The other terrains, from each of which the first is subtracted."},
            {"terrain", "values"}, m_others)
            .required()
            .positional()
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
        output({"features", "Features", "Write the volumes inside each polygon."}, m_features,
               {"csv"})
            .needing("inside");
        output({"histogram", "Histogram", "Write the histogram of the differences."}, m_histogram,
               {"csv"});
        gridOutput(m_output);
    }

private:
    Result run(Run &run) override
    {
        // Opened first, so that a name that cannot be written fails at once.
        const std::map<QString, TableSink *> files{
            {"features", m_features.isEmpty() ? nullptr : run.stream({}, m_features)},
            {"histogram", m_histogram.isEmpty() ? nullptr : run.stream({}, m_histogram)}};
        for (const Dataset &other : m_others)
            m_request.others.push_back(gridOf(other.data));
        Result all{.partsName = "differences"};
        for (const Difference &difference :
             measure(m_request, run.analysis(), run.grids(m_output))) {
            const Dataset &other = m_others[all.parts.size()];
            Result &part = all.parts.emplace_back(
                resultOf(difference, other, m_request.outlines.inside.get()));
            part.captions.prepend(other.name + " minus " + inputOf("terrain").name);
            for (auto [name, table] : part.tables) {
                const std::vector numbers(table.rowCount(), double(all.parts.size()));
                table.columns.insert(table.columns.begin(),
                                     {"other", Column::Type::Whole, 0, numbers});
                if (files.at(name))
                    files.at(name)->add(table);
            }
        }
        return all;
    }

    DifferenceRequest m_request;
    std::vector<Dataset> m_others;
    QString m_features;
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
