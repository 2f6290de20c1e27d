#include "ui/window/source_dialog.h"

#include "core/session/attachments.h"
#include "core/stage/layer_style.h"
#include "operations/open.h"
#include "ui/widgets/controls.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>

namespace tellurion {
namespace {

void reload(Workspace &workspace, QWidget *parent,
            const std::vector<std::pair<Dataset, FileRequest>> &wanted)
{
    const auto results = std::make_shared<std::vector<Dataset>>();
    const auto work = [=](Task &task) {
        for (const auto &[dataset, request] : wanted) {
            const QString path = pathOfArgument(request.argument);
            if (dataset.isMissing()
                && checksumOfFile(path, task)
                       != std::get<MissingData>(dataset.data).checksum.section('+', 0, 0))
                task.warn(path + " differs from the file that the session was saved with.");
            results->push_back(reloaded(dataset, request, task));
        }
    };
    const QString name = wanted.front().first.name;
    workspace.run("Opening " + name, work, [&workspace, parent, results, name] {
        workspace.edit("Read " + name + " again", [&](Scene &scene) {
            for (const Dataset &result : *results) {
                Dataset *old = scene.dataset(result.id);
                if (!old)
                    continue;
                if (result.as<Values>() && !old->as<Values>())
                    greyTerrainUnderValues(scene);
                for (const Assumption &assumption : old->assumptions)
                    Q_EMIT workspace.retracted(assumption.warning);
                *old = result;
            }
        });
        for (const Dataset &result : *results)
            offerCorrections(workspace, parent, result);
    });
}

/// The request for `other`, a grid of the same file, with the corrections that it needs as well.
std::optional<FileRequest> correctedAlike(const Dataset &other, const Dataset &dataset,
                                          const FileRequest &request)
{
    FileRequest alike = other.source;
    for (const QString option : {"cell-size", "crs"}) {
        if (other.source.overrides.value(option) == dataset.source.overrides.value(option)
            && request.overrides.contains(option))
            alike.overrides[option] = request.overrides[option];
    }
    const auto grid = gridOf(dataset.data);
    const auto otherGrid = gridOf(other.data);
    if (other.id == dataset.id || other.files != dataset.files || other.files.isEmpty() || !grid
        || !otherGrid || otherGrid->georeference() != grid->georeference() || alike == other.source)
        return {};
    return alike;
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
    if (dataset.as<PointSet>()) {
        fields.removeAt(1);
        fields << Field{"columns", "Columns", "lon,lat,height"}
               << Field{"keep", "Keep only", "quality=0,1"};
    }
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
    form->addRow(createDialogButtons(dialog, QDialogButtonBox::Ok | QDialogButtonBox::Cancel));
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
    const auto request = (copy.isMissing() ? askForFile : askForOverrides)(parent, copy);
    if (!request)
        return;
    std::vector<std::pair<Dataset, FileRequest>> wanted{{copy, *request}};
    for (const Dataset &other : workspace.scene().datasets) {
        if (const auto alike = correctedAlike(other, copy, *request))
            wanted.emplace_back(other, *alike);
    }
    reload(workspace, parent, wanted);
}

void readAgain(Workspace &workspace, QWidget *parent, const Dataset &dataset, const QString &option,
               const QString &value)
{
    FileRequest request{dataset.source.argument, dataset.source.overrides};
    request.overrides.insert(option, value);
    reload(workspace, parent, {{dataset, request}});
}

} // namespace tellurion
