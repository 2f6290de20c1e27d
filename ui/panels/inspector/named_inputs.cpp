#include "ui/panels/inspector/named_inputs.h"

#include "operations/recipes.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/form.h"
#include "ui/widgets/setting_editor.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>

namespace tellurion {

NamedInputs::NamedInputs(Workspace &workspace, int recipe, const Parameter &parameter)
    : m_workspace(workspace), m_id(recipe), m_parameter(parameter), m_rows(new QFormLayout(this))
{
    m_rows->setContentsMargins({});
    m_rows->setVerticalSpacing(3);
}

void NamedInputs::refresh()
{
    const Recipe &recipe = *m_workspace.scene().dataset(m_id)->recipe;
    const QList<int> chosen = recipe.inputs.value(m_parameter.name());
    const QStringList names = recipe.arguments.value("names").split(',', Qt::SkipEmptyParts);
    QList<std::pair<QString, int>> items{{"none", 0}};
    for (const Dataset *dataset : candidatesFor(m_workspace.scene(), m_id, m_parameter))
        items.append({dataset->name, dataset->id});

    for (qsizetype i = std::ssize(m_boxes); i <= chosen.size(); ++i) {
        QComboBox *box = m_boxes.emplace_back(
            named(createChoiceBox(), QString("input%1").arg(i), QString("Input %1").arg(i + 1)));
        connect(box, &QComboBox::activated, this,
                [=, this] { choose(i, box->currentData().toInt()); });
        m_rows->addRow(createLabel(), box);
    }
    for (int i = 0; i < std::ssize(m_boxes); ++i) {
        showChoices(*m_boxes[i], items, chosen.value(i));
        auto *label = static_cast<QLabel *>(m_rows->labelForField(m_boxes[i]));
        label->setText(names.value(i, inputNameAt(i)).trimmed() + " =");
        m_rows->setRowVisible(i, i <= chosen.size());
    }
}

void NamedInputs::choose(qsizetype place, int dataset)
{
    m_workspace.edit(QString("Set ") + m_parameter.label, [&](Scene &scene) {
        Recipe &recipe = *scene.dataset(m_id)->recipe;
        QList<int> &ids = recipe.inputs[m_parameter.name()];
        if (dataset != 0 && place >= ids.size())
            ids << dataset;
        else if (dataset != 0)
            ids[place] = dataset;
        else if (place < ids.size())
            recipe.removeInput(m_parameter.name(), place);
    });
    refresh();
}

} // namespace tellurion
