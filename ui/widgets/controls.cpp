#include "ui/widgets/controls.h"

#include "ui/widgets/icons.h"

#include <QDialog>
#include <QToolButton>

namespace tellurion {
namespace {

QBoxLayout *filledBox(QBoxLayout *box, std::initializer_list<LayoutCell> cells,
                      std::optional<QMargins> margins, int spacing)
{
    if (margins)
        box->setContentsMargins(*margins);
    box->setSpacing(spacing);
    for (const auto &[content, stretch] : cells) {
        if (auto *widget = qobject_cast<QWidget *>(content))
            box->addWidget(widget, stretch);
        else if (auto *layout = qobject_cast<QLayout *>(content))
            box->addLayout(layout, stretch);
        else
            box->addStretch();
    }
    return box;
}

} // namespace

QLabel *createLabel(const QString &text, const QString &objectName)
{
    auto *label = new QLabel(text);
    label->setObjectName(objectName);
    label->setTextFormat(Qt::PlainText);
    return label;
}

QLabel *createNote(const QString &objectName)
{
    QLabel *note = createLabel({}, objectName);
    note->setWordWrap(true);
    note->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    note->setSizePolicy(policy);
    return note;
}

QPushButton *createButton(const QString &text, const QString &objectName, const QString &tip,
                          const std::function<void()> &run)
{
    QPushButton *button = named(new QPushButton(text), objectName, {}, tip);
    QObject::connect(button, &QPushButton::clicked, button, run);
    return button;
}

QAbstractButton *createCross(const QString &text, const std::function<void()> &run)
{
    auto *button = new QToolButton;
    button->setIcon(lineIcon("close"));
    button->setText(text);
    button->setToolTip(text);
    button->setAutoRaise(true);
    QObject::connect(button, &QToolButton::clicked, button, run);
    return button;
}

QDialogButtonBox *createDialogButtons(QDialog &dialog, QDialogButtonBox::StandardButtons buttons)
{
    auto *box = new QDialogButtonBox(buttons);
    QObject::connect(box, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(box, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    return box;
}

QBoxLayout *createRow(std::initializer_list<LayoutCell> cells, std::optional<QMargins> margins,
                      int spacing)
{
    return filledBox(new QHBoxLayout, cells, margins, spacing);
}

QBoxLayout *createColumn(std::initializer_list<LayoutCell> cells, std::optional<QMargins> margins,
                         int spacing)
{
    return filledBox(new QVBoxLayout, cells, margins, spacing);
}

} // namespace tellurion
