#pragma once

#include <QMainWindow>

namespace tellurion {

class Documents;
class NoticeBar;
class Recovery;
class TimeBar;
class ViewArea;
class Workspace;
struct Scene;

/// Wires the views, docks, menus and bars of one workspace together.
class MainWindow : public QMainWindow {
public:
    /// `workspace` must outlive it.
    explicit MainWindow(Workspace &workspace);
    ~MainWindow() override;

    Documents &documents() const { return *m_documents; }
    Recovery &recovery() const { return *m_recovery; }

protected:
    void closeEvent(QCloseEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    void addDocks();
    /// Shows or hides the docks whose reason has come or gone, or with `isAfresh` all of those.
    void followDocks(bool isAfresh);
    void addMapToggle(QMenu &menu, QToolBar &toolBar);
    void addFileMenu(QToolBar &toolBar);
    void addRecentMenu(QMenu &parent);
    void addViewMenu(QToolBar &toolBar);
    void showTitle();
    void closeWhenWritten();
    QSize activeViewPixels() const;

    Workspace &m_workspace;
    NoticeBar *m_notices;
    ViewArea *m_views;
    TimeBar *m_timeBar;
    Documents *m_documents;
    std::unique_ptr<Recovery> m_recovery;
    struct OccasionalDock {
        QDockWidget *dock;
        bool (*isWanted)(const Scene &scene);
        bool wasWanted;
    };
    std::vector<OccasionalDock> m_occasionalDocks;
    QByteArray m_firstLayout;
    bool m_mayClose = false;
};

} // namespace tellurion
