#include "app/terminal.h"
#include "core/base/atomic_file.h"
#include "core/base/mentions.h"
#include "core/text/aligned.h"

#include <QDeadlineTimer>
#include <QJsonDocument>

#include <cstdio>
#include <unistd.h>

namespace tellurion {

void print(const QString &line)
{
    clearProgressLine();
    writeFile("-", (line + '\n').toUtf8());
}

void print(const QJsonDocument &json)
{
    print(QString::fromUtf8(json.toJson()).trimmed());
}

void printTable(const QList<QStringList> &rows)
{
    if (!rows.isEmpty())
        print(aligned(rows));
}

QString withFlags(const QString &message)
{
    return spelled(message, [](Mention named) {
        if (named.isOfSetting())
            return named.value.isEmpty() ? named.name : named.name + '=' + named.value;
        return ("--" + named.name.replace('_', '-') + ' ' + named.value).trimmed();
    });
}

void printProblem(const QString &message)
{
    clearProgressLine();
    std::fputs(("tellurion: " + withFlags(message) + '\n').toUtf8().constData(), stderr);
}

Task::Listeners terminalListeners()
{
    Task::Listeners listeners;
    listeners.warning = [](const QString &warning) { printProblem("warning: " + warning); };
    if (isatty(STDERR_FILENO) != 0) {
        listeners.progress = [quiet = QDeadlineTimer(300)](const Task::Progress &progress) mutable {
            if (!quiet.hasExpired())
                return;
            quiet.setRemainingTime(100);
            std::fprintf(stderr, "\r\033[K%s %3d%%", qUtf8Printable(progress.stage),
                         int(progress.fraction * 100));
        };
    }
    return listeners;
}

void clearProgressLine()
{
    if (isatty(STDERR_FILENO) != 0)
        std::fputs("\r\033[K", stderr);
}

} // namespace tellurion
