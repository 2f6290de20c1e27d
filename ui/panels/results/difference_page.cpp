#include "backends/engines/analysis/difference.h"
#include "core/text/quantities.h"
#include "ui/panels/results/result_page.h"

#include <bit>
#include <numeric>

namespace tellurion {
namespace {

/// Logarithmic, since the few cells that changed much are those of interest.
PlotData histogramPlot(const Histogram &histogram)
{
    constexpr int mostBars = 80;
    PlotData plot{"Change (m)", "log₁₀(cells + 1)"};
    plot.startsAtZero = true;
    const auto [first, end] = histogram.occupiedBins();
    // A power of two, so that zero stays the edge of a bar.
    const int joined = int(std::bit_ceil(unsigned((end - first) / mostBars + 1)));
    PlotSeries bars{"Cells", {}, {}, PlotSeries::Style::Bars};
    for (int bin = first - first % joined; bin < end; bin += joined) {
        const auto counts = histogram.counts.begin() + bin;
        bars.points << QPointF(histogram.lowerEdge(bin) + joined * histogram.binWidth / 2,
                               std::log10(std::accumulate(counts, counts + joined, 1.0)));
    }
    if (first < end)
        plot.series << bars;
    return plot;
}

QString differenceSummary(const Difference &change)
{
    if (change.comparedSquareMetres <= 0)
        return "The two have no heights at the same place.";
    const bool hasError = std::isfinite(change.netErrorCubicMetres);
    QString text = QString("Net %1%2 over %3, with %4% voids. Mean %5, RMS %6.")
                       .arg(volumeText(change.gainCubicMetres - change.lossCubicMetres),
                            hasError ? " ± " + volumeText(change.netErrorCubicMetres) : "",
                            areaText(change.comparedSquareMetres),
                            QString::number(100 * change.voidFraction, 'f', 1),
                            lengthText(change.meanMetres), lengthText(change.rmsMetres));
    if (std::isfinite(change.totalCubicMetres))
        text.prepend(QString("Total %1%2, with voids filled. ")
                         .arg(volumeText(change.totalCubicMetres),
                              hasError ? " ± " + volumeText(change.totalErrorCubicMetres) : ""));
    const auto metres = [](double value) { return QString::number(value, 'f', 2); };
    if (hasError)
        text += QString(" Stable ground: median %1 m, NMAD %2 m.")
                    .arg(metres(change.stableMedianMetres), metres(change.stableNmadMetres));
    if (change.shift)
        text += QString(" Moved %1 m east, %2 m north and %3 m up.")
                    .arg(metres(change.shift->east), metres(change.shift->north),
                         metres(change.shift->up));
    return text;
}

void fillWithDifference(ResultPage &page)
{
    const std::map<QString, Table> &tables = page.result().tables;
    page.addPlot("histogram", histogramPlot(page.detail<Difference>().histogram));
    if (tables.contains("features"))
        page.addTable("features", tables.at("features"), tables.at("features"));
    page.setSummary(differenceSummary(page.detail<Difference>()));
}

} // namespace

ResultPageKind differencePage()
{
    return {{"difference"}, fillWithDifference};
}

} // namespace tellurion
