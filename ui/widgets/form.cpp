#include "ui/widgets/form.h"

#include "ui/widgets/controls.h"

#include <QFormLayout>
#include <QLabel>

namespace tellurion {

Form::Form() : m_layout(new QFormLayout(this))
{
    m_layout->setContentsMargins({});
    m_layout->setVerticalSpacing(3);
    m_layout->setRowWrapPolicy(QFormLayout::WrapLongRows);
    m_layout->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
}

SettingEditor *Form::add(const SettingSpec &spec,
                         const std::function<QString(const QString &, bool)> &commit)
{
    auto *editor = new SettingEditor(
        spec, [=, this, key = QString(spec.key)](const QString &value, bool isDragged) {
            m_rows[key].isRefusing = false;
            const QString refusal = commit(value, isDragged);
            if (!refusal.isEmpty() || !m_rows[key].error->text().isEmpty())
                showError(key, refusal);
            m_rows[key].isRefusing = !refusal.isEmpty();
        });
    add(spec, editor);
    return editor;
}

void Form::add(const SettingSpec &spec, QWidget *control)
{
    const QString unit = spec.kind == SettingSpec::Kind::Duration ? "" : spec.unit;
    auto *label =
        new QLabel(unit.isEmpty() ? spec.label : QString("%1 (%2)").arg(spec.label, unit));
    const QString tip =
        QString("<p>%1</p><p><code>%2</code>: %3 %4</p>")
            .arg(QString(spec.help).toHtmlEscaped(), spec.key, spec.rangeText(), unit);
    label->setToolTip(tip);
    control->setToolTip(tip);
    control->setAccessibleName(spec.label);
    m_layout->addRow(label, control);
    QLabel *error = createNote(QString(spec.key) + "Error");
    error->setStyleSheet("color: #e05252");
    m_layout->addRow(error);
    m_layout->setRowVisible(error, false);
    m_rows[spec.key] = {control, error};
}

void Form::addWide(QWidget *widget)
{
    m_layout->addRow(widget);
}

SettingEditor *Form::editor(const QString &key) const
{
    return dynamic_cast<SettingEditor *>(m_rows.value(key).control);
}

void Form::setRowShown(const QString &key, bool isShown)
{
    if (m_rows[key].control->isHidden() == isShown
        || !m_rows[key].control->testAttribute(Qt::WA_WState_ExplicitShowHide))
        m_layout->setRowVisible(m_rows[key].control, isShown);
    if (!isShown)
        showError(key, {});
}

void Form::showError(const QString &key, const QString &text)
{
    QLabel *error = m_rows[key].error;
    if (error->text() == text)
        return;
    error->setText(text);
    m_layout->setRowVisible(error, !text.isEmpty());
}

} // namespace tellurion
