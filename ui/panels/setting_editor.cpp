#include "ui/panels/setting_editor.h"

#include "ui/widgets/saving.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QSlider>
#include <QToolButton>
#include <QWheelEvent>

namespace tellurion {
namespace {

using Kind = SettingSpec::Kind;

constexpr int editorSliderSteps = 360;

/// Lets the wheel scroll the panel, and not change whatever passes under the pointer.
template<typename Widget>
class WheelDeaf : public Widget {
public:
    using Widget::Widget;

protected:
    void wheelEvent(QWheelEvent *event) override { event->ignore(); }
};

bool isLogarithmic(const SettingSpec &spec)
{
    return spec.minimum > 0 && spec.maximum / spec.minimum > 500;
}

} // namespace

SettingEditor::SettingEditor(const SettingSpec &spec, Commit commit)
    : m_spec(spec), m_commit(std::move(commit))
{
    setObjectName(spec.key);
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    if (spec.kind == Kind::Switch) {
        row->addWidget(m_switch = new QCheckBox);
        connect(m_switch, &QCheckBox::clicked, this,
                [this](bool isOn) { m_commit(isOn ? "on" : "off"); });
    } else if (spec.kind == Kind::Choice) {
        row->addWidget(m_choice = new WheelDeaf<QComboBox>);
        m_choice->addItems(spec.choices);
        connect(m_choice, &QComboBox::textActivated, this, m_commit);
    } else {
        if (spec.kind == Kind::Number
            && (isLogarithmic(spec) || spec.maximum - spec.minimum <= 720))
            addSlider();
        addText();
        if (spec.kind == Kind::Color || spec.kind == Kind::File)
            addChooser();
    }
}

void SettingEditor::addText()
{
    layout()->addWidget(m_text = new QLineEdit);
    m_text->setPlaceholderText(m_spec.defaultValue);
    m_text->setMinimumWidth(60);
    if (m_slider)
        m_text->setFixedWidth(64);
    connect(m_text, &QLineEdit::editingFinished, this, [this] {
        if (!m_text->isModified())
            return;
        m_text->setModified(false);
        m_commit(m_text->text().isEmpty() ? m_spec.defaultValue : m_text->text());
    });
}

void SettingEditor::addSlider()
{
    layout()->addWidget(m_slider = new WheelDeaf<QSlider>(Qt::Horizontal));
    m_slider->setRange(0, editorSliderSteps);
    connect(m_slider, &QSlider::valueChanged, this, [this](int step) {
        m_commit(QString::number(std::clamp(QString::number(sliderValue(step), 'g', 3).toDouble(),
                                            m_spec.minimum, m_spec.maximum)));
    });
}

void SettingEditor::addChooser()
{
    auto *button = new QToolButton;
    button->setText("…");
    layout()->addWidget(button);
    connect(button, &QToolButton::clicked, this, [this] {
        if (m_spec.kind == Kind::File) {
            if (const QString path = QFileDialog::getOpenFileName(this, m_spec.label, lastFolder());
                !path.isEmpty())
                m_commit(path);
        } else if (const QColor color = QColorDialog::getColor(m_text->text(), this, m_spec.label);
                   color.isValid()) {
            m_commit(color.name());
        }
    });
}

double SettingEditor::sliderValue(int step) const
{
    const double share = double(step) / editorSliderSteps;
    return isLogarithmic(m_spec) ? m_spec.minimum * std::pow(m_spec.maximum / m_spec.minimum, share)
                                 : std::lerp(m_spec.minimum, m_spec.maximum, share);
}

void SettingEditor::showValue(const QString &value)
{
    if (m_switch)
        m_switch->setChecked(value == "on");
    if (m_choice)
        m_choice->setCurrentText(value);
    bool isNumber = false;
    const double number = value.toDouble(&isNumber);
    const QString text = isNumber && m_slider ? QString::number(number, 'g', 5) : value;
    if (m_text && !m_text->isModified() && m_text->text() != text) {
        m_text->setText(text);
        m_text->setCursorPosition(0);
    }
    if (m_slider && isNumber && !m_slider->isSliderDown()) {
        int step = 0;
        while (step < editorSliderSteps && sliderValue(step) + sliderValue(step + 1) < 2 * number)
            ++step;
        const QSignalBlocker blocker(m_slider);
        m_slider->setValue(step);
    }
}

} // namespace tellurion
