#include "core/base/resources.h"

#include <QFile>
#include <QSet>

namespace tellurion {
namespace {

void appendExpanded(const QString &treePath, QSet<QString> &included, QByteArray &text)
{
    if (included.contains(treePath))
        return;
    included.insert(treePath);
    for (const QByteArray &line : embeddedFile(treePath).split('\n')) {
        if (line.startsWith("#include \""))
            appendExpanded(QString::fromUtf8(line.split('"').at(1)), included, text);
        else if (line != "#pragma once")
            text += line + '\n';
    }
}

} // namespace

QByteArray embeddedFile(const QString &treePath)
{
    QFile file(":/" + treePath);
    if (!file.open(QIODevice::ReadOnly))
        qFatal("%s is not compiled into the program", qPrintable(treePath));
    return file.readAll();
}

QByteArray embeddedSource(const QString &treePath)
{
    QSet<QString> included;
    QByteArray text;
    appendExpanded(treePath, included, text);
    return text;
}

} // namespace tellurion
