#include "core/base/mentions.h"

#include <QRegularExpression>

namespace tellurion {

QString mention(const QString &name)
{
    return "⟦" + name + "⟧";
}

QString spelled(QString message, const std::function<QString(const Mention &)> &spell)
{
    static const QRegularExpression mark("⟦([a-z][a-z0-9_.-]*) ?([^⟧]*)⟧");
    for (QRegularExpressionMatch found = mark.match(message); found.hasMatch();) {
        const QString words = spell({found.captured(1).replace('-', '_'), found.captured(2)});
        message.replace(found.capturedStart(), found.capturedLength(), words);
        found = mark.match(message, found.capturedStart() + words.size());
    }
    return message;
}

QStringList namesMentionedIn(const QString &message)
{
    QStringList names;
    spelled(message, [&](const Mention &named) { return names.emplace_back(named.name); });
    return names;
}

} // namespace tellurion
