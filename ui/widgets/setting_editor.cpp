
#include "ui/widgets/setting_editor.h"

#include "core/settings/color_map.h"
#include "ui/widgets/icons.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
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

QIcon swatchOf(const ColorMap &map)
{
    QImage image(ColorMap::size, 1, QImage::Format_RGB32);
    for (int i = 0; i < ColorMap::size; ++i)
        image.setPixelColor(i, 0,
                            QColor::fromRgbF(map.colors[i].r, map.colors[i].g, map.colors[i].b));
    return QPixmap::fromImage(image.scaled(96, 24));
}

} // namespace

QComboBox *createChoiceBox()
{
    auto *box = new WheelDeaf<QComboBox>;
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(4);
    return box;
}

void showChoices(QComboBox &box, const QList<std::pair<QString, int>> &items, int chosen)
{
    QList<std::pair<QString, int>> listed;
    for (int i = 0; i < box.count(); ++i)
        listed.append({box.itemText(i), box.itemData(i).toInt()});
    if (listed != items) {
        box.clear();
        for (const auto &[text, id] : items)
            box.addItem(text, id);
    }
    box.setCurrentIndex(std::max(box.findData(chosen), 0));
}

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
                [this](bool isOn) { m_commit(isOn ? "on" : "off", false); });
    } else if (spec.kind == Kind::Choice) {
        addChoice();
    } else {
        if (spec.kind == Kind::Number && !spec.defaultValue.isEmpty()
            && QString(spec.key).contains('.')
            && (isLogarithmic(spec) || spec.maximum - spec.minimum <= 720))
            addSlider();
        addText();
    }
    if (spec.kind == Kind::Color) {
        auto *button = new QToolButton;
        button->setText("…");
        row->addWidget(button);
        connect(button, &QToolButton::clicked, this, [this] {
            if (const QColor color = QColorDialog::getColor(m_text->text(), this, m_spec.label);
                color.isValid())
                m_commit(color.name(), false);
        });
    }
    for (QWidget *control : findChildren<QWidget *>(Qt::FindDirectChildrenOnly)) {
        control->setAccessibleName(spec.label);
        control->setAccessibleDescription(spec.help);
        setFocusProxy(m_text ? m_text : control);
    }
}

void SettingEditor::addChoice()
{
    layout()->addWidget(m_choice = createChoiceBox());
    const bool isOfColors = m_spec.choices.contains("viridis");
    for (const QString &choice : m_spec.choices)
        m_choice->addItem(isOfColors && ColorMap::names().contains(choice)
                              ? swatchOf(ColorMap::named(choice))
                              : QIcon(),
                          choice);
    if (isOfColors)
        m_choice->setIconSize({40, 10});
    connect(m_choice, &QComboBox::activated, this,
            [this](int index) { m_commit(m_spec.choices[index], false); });
}

void SettingEditor::addText()
{
    layout()->addWidget(m_text = new QLineEdit);
    m_text->setMinimumWidth(48);
    if (m_slider)
        m_text->setFixedWidth(56);
    connect(m_text, &QLineEdit::editingFinished, this, [this] {
        if (!m_text->isModified())
            return;
        m_text->setModified(false);
        m_commit(m_text->text().isEmpty() ? m_spec.defaultValue : m_text->text(), false);
    });
}

void SettingEditor::commitAsTyped()
{
    connect(m_text, &QLineEdit::textEdited, this,
            [this](const QString &text) { m_commit(text, true); });
}

void SettingEditor::suggest(const QStringList &words)
{
    m_suggestions = words;
    if (!m_suggest && !words.isEmpty()) {
        m_suggest = m_text->addAction(lineIcon("lower"), QLineEdit::TrailingPosition);
        m_suggest->setText("Choose");
        m_text->findChild<QToolButton *>()->setAccessibleName(QString("Choose: ") + m_spec.label);
        connect(m_suggest, &QAction::triggered, this, [this] {
            auto *menu = new QMenu(this);
            menu->setAttribute(Qt::WA_DeleteOnClose);
            for (const QString &word : m_spec.choices + m_suggestions)
                menu->addAction(QString(word).replace('&', "&&"), this,
                                [=, this] { m_commit(word, false); });
            menu->popup(m_text->mapToGlobal(m_text->rect().bottomLeft()));
        });
    }
}

void SettingEditor::addSlider()
{
    layout()->addWidget(m_slider = new WheelDeaf<QSlider>(Qt::Horizontal));
    m_slider->setRange(0, editorSliderSteps);
    const auto commit = [this] {
        const double rounded = QString::number(sliderValue(m_slider->value()), 'g', 3).toDouble();
        m_commit(QString::number(std::clamp(rounded, m_spec.minimum, m_spec.maximum)),
                 m_slider->isSliderDown());
    };
    connect(m_slider, &QSlider::valueChanged, this, commit);
    connect(m_slider, &QSlider::sliderReleased, this, commit);
}

double SettingEditor::sliderValue(int step) const
{
    const double share = double(step) / editorSliderSteps;
    return isLogarithmic(m_spec) ? m_spec.minimum * std::pow(m_spec.maximum / m_spec.minimum, share)
                                 : std::lerp(m_spec.minimum, m_spec.maximum, share);
}

void SettingEditor::showValue(const QString &value, const QString &meaning)
{
    if (m_switch)
        m_switch->setChecked(value == "on");
    const QString automatic = meaning.isEmpty() ? "auto" : "auto: " + meaning;
    if (m_choice && m_spec.choices.front() == "auto")
        m_choice->setItemText(0, value == "auto" ? automatic : "auto");
    if (m_choice)
        m_choice->setCurrentIndex(int(m_spec.choices.indexOf(value)));
    if (m_text)
        m_text->setPlaceholderText(m_spec.defaultValue == "auto"
                                       ? (m_slider && !meaning.isEmpty() ? meaning : automatic)
                                   : m_spec.defaultValue.isEmpty() ? meaning
                                                                   : m_spec.defaultValue);
    bool isNumber = false;
    const double number = value.toDouble(&isNumber);
    const QString text = isNumber && m_slider ? QString::number(number, 'g', 5)
                         : value == m_spec.defaultValue && m_spec.choices.contains(value)
                             ? QString()
                             : value.trimmed();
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
