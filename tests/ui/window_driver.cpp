#include "tests/ui/window_driver.h"

#include "ui/views/scene_view.h"
#include "ui/views/view_area.h"
#include "ui/window/export_dialog.h"
#include "ui/workspace/jobs.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPointer>
#include <QScrollArea>
#include <QSpinBox>
#include <QTabWidget>
#include <QTreeWidget>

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
        for (const View &each : m_workspace.scene().views) {
            if (each.flight
                || (each.isOpen && static_cast<SceneView *>(view(each.id))->isPending()))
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
    return &static_cast<ViewArea *>(find<QSplitter>("views"))->view(index);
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

QWidget *WindowDriver::reveal(const QString &key)
{
    auto *control = find<QWidget>(key);
    auto *pages = static_cast<QTabWidget *>(panel("inspector"));
    for (int i = 0; i < pages->count(); ++i) {
        if (!pages->widget(i)->isAncestorOf(control))
            continue;
        pages->setCurrentIndex(i);
        if (auto *more = pages->widget(i)->findChild<QAbstractButton *>("advanced");
            more && !control->isVisible())
            more->setChecked(true);
        settle();
        static_cast<QScrollArea *>(pages->widget(i))->ensureWidgetVisible(control);
    }
    return control;
}

void WindowDriver::click(const QString &button)
{
    QTRY_VERIFY_WITH_TIMEOUT(m_window->findChild<QAbstractButton *>(button)
                                 && find<QAbstractButton>(button)->isEnabled(),
                             60'000);
    QTest::mouseClick(reveal(button), Qt::LeftButton);
    QVERIFY(settle());
}

QString WindowDriver::shownNotices() const
{
    QStringList texts;
    for (const QWidget *strip : m_window->findChildren<QWidget *>("notice")) {
        if (!strip->isHidden())
            texts << strip->findChild<QLabel *>()->text();
    }
    return texts.join('\n');
}

void WindowDriver::choose(const QString &list, const QString &text)
{
    QWidget *control = reveal(list);
    auto *box = control->inherits("QComboBox") ? static_cast<QComboBox *>(control)
                                               : control->findChild<QComboBox *>();
    QVERIFY2(box->findText(text) >= 0, qPrintable(text));
    box->setCurrentText(text);
    Q_EMIT box->activated(box->currentIndex());
    QVERIFY(settle());
}

void WindowDriver::type(const QString &key, const QString &text)
{
    auto *field = reveal(key)->findChild<QLineEdit *>();
    QVERIFY2(field->isVisible(), qPrintable(key));
    field->selectAll();
    QTest::keyClicks(field, text);
    QTest::keyClick(field, Qt::Key_Return);
    QVERIFY(settle());
}

void WindowDriver::select(const QString &layer)
{
    auto *list = find<QTreeWidget>("layerList");
    const QList<QTreeWidgetItem *> rows = list->findItems(layer, Qt::MatchExactly);
    QVERIFY2(!rows.isEmpty(), qPrintable(layer));
    list->setCurrentItem(rows.front());
    QVERIFY(settle());
}

QByteArray WindowDriver::saveBy(const QString &action, const QString &path)
{
    answerFileDialog(path, [&] { trigger(action); });
    settle();
    return readFile(path);
}

const Dataset &WindowDriver::dataset(const QString &name) const
{
    return *m_workspace.scene().dataset(Scene(m_workspace.scene()).datasetNamed(name).id);
}

const Computed &WindowDriver::result(const QString &name) const
{
    const auto answer = m_workspace.models().results.currentAnswer(dataset(name).id);
    if (!answer || !answer->result)
        throw Error(name + " has no answer: " + (answer ? answer->failure : QString()));
    return *answer->result;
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
            const QPointer open(dialog);
            answer(*dialog);
            if (open && QTest::currentTestFailed())
                open->reject();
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
