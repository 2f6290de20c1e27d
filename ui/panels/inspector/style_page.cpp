#include "core/settings/layer_settings.h"
#include "core/settings/terrain_style.h"
#include "ui/panels/inspector/limits_editor.h"
#include "ui/panels/inspector/page.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/form.h"
#include "ui/workspace/style_keys.h"
#include "ui/workspace/window_words.h"
#include "ui/workspace/workspace.h"

#include <QToolButton>

namespace tellurion {
namespace {

class StylePage : public InspectorPage {
public:
    StylePage(Workspace &workspace, int dataset) : m_workspace(workspace), m_id(dataset)
    {
        const StyleKeys keys = styleKeysOf(workspace.scene(), dataset, workspace.activeView());
        auto *more = new QToolButton;
        more->setObjectName("advanced");
        more->setText("Advanced");
        more->setCheckable(true);
        more->setAutoRaise(true);
        more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        more->setArrowType(Qt::RightArrow);
        connect(more, &QToolButton::toggled, this, [=, this](bool isOpen) {
            more->setArrowType(isOpen ? Qt::DownArrow : Qt::RightArrow);
            m_advanced->setVisible(isOpen);
        });
        setLayout(createColumn({m_usual, more, m_advanced, emptyRoom}));
        m_advanced->hide();
        more->setVisible(!keys.advanced.isEmpty());
        if (QStringList{"layer.color_range", "terrain.color_range"}.contains(keys.usual.front()))
            addLimits(keys.usual.front());
        for (const QString &key : keys.usual + keys.advanced)
            (keys.usual.contains(key) ? m_usual : m_advanced)
                ->add(settingSpec(key), std::bind_front(&StylePage::take, this, key));
    }

    void refresh() override
    {
        const Scene &scene = m_workspace.scene();
        Settings settings = scene.settingsOf(m_workspace.activeView());
        if (m_id != 0)
            settings.overlay(scene.dataset(m_id)->settings);
        const std::shared_ptr<const DrawnView> drawn = m_workspace.drawn(m_workspace.activeView());
        if (m_limits && drawn) {
            const QStringList ends = drawn->meaningOfAuto("layer.color_range", m_id).split(',');
            m_limits->showCounts(m_workspace.models().distributions.of(m_id),
                                 {ends.value(0).toDouble(), ends.value(1).toDouble()},
                                 settings[setting::layerScale] == Scale::Log);
        }
        const Scene filled = m_workspace.models().results.filledIn(scene);
        for (Form *form : {m_usual, m_advanced}) {
            for (const QString &key : form->keys()) {
                form->editor(key)->suggest(suggestionsFor(filled, m_id, key));
                if (!form->isRefusing(key))
                    form->editor(key)->showValue(
                        settings.text(key), drawn ? drawn->meaningOfAuto(key, m_id) : QString());
            }
        }
    }

private:
    void addLimits(const QString &key)
    {
        const auto commit = [=, this](Interval limits, bool isDragged) {
            take(key,
                 QString::number(limits.first, 'g', 9) + ','
                     + QString::number(limits.second, 'g', 9),
                 isDragged);
        };
        m_usual->addWide(m_limits = new LimitsEditor(commit));
        auto *presets = new QWidget;
        auto *row = new QHBoxLayout(presets);
        row->setContentsMargins({});
        for (const auto &[text, value] :
             {std::pair("Auto", "auto"), {"2–98%", "2%,98%"}, {"All", "0%,100%"}}) {
            auto *button = new QToolButton;
            button->setText(text);
            button->setObjectName(QString("limits ") + value);
            button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
            connect(button, &QToolButton::clicked, this, [this, key, given = QString(value)] {
                take(given == "auto" ? key : "layer.color_range", given, false);
            });
            row->addWidget(button);
        }
        m_usual->addWide(presets);
    }

    QString take(const QString &key, const QString &value, bool isDragged)
    {
        const SettingSpec &spec = settingSpec(key);
        if (!spec.parse(value))
            return QString("It takes: %1 %2").arg(spec.rangeText(), spec.unit).trimmed() + '.';
        const QString refusal = m_workspace.tryEdit(
            QString("Set ") + spec.label,
            [&](Scene &scene) {
                if (spec.scope() != SettingSpec::Scope::Layer)
                    scene.set(m_workspace.activeView(), key, value);
                else if (Dataset *dataset = scene.dataset(m_id))
                    dataset->settings.set(key, value);
            },
            key);
        if (!isDragged)
            m_workspace.history().endDrag();
        return inWindowWords(refusal);
    }

    Workspace &m_workspace;
    int m_id;
    LimitsEditor *m_limits = nullptr;
    Form *m_usual = new Form;
    Form *m_advanced = new Form;
};

} // namespace

InspectorPage *createStylePage(Workspace &workspace, int dataset)
{
    return new StylePage(workspace, dataset);
}

} // namespace tellurion
