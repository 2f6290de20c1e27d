#include "ui/widgets/saving.h"

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/text/csv.h"
#include "operations/outputs.h"

#include <QAbstractItemView>
#include <QAction>
#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>

namespace tellurion {
namespace {

QByteArray cellOf(const QVariant &value)
{
    // A negative number must not be guarded as a formula.
    bool isNumber = false;
    value.toString().toDouble(&isNumber);
    return isNumber ? value.toString().toUtf8() : csvCell(value.toString());
}

void saveTable(const QAbstractItemModel &model, const QString &path)
{
    QByteArray text;
    for (int row = -1; row < model.rowCount(); ++row) {
        QByteArrayList cells;
        for (int column = 0; column < model.columnCount(); ++column)
            cells << cellOf(row < 0 ? model.headerData(column, Qt::Horizontal)
                                    : model.index(row, column).data());
        text += cells.join(',') + '\n';
    }
    writeFile(path, text);
}

void showWarning(QWidget *parent, const QString &title, const QString &text)
{
    QMessageBox box(QMessageBox::Warning, title, text, QMessageBox::Ok, parent);
    box.setTextFormat(Qt::PlainText);
    box.exec();
}

} // namespace

void protectInputs(QWidget &window, std::function<QStringList()> files)
{
    window.setProperty("inputFiles", QVariant::fromValue(files));
}

bool isInput(const QWidget *widget, const QString &path)
{
    while (widget && !widget->property("inputFiles").isValid())
        widget = widget->parentWidget();
    return widget
           && std::ranges::any_of(
               widget->property("inputFiles").value<std::function<QStringList()>>()(),
               [&](const QString &file) { return !file.isEmpty() && isSameFile(file, path); });
}

QString lastFolder()
{
    return QSettings().value("folder", QDir::currentPath()).toString();
}

void rememberFolderOf(const QString &path)
{
    QSettings().setValue("folder", QFileInfo(path).absolutePath());
}

QString askSavePath(QWidget *parent, const QString &title, const QString &suggestedName,
                    const QString &filters)
{
    QFileDialog dialog(parent, title, QDir(lastFolder()).filePath(suggestedName), filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    const auto takeSuffix = [&](const QString &filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1, 1).section(')', 0, 0).trimmed());
    };
    takeSuffix(filters);
    QObject::connect(&dialog, &QFileDialog::filterSelected, takeSuffix);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    QString path = dialog.selectedFiles().front();
    if (isInput(parent, path)) {
        showWarning(parent, title,
                    path + " is open in this window, and would be lost. Choose another name.");
        return askSavePath(parent, title, suggestedName, filters);
    }
    rememberFolderOf(path);
    return path;
}

void askAndSave(QWidget *parent, const QString &title, const QString &suggestedName,
                const QString &filters, const std::function<void(const QString &path)> &save)
{
    const QString path = askSavePath(parent, title, suggestedName, filters);
    try {
        if (!path.isEmpty())
            save(path);
    } catch (const Error &error) {
        showWarning(parent, title, error.message());
    }
}

void offerSaving(QAbstractItemView *table, const QString &suggestedName)
{
    table->setContextMenuPolicy(Qt::ActionsContextMenu);
    table->addAction("Save table…", table, [=] {
        askAndSave(table, "Save table", suggestedName, "CSV (*.csv)",
                   [&](const QString &path) { saveTable(*table->model(), path); });
    });
}

} // namespace tellurion
