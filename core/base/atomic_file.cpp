#include "core/base/atomic_file.h"

#include "core/base/error.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QSaveFile>

#include <cerrno>
#include <cstdio>
#include <unistd.h>

namespace tellurion {
namespace {

Error cannotWrite(const QString &path, const QString &cause)
{
    return Error(QString("%1: cannot write the file: %2.").arg(path, cause));
}

} // namespace

AtomicFile::AtomicFile(const QString &path) : m_path(path)
{
    const QFileInfo given(path);
    if (given.exists() && !given.isFile())
        throw cannotWrite(path, "a folder or a device has that name");
    const QFileInfo target(given.isSymLink() ? given.symLinkTarget() : path);
    m_target = target.absoluteFilePath();
    const QString unique = QString::number(QRandomGenerator::global()->generate64(), 36);
    m_temporaryPath = target.absoluteDir().filePath(".partial-" + unique + '-' + target.fileName());
    QFile file(m_temporaryPath);
    if (!file.open(QIODevice::WriteOnly | QIODevice::NewOnly))
        throw cannotWrite(path, file.errorString());
}

AtomicFile::~AtomicFile()
{
    if (!m_temporaryPath.isEmpty())
        QFile::remove(m_temporaryPath);
}

void AtomicFile::commit()
{
    QFile file(m_temporaryPath);
    if (!file.open(QIODevice::ReadOnly) || ::fsync(file.handle()) != 0)
        failWithErrno();
    if (QFile::exists(m_target))
        file.setPermissions(QFile::permissions(m_target));
    if (std::rename(QFile::encodeName(m_temporaryPath), QFile::encodeName(m_target)) != 0)
        failWithErrno();
    m_temporaryPath.clear();
}

QString AtomicFile::shownPath(const QString &path)
{
    static const QRegularExpression mark(R"(\.partial-[0-9a-z]+-(?=[^/]*$))");
    return QString(path).remove(mark);
}

void AtomicFile::failWithErrno() const
{
    throw cannotWrite(m_path, qt_error_string(errno));
}

void writeFile(const QString &path, const QByteArray &contents)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(contents) < 0 || !file.flush()
        || !file.commit())
        throw cannotWrite(path, file.errorString());
}

} // namespace tellurion
