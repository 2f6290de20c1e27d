#include "core/base/mentions.h"
#include "ui/panels/inspector/ground_tool.h"
#include "ui/panels/inspector/named_inputs.h"
#include "ui/panels/inspector/page.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/form.h"
#include "ui/widgets/saving.h"
#include "ui/widgets/table_view.h"
#include "ui/workspace/window_words.h"

#include <QComboBox>
#include <QLocale>
#include <QMenu>
#include <QPushButton>

namespace tellurion {
namespace {

bool isPlace(const Parameter &parameter)
{
    using Kind = SettingSpec::Kind;
    return parameter.kind == Kind::Point || parameter.kind == Kind::Region
           || parameter.kind == Kind::Line;
}

QString figuresText(const Result &result)
{
    QStringList lines;
    for (const auto &[key, figure] : result.figures) {
        if (isKnownFigure(figure) && key != "file" && key != "name")
            lines << titleOfKey(key) + ": "
                         + (key.endsWith("_m3") || key.endsWith("_m2")
                                ? QLocale(QLocale::English)
                                      .toString(figure.toDouble(), 'f',
                                                std::abs(figure.toDouble()) < 1000 ? 2 : 0)
                            : figure.typeId() == QMetaType::Double && key.size() > 1
                                ? QString::number(figure.toDouble(), 'g', 6)
                                : figureText(figure));
    }
    return lines.join('\n');
}

class RecipePage : public InspectorPage {
public:
    RecipePage(Workspace &workspace, int dataset)
        : m_workspace(workspace), m_id(dataset), m_operation(*findOperation(recipe().operation))
    {
        for (const Parameter &parameter : m_operation.parameters()) {
            if (parameter.isOutput())
                offerOutput(parameter);
            else if (parameter.isInWindow())
                addRow(parameter);
        }
        setLayout(createColumn({m_form, m_status, m_save, m_figures, emptyRoom}));
        m_save->setObjectName("saveResult");
        m_save->setMenu(m_outputs);
        m_save->setVisible(!m_outputs->isEmpty());
    }

    void refresh() override
    {
        const Results &results = m_workspace.models().results;
        const auto answer = results.answer(m_id);
        const Result *result = answer && answer->result ? &answer->result->result : nullptr;
        const Parameter *wanted = missingPlace();
        const QString failure =
            answer && !wanted && !results.progress(m_id) ? answer->failure : QString();
        const QString culprit = namesMentionedIn(failure).value(0);
        const QString explained = inWindowWords(failure, &m_operation);
        if (m_named)
            m_named->refresh();
        for (const QString &name : m_form->keys()) {
            const Parameter &parameter = *m_operation.parameter(name);
            m_form->setRowShown(name,
                                parameter.applies(recipe().arguments, recipe().inputs.keys()));
            if (m_form->isRefusing(name))
                continue;
            m_form->showError(name, name == culprit ? explained : QString());
            const QString meaning =
                !answer ? QString()
                        : answer->question.arguments.value(
                            name, result ? result->defaults.value(name) : QString());
            if (SettingEditor *editor = m_form->editor(name))
                editor->showValue(argumentOf(recipe(), name), meaning);
            if (m_inputs.contains(name))
                showInput(parameter,
                          answer ? answer->question.inputs.value(name) : std::vector<Dataset>());
        }
        m_status->setText(wanted ? QString(wanted->kind == SettingSpec::Kind::Point
                                               ? "Click on the terrain, or type X,Y."
                                               : "Drag on the terrain, or type X,Y:X,Y.")
                          : results.progress(m_id) && !result ? "Computing…"
                          : m_form->keys().contains(culprit)  ? QString()
                                                              : explained);
        m_status->setVisible(!m_status->text().isEmpty());
        m_figures->setText(result && !wanted ? figuresText(*result) : QString());
        m_save->setEnabled(result);
        if (wanted && std::exchange(m_isNew, false))
            findChild<QToolButton *>(wanted->name() + "Tool")->click();
    }

private:
    const Recipe &recipe() const { return *m_workspace.scene().dataset(m_id)->recipe; }

    const Parameter *missingPlace() const
    {
        const auto found =
            std::ranges::find_if(m_operation.parameters(), [&](const Parameter &one) {
                return one.isRequired && isPlace(one) && !recipe().arguments.contains(one.name())
                       && !recipe().inputs.contains(one.name());
            });
        return found == m_operation.parameters().end() ? nullptr : &*found;
    }

    QString change(const Parameter &parameter, const std::function<void(Recipe &)> &edit,
                   bool isTyped = false)
    {
        return inWindowWords(m_workspace.tryEdit(
                                 QString("Set ") + parameter.label,
                                 [&](Scene &scene) {
                                     if (Dataset *dataset = scene.dataset(m_id))
                                         edit(*dataset->recipe);
                                 },
                                 isTyped ? parameter.name() : QString()),
                             &m_operation);
    }

