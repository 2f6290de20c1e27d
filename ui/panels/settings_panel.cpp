#include "core/settings/layer_settings.h"
#include "ui/panels/panel.h"
#include "ui/panels/setting_editor.h"
#include "ui/workspace/workspace.h"

#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>

namespace tellurion {
namespace {

QString groupOf(const SettingSpec &spec)
{
    return QString(spec.key).section('.', 0, 0);
}

/// Whether a layer.* setting changes how this dataset looks.
bool bearsOn(const SettingSpec &spec, const Dataset &dataset)
{
    const QStringList ofGrids{setting::layerColorMap.key, setting::layerColorRange.key,
                              setting::layerTitle.key};
    if (qstrcmp(spec.key, setting::layerHideLow.key) == 0)
        return bool(dataset.as<Values>());
    if (qstrcmp(spec.key, setting::layerShaded.key) == 0)
        return dataset.terrain() || dataset.isDraped();
    if (ofGrids.contains(spec.key))
        return dataset.terrain() || dataset.as<Values>();
    return qstrcmp(spec.key, setting::layerOpacity.key) == 0 ? dataset.isDraped()
                                                             : bool(dataset.as<Vectors>());
}

/// Every setting that bears on the active view, by group.
class SettingsPanel : public QWidget {
public:
    explicit SettingsPanel(Workspace &workspace)
        : m_workspace(workspace), m_search(new QLineEdit), m_form(new QFormLayout)
    {
        m_search->setClearButtonEnabled(true);
        auto *rows = new QWidget;
        rows->setLayout(m_form);
        m_form->setVerticalSpacing(3);
        m_form->setContentsMargins(6, 0, 6, 6);
        QStringList groups{"layer", "result", "bodies", "terrain"};
        for (const SettingSpec &spec : settingSpecs())
            groups << groupOf(spec);
        groups.removeDuplicates();
        for (const QString &group : groups)
            addGroup(group);
        auto *scroll = new QScrollArea;
        scroll->setWidget(rows);
        scroll->setWidgetResizable(true);
        scroll->setFrameShape(QFrame::NoFrame);
        scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        auto *layout = new QVBoxLayout(this);
        layout->setContentsMargins(4, 4, 4, 0);
        layout->addWidget(m_search);
        layout->addWidget(scroll);

        connect(m_search, &QLineEdit::textChanged, this, &SettingsPanel::showRows);
        connect(&workspace, &Workspace::activeViewChanged, this, &SettingsPanel::showRows);
        connect(&workspace, &Workspace::selectionChanged, this, &SettingsPanel::showRows);
        connect(&workspace, &Workspace::sceneChanged, this,
                [this] { m_shownFor == situation() ? showValues() : showRows(); });
    }

protected:
    void showEvent(QShowEvent *) override { showRows(); }

private:
    void addGroup(const QString &group)
    {
        auto *heading = new QLabel("<b>" + group.left(1).toUpper() + group.mid(1) + "</b>");
        heading->setContentsMargins(0, 8, 0, 2);
        heading->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        m_form->addRow(heading);
        m_headings.insert(group, heading);
        for (const SettingSpec &spec : settingSpecs()) {
            if (groupOf(spec) != group)
                continue;
            auto *editor = new SettingEditor(spec, [this, &spec](const QString &value) {
                if (!take(spec, value))
                    showValues();
            });
            const QString unit = spec.unit;
            auto *label =
                new QLabel(unit.isEmpty() ? spec.label : QString("%1 (%2)").arg(spec.label, unit));
            const QString tip =
                QString("<p>%1</p><p>%2 %3<br><code>--set %4</code></p>")
                    .arg(QString(spec.help).toHtmlEscaped(), spec.rangeText(), unit, spec.key);
            label->setToolTip(tip);
            editor->setToolTip(tip);
            m_form->addRow(label, editor);
            m_editors << editor;
        }
    }

    const Dataset *selected() const
    {
        return m_workspace.scene().dataset(m_workspace.selectedDataset());
    }

    /// What in the scene decides the rows.
    QVariantList situation() const
    {
        const Scene &scene = m_workspace.scene();
        return {selected() ? int(selected()->data.index()) : -1,
                selected() ? selected()->name : QString(), int(scene.measurements.map),
                int(scene.views.at(m_workspace.activeView()).camera.mode)};
    }

    bool take(const SettingSpec &spec, const QString &value)
    {
        if (spec.scope() != SettingSpec::Scope::Layer)
            return m_workspace.set(spec.key, value);
        return m_workspace.edit([&](Scene &scene) {
            for (Dataset &dataset : scene.datasets) {
                if (dataset.id == m_workspace.selectedDataset())
                    dataset.settings.set(spec.key, value);
            }
        });
    }

    bool isWanted(const SettingSpec &spec) const
    {
        if (spec.scope() == SettingSpec::Scope::Layer
            && !(selected() && bearsOn(spec, *selected())))
            return false;
        if (const QString words = m_search->text().trimmed(); !words.isEmpty())
            return QString("%1 %2 %3")
                .arg(spec.key, spec.label, spec.help)
                .contains(words, Qt::CaseInsensitive);
        const Scene &scene = m_workspace.scene();
        if (groupOf(spec) == "result")
            return scene.measurements.map != Measurements::Map::None;
        if (m_workspace.activeView() == OrbitView)
            return groupOf(spec) != "sun";
        const QStringList notOfMaps{setting::cameraAzimuth.key, setting::cameraElevation.key,
                                    setting::cameraFieldOfView.key, setting::cameraEyeHeight.key};
        if (scene.views[TerrainView].camera.mode == CameraMode::Map && notOfMaps.contains(spec.key))
            return false;
        if (groupOf(spec) == "risk" || groupOf(spec) == "sky"
            || qstrcmp(spec.key, "camera.place") == 0)
            return false;
        return groupOf(spec) != "orbits" && groupOf(spec) != "bodies"
               && qstrcmp(spec.key, setting::cameraFrame.key) != 0;
    }

    void showRows()
    {
        m_search->setPlaceholderText(
            QString("Search the %1 view's settings")
                .arg(m_workspace.activeView() == OrbitView ? "orbit" : "terrain"));
        m_shownFor = situation();
        m_headings["layer"]->setText(
            "<b>Layer: " + (selected() ? selected()->name.toHtmlEscaped() : QString()) + "</b>");
        QSet<QString> shown;
        for (SettingEditor *editor : m_editors) {
            m_form->setRowVisible(editor, isWanted(editor->spec()));
            if (isWanted(editor->spec()))
                shown << groupOf(editor->spec());
        }
        for (const auto &[group, heading] : m_headings.asKeyValueRange())
            m_form->setRowVisible(heading, shown.contains(group));
        showValues();
    }

    void showValues()
    {
        if (!isVisible())
            return;
        Settings settings = m_workspace.scene().settingsOf(m_workspace.activeView());
        if (selected())
            settings.overlay(selected()->settings);
        for (SettingEditor *editor : m_editors)
            editor->showValue(settings.text(editor->spec().key));
    }

    Workspace &m_workspace;
    QLineEdit *m_search;
    QFormLayout *m_form;
    QList<SettingEditor *> m_editors;
    QMap<QString, QLabel *> m_headings;
    QVariantList m_shownFor;
};

} // namespace

Panel settingsPanel()
{
    return {"settings", "Settings", Qt::RightDockWidgetArea, 0,
            [](Workspace &workspace) -> QWidget * { return new SettingsPanel(workspace); }};
}

} // namespace tellurion
