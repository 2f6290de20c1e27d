#pragma once

#include "ui/workspace/workspace.h"

#include <QDialog>

class QLineEdit;
class QListWidget;
class QMainWindow;

namespace tellurion {

/// Finds actions, operations, settings, layers, viewpoints, bodies and sites by their words, and
/// goes to the one that is chosen.
class Search : public QDialog {
public:
    Search(Workspace &workspace, QMainWindow &window);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    struct Entry {
        QString text;
        QString kind;
        std::function<void()> run;
        QString otherWords = {};
    };

    void addActionsOf(const QWidget &menu, const QString &title);
    void addSettings();
    void addScene();
    void list(const QString &query);
    void listBodies(const QString &query, int row);
    void insertRow(int row, const Entry &entry);
    void choose();

    Workspace &m_workspace;
    QLineEdit *m_query;
    QListWidget *m_list;
    std::vector<Entry> m_entries;
    std::vector<std::function<void()>> m_listed;
};

} // namespace tellurion
