#include "core/base/atomic_file.h"

#include "core/base/error.h"

#include <QDateTime>
#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QLocale>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QStorageInfo>
#include <QSysInfo>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <unistd.h>

namespace tellurion {
namespace {

constexpr const char *gdalNotes = ".aux.xml";

/// A temporary name goes on with the writer's process, "x", and a random number.
QString prefixOfThisHost()
{
    return QString(".partial-%1")
        .arg(qChecksum(QSysInfo::machineHostName().toUtf8()), 4, 16, QChar('0'));
}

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
    constexpr auto anyWriting = QFile::WriteOwner | QFile::WriteGroup | QFile::WriteOther;
    if (given.exists() && (!given.isWritable() || !(given.permissions() & anyWriting)))
        throw cannotWrite(path, "it is write-protected");
    const QFileInfo target(!given.isSymLink() ? path
                           : given.exists()   ? given.canonicalFilePath()
                                              : given.symLinkTarget());
    m_target = target.absoluteFilePath();
    const QString unique = QString::number(::getpid()) + 'x'
                           + QString::number(QRandomGenerator::global()->generate(), 36);
    m_temporaryPath =
        target.absoluteDir().filePath(prefixOfThisHost() + unique + '-' + target.fileName());
    QFile file(m_temporaryPath);
    if (!file.open(QIODevice::WriteOnly | QIODevice::NewOnly))
        throw cannotWrite(path, file.errorString());
}

AtomicFile::~AtomicFile()
{
    if (m_temporaryPath.isEmpty())
        return;
    QFile::remove(m_temporaryPath);
    QFile::remove(m_temporaryPath + gdalNotes);
}

void AtomicFile::commit()
{
    QFile file(m_temporaryPath);
    if (!file.open(QIODevice::ReadOnly) || ::fsync(file.handle()) != 0)
        throw cannotWrite(m_path, qt_error_string(errno));
    if (QFile::exists(m_target))
        file.setPermissions(QFile::permissions(m_target));
    const QStringList stale = sideFilesOf(m_path) + sideFilesOf(m_target);
    if (std::rename(QFile::encodeName(m_temporaryPath), QFile::encodeName(m_target)) != 0)
        throw cannotWrite(m_path, qt_error_string(errno));
    for (const QString &side : stale)
        QFile::remove(side);
    if (QFile notes(m_temporaryPath + gdalNotes); notes.exists()) {
        notes.copy(m_path + gdalNotes);
        notes.copy(m_target + gdalNotes);
        notes.remove();
    }
    m_temporaryPath.clear();
}

QStringList AtomicFile::sideFilesOf(const QString &path)
{
    QStringList sides;
    for (const char *suffix : {gdalNotes, ".aux", ".ovr", ".ovr.aux.xml", ".msk", ".msk.ovr"})
        sides << path + suffix;
    // A world file that waits for a picture still to be made is not stale.
    const QFileInfo file(path);
    if (const QString suffix = file.suffix().toLower();
        file.exists() && QStringList{"tif", "tiff", "png", "jpg", "jpeg"}.contains(suffix)) {
        const QString stem = path.chopped(suffix.size());
        sides << stem + suffix.front() + suffix.back() + 'w' << stem + suffix + 'w';
    }
    sides.removeIf([](const QString &side) { return !QFileInfo(side).isFile(); });
    return sides;
}

void AtomicFile::removeLeftovers(const QString &folder)
{
    const QString prefix = prefixOfThisHost();
    for (const QFileInfo &file :
         QDir(folder).entryInfoList({".partial-*"}, QDir::Files | QDir::Hidden)) {
        const int writer = file.fileName().startsWith(prefix)
                               ? file.fileName().mid(prefix.size()).section('x', 0, 0).toInt()
                               : 0;
        // Of a process on another host, only the silence is known.
        if (writer > 0 ? ::kill(writer, 0) != 0 && errno == ESRCH
                       : file.lastModified().addSecs(3600) < QDateTime::currentDateTime())
            QFile::remove(file.filePath());
    }
}

QString AtomicFile::shownPath(const QString &path)
{
    static const QRegularExpression mark(R"(\.partial-[0-9a-z]+-(?=[^/]*$))");
    return QString(path).remove(mark);
}

void AtomicFile::requireRoom(double bytes) const
{
    const qint64 free = QStorageInfo(QFileInfo(m_temporaryPath).path()).bytesAvailable();
    if (free < 0 || bytes <= double(free))
        return;
    const auto size = [](double n) {
        return QLocale::c().formattedDataSize(qint64(std::min(n, 9e18)), 1);
    };
    throw cannotWrite(m_path, QString("it would take about %1, and the disk has %2 free")
                                  .arg(size(bytes), size(double(free))));
}

OutputFile::OutputFile(const QString &path) : m_descriptor(STDOUT_FILENO)
{
    if (path == "-")
        return;
    m_descriptor =
        ::open(QFile::encodeName(m_file.emplace(path).temporaryPath()), O_WRONLY | O_CLOEXEC);
    if (m_descriptor < 0)
        throw cannotWrite(path, qt_error_string(errno));
}

OutputFile::~OutputFile()
{
    if (m_file)
        ::close(m_descriptor);
}

void OutputFile::requireRoom(double bytes) const
{
    if (m_file)
        m_file->requireRoom(bytes);
}

void OutputFile::write(std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t written = ::write(m_descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            throw cannotWrite(m_file ? m_file->path() : "standard output", qt_error_string(errno));
        bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
}

void OutputFile::commit()
{
    if (m_file)
        m_file->commit();
}

void writeFile(const QString &path, const QByteArray &contents)
{
    OutputFile file(path);
    file.write(contents);
    file.commit();
}

} // namespace tellurion
