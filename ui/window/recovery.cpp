#include "ui/window/recovery.h"

#include "ui/window/documents.h"
#include "ui/workspace/jobs.h"

#include <QDateTime>
#include <QDir>
#include <QSettings>
#include <QStandardPaths>
#include <QUuid>

namespace tellurion {
namespace {

constexpr auto copyLabel = "Keeping a recovery copy";

QDir recoveryFolder()
{
    QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)
                + "/tellurion/recovery");
    folder.mkpath(".");
    return folder;
}

/// Where the preferences keep the path of the session that a copy stands for.
QString originKey(const QString &copy)
{
    return "recovery/" + QFileInfo(copy).baseName();
}

void discard(const QString &copy)
{
    QFile::remove(copy);
    QSettings().remove(originKey(copy));
}

} // namespace

Recovery::Recovery(Workspace &workspace, Documents &documents)
    : m_workspace(workspace), m_documents(documents),
      m_path(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".tellurion")),
      m_lock(m_path + ".lock")
{
    m_lock.tryLock();
    const auto watch = [this] {
        if (m_workspace.isModified())
            m_delay.startIfIdle();
    };
    connect(&workspace, &Workspace::sceneChanged, this, watch);
    connect(&workspace, &Workspace::modifiedChanged, this,
            [=, this] { m_workspace.isModified() ? watch() : discard(m_path); });
    QTimer::singleShot(0, this, &Recovery::offerAbandoned);
}

Recovery::~Recovery()
{
    m_workspace.jobs().cancel(copyLabel);
    if (!m_isLeft)
        discard(m_path);
}

void Recovery::saveCopy()
{
    if (!m_workspace.isModified())
        return;
    QSettings().setValue(originKey(m_path), m_documents.path());
    const Session session = m_workspace.session();
    m_workspace.run(copyLabel, [session, path = m_path](Task &task) {
        saveSession(path, session, Embedding::ForRecovery, task);
    });
}

void Recovery::leaveCopy()
{
    m_isLeft = m_workspace.isModified();
    if (!m_isLeft)
        return;
    m_workspace.jobs().cancel(copyLabel);
    QSettings().setValue(originKey(m_path), m_documents.path());
    Task task;
    m_workspace.attempt(
        [&] { saveSession(m_path, m_workspace.session(), Embedding::ForRecovery, task); });
}

void Recovery::offerAbandoned()
{
    constexpr int keptDays = 14;
    for (const QFileInfo &file :
         recoveryFolder().entryInfoList({"*.tellurion"}, QDir::Files, QDir::Time)) {
        const QString copy = file.filePath();
        QLockFile lock(copy + ".lock");
        lock.setStaleLockTime(0);
        if (!lock.tryLock())
            continue;
        if (file.lastModified().daysTo(QDateTime::currentDateTime()) > keptDays) {
            discard(copy);
            continue;
        }
        const auto recover = [this, copy] {
            const QString origin = QSettings().value(originKey(copy)).toString();
            m_documents.recover(copy, origin, [=, this] {
                // Only now does it become this window's own, to outlive a second crash and no more.
                QFile::remove(m_path);
                QFile::rename(copy, m_path);
                discard(copy);
                QSettings().setValue(originKey(m_path), origin);
            });
        };
        return m_workspace.notify({Notice::Kind::Warning,
                                   "Tellurion stopped with unsaved work, last kept at "
                                       + file.lastModified().toString("yyyy-MM-dd HH:mm") + '.',
                                   "Recover", recover});
    }
}

} // namespace tellurion
