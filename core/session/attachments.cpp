#include "core/session/attachments.h"

#include "core/base/error.h"
#include "core/base/task.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QStandardPaths>

#include <isa-l/crc.h>

namespace tellurion {
namespace {

constexpr std::size_t largestAttachmentBytes = std::size_t(4) << 30;

void openForReading(QFile &file)
{
    if (!file.open(QIODevice::ReadOnly))
        throw Error(
            QString("%1: cannot read the file: %2.").arg(file.fileName(), file.errorString()));
}

} // namespace

QString checksumOfFile(const QString &path, Task &task)
{
    QFile file(path);
    openForReading(file);
    const QString stage = "Checking " + QFileInfo(path).fileName();
    std::uint32_t sum = 0;
    for (QByteArray block; !(block = file.read(4 << 20)).isEmpty();) {
        sum =
            crc32_gzip_refl(sum, reinterpret_cast<const uchar *>(block.constData()), block.size());
        task.report(stage, double(file.pos()) / double(file.size()));
    }
    return QString("crc32:%1:%2").arg(sum, 8, 16, QChar('0')).arg(file.pos());
}

QString checksumOfFiles(const QStringList &paths, Task &task)
{
    QStringList members;
    for (const QString &path : paths.mid(1)) {
        if (!path.endsWith(".ovr") && !path.endsWith(".aux.xml") && QFileInfo(path).isFile())
            members << checksumOfFile(path, task);
    }
    members.sort();
    const QByteArray all =
        QCryptographicHash::hash(members.join(' ').toUtf8(), QCryptographicHash::Sha1);
    return checksumOfFile(paths.first(), task) + (members.isEmpty() ? "" : "+sha1:" + all.toHex());
}

QDir realFolderOf(const QString &path)
{
    const QDir folder = QFileInfo(path).absoluteDir();
    return folder.exists() ? QDir(folder.canonicalPath()) : folder;
}

HeldFile::HeldFile(const QString &path) : m_path(path)
{
    const QFileInfo main(path);
    QStringList names{main.fileName(), main.fileName() + ".aux.xml"};
    for (const char *suffix : {".tfw", ".pgw", ".jgw", ".wld", ".prj"})
        names << main.completeBaseName() + suffix;
    names.removeDuplicates();
    for (const QString &name : names) {
        if (const auto file = std::make_shared<QFile>(main.dir().filePath(name));
            file->open(QIODevice::ReadOnly))
            m_files.insert(name, file);
    }
}

bool HeldFile::exists() const
{
    return m_files.contains(QFileInfo(m_path).fileName());
}

void HeldFile::attachTo(hid_t group) const
{
    for (const auto &[name, held] : m_files.asKeyValueRange()) {
        QFile file(QString("/proc/self/fd/%1").arg(held->handle()));
        openForReading(file);
        const QByteArray bytes = file.readAll();
        hdf5::writeArray(group, name, reinterpret_cast<const std::uint8_t *>(bytes.constData()),
                         {hsize_t(bytes.size())}, "byte");
    }
}

QString restoreFile(hid_t group, const QString &original)
{
    QMap<QString, QByteArray> files;
    QCryptographicHash hash(QCryptographicHash::Sha1);
    bool isUnchanged = true;
    for (const QString &name : hdf5::childNames(group)) {
        const auto bytes =
            hdf5::readArray<std::uint8_t>(hdf5::open(group, name), largestAttachmentBytes);
        const QByteArray contents(reinterpret_cast<const char *>(bytes.data()),
                                  qsizetype(bytes.size()));
        hash.addData(contents);
        QFile present(QFileInfo(original).dir().filePath(name));
        isUnchanged = isUnchanged && present.size() == contents.size()
                      && present.open(QIODevice::ReadOnly) && present.readAll() == contents;
        files.insert(QFileInfo(name).fileName(), contents);
    }
    if (isUnchanged)
        return original;

    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)
                      + "/tellurion/attachments/" + hash.result().toHex());
    folder.mkpath(".");
    for (const auto &[name, contents] : files.asKeyValueRange())
        writeFile(folder.filePath(name), contents);
    return folder.filePath(QFileInfo(original).fileName());
}

} // namespace tellurion
