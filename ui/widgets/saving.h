#pragma once

#include <QString>
#include <QStringList>

#include <functional>

class QAbstractItemView;
class QWidget;

namespace tellurion {

/// Where file dialogs start.
QString lastFolder();
void rememberFolderOf(const QString &path);

/// The files that askSavePath() refuses to replace for the widgets of a window.
void protectInputs(QWidget &window, std::function<QStringList()> files);
bool isInput(const QWidget *widget, const QString &path);

/// Asks for a path, starting in the folder last used; the chosen filter's suffix is added if it is
/// missing. `filters` are as QFileDialog takes them: "CSV (*.csv);;JSON (*.json)". Empty on cancel.
QString askSavePath(QWidget *parent, const QString &title, const QString &suggestedName,
                    const QString &filters);

/// Asks for a path and calls `save` with it. Shows the message if that throws Error.
void askAndSave(QWidget *parent, const QString &title, const QString &suggestedName,
                const QString &filters, const std::function<void(const QString &path)> &save);

/// Gives a table a context menu that writes its headers and its displayed text as CSV.
void offerSaving(QAbstractItemView *table, const QString &suggestedName);

} // namespace tellurion
