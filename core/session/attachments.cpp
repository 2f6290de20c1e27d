#include "core/session/attachments.h"

#include "core/base/error.h"
#include "core/base/task.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QStandardPaths>

#include <isa-l/crc.h>

namespace tellurion {
QString checksumOfFile(const QString &path, Task &task)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error(QString("%1: cannot read the file: %2.").arg(path, file.errorString()));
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

} // namespace tellurion
