#include "backends/engines/analysis/difference.h"
#include "backends/engines/points/point_difference.h"
#include "core/text/quantities.h"
#include "ui/panels/results/outline_link.h"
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

QString shiftSummary(const Difference &change)
{
    return change.shift
               ? QString::asprintf(" Moved %.2f m east, %.2f m north and %.2f m up.",
                                   change.shift->east, change.shift->north, change.shift->up)
               : QString();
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
    return text + shiftSummary(change);
}

void fillWithPoints(ResultPage &page, const PointDifference &found)
{
    PlotData bars = histogramPlot(found.figures.histogram);
    std::tie(bars.xLabel, bars.yLabel) = std::pair("Points minus terrain (m)", "log₁₀(points + 1)");
    page.addPlot("histogram", bars);
    const std::vector<PointSet::Column> &columns = found.points->columns;
    PlotSeries dots{"Points", {}, {}, PlotSeries::Style::Points};
    for (std::size_t i = 0; i < found.points->size(); i += found.points->size() / 5000 + 1)
        dots.points << QPointF(columns[2].values[i], columns[0].values[i]);
    page.addPlot("differences", {"Height of the terrain (m)", "Points minus terrain (m)", {dots}});
    QString text = QString("%L1 points. Mean %2, median %3, NMAD %4, RMS %5.")
                       .arg(found.points->size())
                       .arg(lengthText(found.figures.meanMetres), lengthText(found.medianMetres),
                            lengthText(found.nmadMetres), lengthText(found.figures.rmsMetres));
    page.setSummary(text + shiftSummary(found.figures));
}

void fillWithDifference(ResultPage &page)
{
    if (const auto *points = std::any_cast<PointDifference>(&page.result().detail))
        return fillWithPoints(page, *points);
    const std::map<QString, Table> &tables = page.result().tables;
    page.addPlot("histogram", histogramPlot(page.detail<Difference>().histogram));
    if (tables.contains("features"))
        linkToOutlines(page,
                       *page.addTable("features", tables.at("features"), tables.at("features")));
    const QMap<QString, QVariant> figures(
        std::map(page.result().figures.begin(), page.result().figures.end()));
    const QString balance = QString("Mass balance %1 ± %2 m w.e./yr. ")
                                .arg(figures["mass_m_we_per_year"].toDouble(), 0, 'f', 2)
                                .arg(figures["mass_error_m_we_per_year"].toDouble(), 0, 'f', 2);
    page.setSummary((figures.contains("mass_m_we_per_year") ? balance : "")
                    + differenceSummary(page.detail<Difference>()));
}

} // namespace

ResultPageKind differencePage()
{
    return {{"difference"}, fillWithDifference};
}

} // namespace tellurion
