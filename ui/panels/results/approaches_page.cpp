#include "core/orbits/constants.h"
#include "operations/propagate.h"
#include "ui/panels/results/flyby.h"
#include "ui/panels/results/result_page.h"
#include "ui/widgets/table_view.h"

namespace tellurion {
namespace {

void fillWithApproaches(ResultPage &page)
{
    const auto &found = page.detail<Approaches>();
    const Table &all = page.result().tables.at("rows");
    Table shown = Tabulate(found.list)
                      .number("distance_au", 6, &Approach::distanceAu)
                      .number("H", 1,
                              [&](const Approach &one) {
                                  return found.system->body(one.body).absoluteMagnitude;
                              })
                      .table();
    shown.columns.insert(shown.columns.begin(),
                         {all["body"], all["with"], all["utc"], all["distance_km"]});
    shown.columns.insert(shown.columns.end(), {all["speed_km_s"], all["impact"]});
    shown.columns[3].decimals = 0;
    shown.columns[6].decimals = 2;
    TableView *table = page.addTable("approaches", shown, all);
    table->sortByColumn(3, Qt::AscendingOrder);
    const auto goTo = [&, table](double secondsBefore) {
        if (const std::optional<std::size_t> row = table->chosenRow())
            goToFlyby(page.workspace(), found.system, found.list[*row], secondsBefore);
    };
    for (const auto signal : {&QTableView::clicked, &QTableView::activated})
        QObject::connect(table, signal, &page, [goTo] { goTo(0); });
    page.addButton("Wind back", "windBack",
                   "Go to just before the chosen approach, to play it or to export a film of it",
                   [goTo] { goTo(leadInSeconds); });
    page.setSummary(found.list.empty()
                        ? "None."
                        : QString("%1 found. A click goes to one.").arg(found.list.size()));
}

} // namespace

ResultPageKind approachesPage()
{
    return {{"approaches"}, fillWithApproaches};
}

} // namespace tellurion
