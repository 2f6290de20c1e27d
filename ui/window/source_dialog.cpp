#include "ui/window/source_dialog.h"

#include "core/session/attachments.h"
#include "core/stage/layer_style.h"
#include "operations/open.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>

namespace tellurion {
namespace {

void reload(Workspace &workspace, QWidget *parent, const Dataset &dataset,
            const FileRequest &request)
{
    const auto result = std::make_shared<Dataset>();
    const auto work = [=](Task &task) {
        const QString path = pathOfArgument(request.argument);
        if (dataset.isMissing()
            && checksumOfFile(path, task)
                   != std::get<MissingData>(dataset.data).checksum.section('+', 0, 0))
            task.warn(path + " differs from the file that the session was saved with.");
        *result = reloaded(dataset, request, task);
    };
    workspace.run("Opening " + dataset.name, work, [&workspace, parent, result] {
        workspace.edit([&](Scene &scene) {
            for (Dataset &old : scene.datasets) {
                if (old.id != result->id)
                    continue;
                if (old.terrain() && !result->terrain())
                    scene.measurements.forget(old.id);
                if (result->as<Values>() && !old.as<Values>())
                    greyTerrainUnderValues(scene);
                old = *result;
            }
        });
        offerCorrections(workspace, parent, *result);
    });
}

std::optional<FileRequest> askForFile(QWidget *parent, const Dataset &dataset)
{
    const QString lost = pathOfArgument(dataset.source.argument);
    const QString found =
        QFileDialog::getOpenFileName(parent, "Locate " + QFileInfo(lost).fileName(), lost);
    if (found.isEmpty())
        return {};
    return FileRequest{found + dataset.source.argument.mid(lost.size()), dataset.source.overrides};
}

std::optional<FileRequest> askForOverrides(QWidget *parent, const Dataset &dataset)
{
    struct Field {
        QString option;
        QString label;
        QString example;
    };
    QList<Field> fields{{"z-unit", dataset.terrain() ? "Unit of heights" : "Unit", "m, ft, km"},
                        {"cell-size", "Cell size (m)", "30, or 30,25"},
                        {"nodata", "Missing value", "-9999"},
                        {"crs", "Coordinate system", "EPSG:32610"}};
    if (dataset.as<Vectors>() || dataset.as<Image>())
        fields = {fields.last()};
    for (const Field &field :
         {Field{"slice", "Slice", "depth=4"}, Field{"step", "Time step", "0"}}) {
        if (dataset.source.overrides.contains(field.option)
            || std::ranges::count(dataset.assumptions, field.option, &Assumption::option) > 0)
            fields << field;
    }
    QDialog dialog(parent);
    dialog.setWindowTitle("How to read " + dataset.name);
    auto *form = new QFormLayout(&dialog);
    for (const Field &field : fields) {
        auto *edit = new QLineEdit(dataset.source.overrides.value(field.option));
        edit->setObjectName(field.option);
        edit->setMinimumWidth(260);
        edit->setPlaceholderText("from the file; or " + field.example);
        for (const Assumption &assumption : dataset.assumptions) {
            if (assumption.option == field.option && !assumption.value.isEmpty())
                edit->setPlaceholderText("assumed: " + assumption.value);
        }
        form->addRow(field.label, edit);
    }
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    form->addRow(buttons);
    if (dialog.exec() != QDialog::Accepted)
        return {};

    FileRequest request{dataset.source.argument, dataset.source.overrides};
    for (const Field &field : fields) {
        request.overrides.remove(field.option);
        if (const QString value = dialog.findChild<QLineEdit *>(field.option)->text().trimmed();
            !value.isEmpty())
            request.overrides.insert(field.option, value);
    }
    return request;
}

} // namespace

void offerCorrections(Workspace &workspace, QWidget *parent, const Dataset &dataset)
{
    const auto correct = [&workspace, parent, id = dataset.id] {
        askForCorrection(workspace, parent, id);
    };
    for (const Assumption &assumption : dataset.assumptions) {
        if (!assumption.isEvident && !assumption.option.isEmpty())
            workspace.notify({Notice::Kind::Warning, assumption.warning, "Correct…", correct});
    }
    if (dataset.isMissing())
        workspace.notify({Notice::Kind::Warning,
                          QString("\"%1\" needs its file.").arg(dataset.name), "Locate…", correct});
}

void askForCorrection(Workspace &workspace, QWidget *parent, int dataset)
{
    const Dataset *found = workspace.scene().dataset(dataset);
    if (!found)
        return;
    const Dataset copy = *found;
    if (const auto request = (copy.isMissing() ? askForFile : askForOverrides)(parent, copy))
        reload(workspace, parent, copy, *request);
}

void takeAs(Workspace &workspace, QWidget *parent, const Dataset &dataset, Use use)
{
    FileRequest request{dataset.source.argument, dataset.source.overrides};
    request.overrides.insert("as", useNames().at(int(use)));
    reload(workspace, parent, dataset, request);
}

} // namespace tellurion