    void addRow(const Parameter &parameter)
    {
        const QString name = parameter.name();
        if (parameter.isNamed)
            return m_form->addWide(m_named = new NamedInputs(m_workspace, m_id, parameter));
        if (parameter.kind == SettingSpec::Kind::Data)
            return m_form->add(parameter, createInput(parameter));
        SettingEditor *editor =
            m_form->add(parameter, [=, this, &parameter](const QString &text, bool isTyped) {
                if (!isTyped)
                    m_workspace.history().endDrag();
                return change(
                    parameter,
                    [&](Recipe &recipe) {
                        recipe.inputs.remove(name);
                        recipe.arguments.remove(name);
                        if ((!text.isEmpty() || parameter.validate) && parameter.valueOf(text))
                            recipe.arguments[name] = text;
                    },
                    isTyped);
            });
        if (parameter.validate)
            editor->commitAsTyped();
        editor->setObjectName(m_operation.declaration.name + '.' + name);
        if (isPlace(parameter))
            editor->layout()->addWidget(new GroundTool(m_workspace, m_id, parameter));
        if (!parameter.takes.isEmpty())
            m_form->addWide(createInput(parameter));
    }

    /// Choosing one of several again takes it out.
    QComboBox *createInput(const Parameter &parameter)
    {
        QComboBox *box = m_inputs[parameter.name()] =
            named(createChoiceBox(), parameter.name() + "Input", parameter.label);
        connect(box, &QComboBox::activated, this, [=, this, &parameter](int index) {
            const int id = box->itemData(index).toInt();
            change(parameter, [&](Recipe &recipe) {
                QList<int> ids = recipe.inputs.take(parameter.name());
                if (!parameter.isSeveral || parameter.isRequired || (id == 0 && ids.size() < 2))
                    ids.clear();
                if (id != 0 && ids.removeAll(id) == 0)
                    ids << id;
                if (!ids.isEmpty()) {
                    recipe.inputs[parameter.name()] = ids;
                    recipe.arguments.remove(parameter.name());
                }
            });
            refresh();
        });
        return box;
    }

    void showInput(const Parameter &parameter, const std::vector<Dataset> &implied)
    {
        const QList<int> chosen = recipe().inputs.value(parameter.name());
        QStringList names;
        for (const Dataset &dataset : implied)
            names << dataset.name;
        QList<std::pair<QString, int>> items{{chosen.size() > 1 ? names.join(", ")
                                              : chosen.isEmpty() && !names.isEmpty()
                                                  ? "auto: " + names.join(", ")
                                              : parameter.assign ? "or along a layer's line"
                                                                 : "none",
                                              0}};
        for (const Dataset *dataset : candidatesFor(m_workspace.scene(), m_id, parameter))
            items.append(
                {(chosen.size() > 1 && chosen.contains(dataset->id) ? "✓ " : "") + dataset->name,
                 dataset->id});
        showChoices(*m_inputs[parameter.name()], items, chosen.size() == 1 ? chosen.front() : 0);
    }

    void offerOutput(const Parameter &parameter)
    {
        const QString text = parameter.name() == "output" ? "Result" : parameter.label;
        m_outputs->addAction(text + "…", this, [this, &parameter] { save(parameter); })
            ->setObjectName("save_" + parameter.name());
    }

    void save(const Parameter &output)
    {
        const bool isGrid = output.name() == "output" && givesGrid(recipe());
        const QStringList suffixes = isGrid ? QStringList{"tif", "h5"} : output.suffixes;
        QStringList filters;
        for (const QString &suffix : suffixes)
            filters << QString("%1 (*.%2)").arg(suffix.toUpper(), suffix);
        Workspace &workspace = m_workspace;
        const RecipeQuestion question = workspace.models().results.answer(m_id)->question;
        const QString path = askSavePath(
            this, "Save the result", workspace.scene().dataset(m_id)->name + '.' + suffixes.front(),
            filters.join(";;"));
        if (path.isEmpty())
            return;
        workspace.run(
            "Saving " + path, workspace.models().results.writer(question, {{output.name(), path}}),
            [&workspace, path] {
                workspace.notify({Notice::Kind::Done, "Saved " + path});
            },
            Jobs::Loss::AFile);
    }

    Workspace &m_workspace;
    int m_id;
    const Operation &m_operation;
    Form *m_form = new Form;
    NamedInputs *m_named = nullptr;
    QMap<QString, QComboBox *> m_inputs;
    QLabel *m_status = createNote("recipeStatus");
    QLabel *m_figures = createNote("recipeFigures");
    QPushButton *m_save = new QPushButton("Save");
    QMenu *m_outputs = new QMenu(this);
    bool m_isNew = true;
};

} // namespace

InspectorPage *createRecipePage(Workspace &workspace, int dataset)
{
    return new RecipePage(workspace, dataset);
}

} // namespace tellurion
