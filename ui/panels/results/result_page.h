#pragma once

#include "ui/widgets/plot.h"
#include "ui/workspace/workspace.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

class QMenu;

namespace tellurion {

class TableView;

/// Shows one answer in the drawer: its tables and plots side by side, over a line of text and
/// buttons. It is made anew for each answer.
class ResultPage : public QWidget {
public:
    ResultPage(Workspace &workspace, const Dataset &dataset,
               std::shared_ptr<const Results::Answer> answer);

    Workspace &workspace() const { return m_workspace; }
    int datasetId() const { return m_id; }
    const Result &result() const { return m_answer->result->result; }
    const Results::Question &question() const { return m_answer->question; }
    template<typename Detail>
    const Detail &detail() const
    {
        return std::any_cast<const Detail &>(result().detail);
    }

    /// Each gets an entry in the menu that saves.
    Plot *addPlot(const QString &name, const PlotData &data, int stretch = 2);
    TableView *addTable(const QString &name, const Table &shown, const Table &saved,
                        int stretch = 3);
    void setSummary(const QString &text);
    QPushButton *addButton(const QString &text, const QString &name, const QString &tip,
                           const std::function<void()> &run);
    QAction *offerSaving(const QString &name, const QString &filters,
                         const std::function<void(const QString &path)> &save);
    QMenu &saveMenu() const { return *m_saving; }

private:
    Workspace &m_workspace;
    int m_id;
    QString m_name;
    std::shared_ptr<const Results::Answer> m_answer;
    QBoxLayout *m_row = new QHBoxLayout;
    QBoxLayout *m_footer;
    QLabel *m_summary;
    QMenu *m_saving;
};

/// ui/panels/results/some_page.cpp defines `ResultPageKind somePage()`. A result of any other
/// operation shows its tables.
struct ResultPageKind {
    QStringList operations;
    void (*fill)(ResultPage &page);
};

std::vector<ResultPageKind> allResultPages();

} // namespace tellurion
