#include "core/io/tables/table_file.h"
#include "ui/panels/panel.h"
#include "ui/panels/results/result_page.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/saving.h"
#include "ui/widgets/table_view.h"

#include <QMenu>

namespace tellurion {

ResultPage::ResultPage(Workspace &workspace, const Dataset &dataset,
                       std::shared_ptr<const Results::Answer> answer)
    : m_workspace(workspace), m_id(dataset.id), m_name(dataset.name), m_answer(std::move(answer)),
      m_summary(createNote("resultSummary")), m_saving(new QMenu(this))
{
    auto *save = new QPushButton("Save");
    save->setMenu(m_saving);
    m_footer = createRow({{m_summary, 1}, save});
    setLayout(createColumn({{m_row, 1}, m_footer}, QMargins(6, 4, 6, 4), 3));
}

Plot *ResultPage::addPlot(const QString &name, const PlotData &data, int stretch)
{
    Plot *plot = named(new Plot, name + " plot", "Plot of " + name);
    plot->setData(data);
    m_row->addWidget(plot, stretch);
    offerSaving(name + " plot", "PDF (*.pdf);;PNG (*.png);;CSV (*.csv)",
                [plot](const QString &path) { plot->save(path); });
    return plot;
}

TableView *ResultPage::addTable(const QString &name, const Table &shown, const Table &saved,
                                int stretch)
{
    offerSaving(name + " table", "CSV (*.csv);;HDF5 (*.h5)",
                [&saved](const QString &path) { writeTable(path, saved); });
    if (stretch == 0)
        return nullptr;
    auto *view = new TableView("Table of " + name);
    view->setObjectName(name + " table");
    view->setTable(shown);
    m_row->addWidget(view, stretch);
    return view;
}

void ResultPage::setSummary(const QString &text)
{
    m_summary->setText(text);
}

QPushButton *ResultPage::addButton(const QString &text, const QString &name, const QString &tip,
                                   const std::function<void()> &run)
{
    QPushButton *button = createButton(text, name, tip, run);
    m_footer->insertWidget(m_footer->count() - 1, button);
    return button;
}

QAction *ResultPage::offerSaving(const QString &name, const QString &filters,
                                 const std::function<void(const QString &)> &save)
{
    QAction *action =
        m_saving->addAction(name.left(1).toUpper() + name.mid(1) + "…", this, [=, this] {
            // A newer answer must not delete this page while its dialog is open.
            setProperty("isSaving", true);
            askAndSave(this, "Save the " + name,
                       m_name + filters.section('*', 1, 1).section(')', 0, 0), filters, save);
            setProperty("isSaving", false);
        });
    action->setObjectName("save " + name);
    return action;
}

namespace {

void fillWithTables(ResultPage &page)
{
    for (const auto &[name, table] : page.result().tables)
        page.addTable(name, table, table);
}

/// The result with tables that is selected, or else the last that an open view shows.
const Dataset *datasetInDrawer(const Workspace &workspace)
{
    const Scene &scene = workspace.scene();
    const Dataset *found = nullptr;
    for (const Dataset &dataset : scene.datasets) {
        const auto answer = workspace.models().results.answer(dataset.id);
        if (!answer || !answer->result || answer->result->result.tables.empty())
            continue;
        if (dataset.id == workspace.selectedDataset())
            return &dataset;
        if (!givesGrid(*dataset.recipe) && std::ranges::any_of(scene.views, [&](const View &view) {
                return view.isOpen && view.shows(dataset.id);
            }))
            found = &dataset;
    }
    return found;
}

class ResultPanel : public QWidget {
public:
    explicit ResultPanel(Workspace &workspace) : m_workspace(workspace)
    {
        (new QVBoxLayout(this))->setContentsMargins({});
        // Queued, since a page's own button may be what has changed the scene.
        for (const auto signal :
             {&Workspace::resultsChanged, &Workspace::selectionChanged, &Workspace::sceneChanged})
            connect(&workspace, signal, this, &ResultPanel::refresh, Qt::QueuedConnection);
    }

private:
    void refresh()
    {
        const Dataset *dataset = datasetInDrawer(m_workspace);
        const auto answer = dataset ? m_workspace.models().results.answer(dataset->id) : nullptr;
        if (m_page && m_page->property("isSaving").toBool())
            return;
        parentWidget()->setWindowTitle(dataset ? dataset->name : "Result");
        if (std::exchange(m_answer, answer) == answer)
            return;
        delete std::exchange(m_page, nullptr);
        if (!answer)
            return;
        m_page = new ResultPage(m_workspace, *dataset, answer);
        auto *fill = fillWithTables;
        for (const ResultPageKind &kind : allResultPages())
            fill = kind.operations.contains(answer->question.operation) ? kind.fill : fill;
        fill(*m_page);
        layout()->addWidget(m_page);
    }

    Workspace &m_workspace;
    std::shared_ptr<const Results::Answer> m_answer;
    ResultPage *m_page = nullptr;
};

} // namespace

Panel resultPanel()
{
    return {"result",
            "Result",
            Qt::BottomDockWidgetArea,
            0,
            createPanel<ResultPanel>,
            [](const Workspace &workspace) { return datasetInDrawer(workspace) != nullptr; }};
}

} // namespace tellurion
