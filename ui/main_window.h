#pragma once

#include <QMainWindow>

namespace tellurion {

class Docks;
class Documents;
class NoticeBar;
class Recovery;
class TimeBar;
class ViewArea;
class Workspace;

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
    void showTitle();
    void closeWhenWritten();

    Workspace &m_workspace;
    NoticeBar *m_notices;
    ViewArea *m_views;
    TimeBar *m_timeBar;
    Documents *m_documents;
    std::unique_ptr<Recovery> m_recovery;
    Docks *m_docks;
    bool m_mayClose = false;
};

} // namespace tellurion
