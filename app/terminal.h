#pragma once

#include "core/base/task.h"

class QJsonDocument;

namespace tellurion {

/// Writes a line, or indented JSON, to standard output.
void print(const QString &line);
void print(const QJsonDocument &json);
/// Writes rows with their columns lined up.
void printTable(const QList<QStringList> &rows);

/// Writes "tellurion: MESSAGE" to standard error.
void printProblem(const QString &message);
/// Spells the parameters that a message mentions.
QString withFlags(const QString &message);
/// Warnings go to standard error, and so does a progress line if that is a terminal.
Task::Listeners terminalListeners();
void clearProgressLine();

} // namespace tellurion
