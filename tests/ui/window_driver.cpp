#include "tests/ui/window_driver.h"

#include "ui/views/scene_view.h"
#include "ui/window/export_dialog.h"
#include "ui/workspace/jobs.h"

#include <QApplication>
#include <QDockWidget>
#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QSpinBox>

namespace tellurion::test {

WindowDriver::WindowDriver(const QString &device, DeviceOpener open)
    : m_workspace(device, SharedDevice::TransferChoice::Auto, "auto", open)
{
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QObject::connect(&m_workspace, &Workspace::noticed, &m_workspace, [this](const Notice &notice) {
        if (notice.kind == Notice::Kind::Failure)
            m_failures << notice.text;
    });
    m_window = std::make_unique<MainWindow>(m_workspace);
    m_window->resize(1366, 768);
    m_window->show();
    QVERIFY(QTest::qWaitForWindowExposed(m_window.get()));
}

WindowDriver::~WindowDriver()
{
    m_window.reset();
    m_workspace.disconnect();
}

void WindowDriver::open(const QStringList &arguments)
{
    QList<QUrl> urls;
    for (const QString &argument : arguments)
        urls << (argument.startsWith("sample:") ? QUrl(argument) : QUrl::fromLocalFile(argument));
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(m_window.get(), &enter);
    QDropEvent drop({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(m_window.get(), &drop);
    QVERIFY(settle());
}

bool WindowDriver::settle(int timeoutMilliseconds)
{
    const auto isIdle = [this] {
        for (int index = 0; index < ViewCount; ++index) {
            const auto *shown = static_cast<SceneView *>(view(index));
            if ((shown->isVisible() && shown->isPending())
                || m_workspace.scene().views.at(index).flight)
                return false;
        }
        // On a fast device the views are done well before the docks that follow them.
        for (const QTimer *refresh : m_window->findChildren<QTimer *>("panelRefresh")) {
            if (refresh->isActive())
                return false;
        }
        return !m_workspace.isBusy();
    };
    // A worker that has just ended may have a call waiting in the event queue.
    int idleTurns = 0;
    return QTest::qWaitFor([&] { return (idleTurns = isIdle() ? idleTurns + 1 : 0) > 3; },
                           timeoutMilliseconds);
}

QWidget *WindowDriver::view(int index)
{
    return find<SceneView>(viewName(index) + "View");
}

QWidget *WindowDriver::panel(const QString &id)
{
    auto *dock = find<QDockWidget>(id);
    dock->show();
    dock->raise();
    QApplication::processEvents();
    return dock->widget();
}

void WindowDriver::trigger(const QString &action)
{
    find<QAction>(action)->trigger();
}

void WindowDriver::answerDialog(const std::function<void(QDialog &)> &answer,
                                const std::function<void()> &opening)
{
    bool isAnswered = false;
    QTimer watcher;
    QObject::connect(&watcher, &QTimer::timeout, [&] {
        if (auto *dialog = qobject_cast<QDialog *>(QApplication::activeModalWidget())) {
            watcher.stop();
            isAnswered = true;
            answer(*dialog);
        }
    });
    watcher.start(10);
    opening();
    QTRY_VERIFY_WITH_TIMEOUT(isAnswered, 60'000);
}

void WindowDriver::answerFileDialog(const QString &path, const std::function<void()> &opening)
{
    answerDialog(
        [&](QDialog &dialog) {
            dialog.findChild<QLineEdit *>("fileNameEdit")->setText(path);
            dialog.accept();
        },
        opening);
}

void WindowDriver::exportView(const QString &path, QSize size, int frames, double days)
{
    const auto fill = [&](QDialog &dialog) {
        dialog.findChild<QLineEdit *>("path")->setText(path);
        dialog.findChild<QSpinBox *>("width")->setValue(size.width());
        dialog.findChild<QSpinBox *>("height")->setValue(size.height());
        dialog.findChild<QSpinBox *>("frames")->setValue(frames);
        dialog.findChild<QLineEdit *>("lastDate")
            ->setText(m_workspace.scene().clock.now.plusDays(days).toUtcText(3));
        dialog.accept();
        if (dialog.isVisible()) {
            m_failures << "the export dialog refused " + path;
            dialog.reject();
        }
    };
    answerDialog(fill, [this] { trigger("export"); });
    QVERIFY(settle());
}

} // namespace tellurion::test
