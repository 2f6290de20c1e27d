#include "core/terrain/quantity.h"
#include "ui/panels/results/outline_link.h"
#include "ui/widgets/plot.h"

#include <cmath>

namespace tellurion {
namespace {

bool hasCells(const Column &column)
{
    return std::ranges::any_of(column.cells, [](double cell) { return !std::isnan(cell); });
}

/// The means through time, by bin or by outline. If a row is chosen, those of its outline and bin.
PlotData plotOfMeans(const Table &table, const Quantity &quantity, const Quantity &by,
                     std::optional<std::size_t> chosen)
{
    constexpr std::size_t mostSeries = 8;
    const bool isDated = hasCells(table["utc"]);
    const bool isBinned = hasCells(table["bin_low"]);
    PlotData plot{isDated    ? "Date"
                  : isBinned ? by.label()
                             : "Feature",
                  "Mean: " + quantity.label()};
    plot.xIsTime = isDated;
    const auto cell = [&](const char *name, std::size_t row) { return table[name].cells[row]; };
    const auto text = [&](const char *name, std::size_t row) {
        return QString::fromStdString(table[name].text(row));
    };
    const auto pointOf = [&](std::size_t row) {
        return QPointF(isDated    ? cell("utc", row)
                       : isBinned ? (cell("bin_low", row) + cell("bin_high", row)) / 2
                                  : std::fmax(cell("feature", row), 1),
                       cell("mean", row));
    };
    const auto seriesOf = [&](std::size_t row) {
        const QString outline =
            text("name", row).isEmpty() ? text("feature", row) : text("name", row);
        const QString name =
            (isDated || isBinned ? outline : "")
            + (isDated && isBinned ? ' ' + text("bin_low", row) + " to " + text("bin_high", row)
                                   : "");
        return name.isEmpty() ? "Mean" : name.trimmed();
    };
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const QString name = seriesOf(row);
        const bool isNext = plot.series.isEmpty() || plot.series.back().name != name;
        if (chosen ? name != seriesOf(*chosen) : isNext && plot.series.size() == mostSeries)
            continue;
        if (isNext)
            plot.series << PlotSeries{name,
                                      {},
                                      {},
                                      isDated || isBinned ? PlotSeries::Style::Line
                                                          : PlotSeries::Style::Bars};
        plot.series.back().points << pointOf(row);
    }
    if (chosen)
        plot.series << PlotSeries{"Chosen", {pointOf(*chosen)}, {}, PlotSeries::Style::Points, {4}};
    return plot;
}

void fillWithStats(ResultPage &page)
{
    const Table &table = page.result().tables.at("rows");
    const auto &quantities = page.detail<std::pair<Quantity, Quantity>>();
    TableView *view = page.addTable("statistics", table, table);
    for (int i = 0; i < std::ssize(table.columns); ++i)
        view->setColumnHidden(i, !hasCells(table.columns[i]));
    Plot *plot = page.addPlot("means", plotOfMeans(table, quantities.first, quantities.second, {}));
    linkToOutlines(page, *view);
    QObject::connect(
        view->selectionModel(), &QItemSelectionModel::selectionChanged, view, [&, view, plot] {
            const std::optional<std::size_t> row = view->chosenRow();
            plot->setData(plotOfMeans(table, quantities.first, quantities.second, row));
            if (const double days = row ? table["utc"].cells[*row] : NAN; !std::isnan(days))
                page.workspace().pauseAt(Time::fromDays(days));
        });
    page.setSummary(quantities.first.label() + ". Means are weighted by area.");
}

} // namespace

ResultPageKind statsPage()
{
    return {{"stats"}, fillWithStats};
}

} // namespace tellurion
