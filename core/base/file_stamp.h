#pragma once

#include <QDateTime>
#include <QFileInfo>
#include <QStringList>

namespace tellurion {

/// Quick to take, and different once the file is written or replaced, even with its date put back.
inline QString stampOfFile(const QString &path)
{
    const QFileInfo file(path);
    return QString("stat:%1:%2:%3")
        .arg(file.size())
        .arg(file.lastModified().toMSecsSinceEpoch())
        .arg(file.metadataChangeTime().toMSecsSinceEpoch());
}

inline QString stampOfFiles(const QStringList &paths)
{
    QStringList stamps;
    for (const QString &path : paths)
        stamps << stampOfFile(path);
    return stamps.join('+');
}

} // namespace tellurion
