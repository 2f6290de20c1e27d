#pragma once

#include "tests/support/test.h"
#include "ui/main_window.h"
#include "ui/workspace/workspace.h"

#include <QDialog>

namespace tellurion::test {

/// The real window, shown at 1366×768, and the ways in which a user drives it.
class WindowDriver {
public:
    explicit WindowDriver(const QString &device = "auto", DeviceOpener open = openDevice);
    ~WindowDriver();

    Workspace &workspace() { return m_workspace; }
    MainWindow &window() { return *m_window; }

    /// Drops files, or "sample:NAME", on the window, and waits until they are drawn.
    void open(const QStringList &arguments);
    /// Waits until no job runs and every visible view has drawn all that it was asked for.
    bool settle(int timeoutMilliseconds = 120'000);
    /// The widget of a view, for QTest's mouse functions.
    QWidget *view(int index);
    /// Brings a dock to the front, and returns its contents.
    QWidget *panel(const QString &id);
    /// Triggers an action by its object name.
    void trigger(const QString &action);
    /// These act on the controls of a name, and wait for what follows.
    void click(const QString &button);
    void choose(const QString &list, const QString &text);
    /// Opens the inspector's page that has this setting or parameter, and types into its row.
    void type(const QString &key, const QString &text);
    /// Clicks a row of Layers.
    void select(const QString &layer);
    /// Triggers an action that asks for a file. Returns what it wrote.
    QByteArray saveBy(const QString &action, const QString &path);
    /// The control of a setting or parameter, brought into sight.
    QWidget *reveal(const QString &key);
    const Dataset &dataset(const QString &name) const;
    /// The answer to a recipe, which must have one.
    const Computed &result(const QString &name) const;
    /// Calls `answer` with the modal dialog that `opening` opens, now or soon.
    static void answerDialog(const std::function<void(QDialog &)> &answer,
                             const std::function<void()> &opening);
    /// Types `path` into the file dialog that `opening` opens, and accepts it.
    static void answerFileDialog(const QString &path, const std::function<void()> &opening);
    /// Exports the active view through File > Export. A path ending in .mp4 or holding %d makes a
    /// film of `frames` frames over `days` from the scene's date.
    void exportView(const QString &path, QSize size, int frames = 1, double days = 0);
    /// The texts that the bar of notices shows now.
    QString shownNotices() const;
    /// The failures that the window has shown.
    const QStringList &failures() const { return m_failures; }

    template<typename Widget>
    Widget *find(const QString &objectName)
    {
        auto *widget = m_window->findChild<Widget *>(objectName);
        if (!widget)
            qFatal("the window has no %s", qPrintable(objectName));
        return widget;
    }

private:
    Workspace m_workspace;
    std::unique_ptr<MainWindow> m_window;
    QStringList m_failures;
};

} // namespace tellurion::test
