#pragma once

#include <QMainWindow>

class QMenu;

namespace tellurion {

class Workspace;

/// Gives a window a dock for each panel, and shows those that have a reason to be there.
class Docks : public QObject {
public:
    Docks(QMainWindow &window, Workspace &workspace);

    QDockWidget *add(const QString &id, const QString &title, Qt::DockWidgetArea area,
                     QWidget *widget, std::function<bool()> isWanted);
    /// Brings one to the front.
    void show(const QString &id) const;
    /// After the last add().
    void settle();
    /// A dock that is hidden or behind a tab comes to the front, and one in front goes.
    void addTogglesTo(QMenu &menu) const;

    QByteArray layout() const;
    /// Keeps the present one if `layout` is of other docks.
    void restore(const QByteArray &layout);
    void reset() { restore(m_firstLayout); }

protected:
    /// Names the tab bars that the window makes for itself.
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    struct Entry {
        QDockWidget *dock;
        QString title;
        std::function<bool()> isWanted;
        bool wasWanted = false;
    };

    /// Shows or hides those whose reason has come or gone, or with `isAfresh` all of those.
    void follow(bool isAfresh);

    QMainWindow &m_window;
    std::vector<Entry> m_entries;
    QByteArray m_firstLayout;
};

} // namespace tellurion
