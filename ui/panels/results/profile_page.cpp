#include "core/text/quantities.h"
#include "ui/panels/results/result_page.h"

namespace tellurion {
namespace {

void fillWithProfile(ResultPage &page)
{
    const Table &table = page.result().tables.at("profile");
    const std::vector<double> &metres = table["distance_m"].cells;
    const bool isLong = metres.back() >= 2000;
    const auto seriesOf = [&](const QString &label, const Column &column) {
        PlotSeries series{label, {}};
        for (std::size_t i = 0; i < metres.size(); ++i)
            series.points << QPointF(metres[i] / (isLong ? 1000 : 1), column.cells[i]);
        return series;
    };
    QList<PlotData> plots{
        {isLong ? "Distance from A (km)" : "Distance from A (m)",
         "Height (m)",
         {seriesOf(page.question().inputs["terrain"].front().name, table["height_m"])}}};
    const auto &companions = page.detail<std::vector<ProfileCompanion>>();
    auto column = table.columns.end() - std::ssize(companions);
    for (const ProfileCompanion &companion : companions) {
        const PlotSeries series = seriesOf(companion.name, *column++);
        if (companion.quantity)
            plots << PlotData{plots.front().xLabel, *companion.quantity, {series}};
        else
            plots.front().series << series;
    }
    page.addTable("profile", table, table, 0);
    for (const PlotData &plot : std::as_const(plots))
        page.addPlot(plot.yLabel == "Height (m)" ? "profile" : plot.yLabel, plot);
    double lowest = NAN;
    double highest = NAN;
    for (const double height : table["height_m"].cells)
        std::tie(lowest, highest) =
            std::pair(std::fmin(lowest, height), std::fmax(highest, height));
    page.setSummary(lengthText(metres.back())
                    + (std::isnan(lowest) ? " long, over missing data."
                                          : QString(" long. Heights from %1 to %2.")
                                                .arg(lengthText(lowest), lengthText(highest))));
}

} // namespace

ResultPageKind profilePage()
{
    return {{"profile"}, fillWithProfile};
}

} // namespace tellurion
