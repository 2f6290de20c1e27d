#pragma once

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>

#include <functional>
#include <optional>

namespace tellurion {

/// Gives a control the name that tests find it by, and the one that a screen reader says.
template<typename Widget>
Widget *named(Widget *widget, const QString &objectName, const QString &accessibleName,
              const QString &tip = {})
{
    widget->setObjectName(objectName);
    widget->setAccessibleName(accessibleName);
    widget->setToolTip(tip);
    return widget;
}

/// Its text is never taken for markup.
QLabel *createLabel(const QString &text = {}, const QString &objectName = {});
/// Plain text that wraps, can be copied, and never widens its dock.
QLabel *createNote(const QString &objectName = {});
QPushButton *createButton(const QString &text, const QString &objectName, const QString &tip,
                          const std::function<void()> &run);
/// A flat cross, with `text` as its tip.
QAbstractButton *createCross(const QString &text, const std::function<void()> &run);
/// They accept and reject the dialog.
QDialogButtonBox *createDialogButtons(QDialog &dialog, QDialogButtonBox::StandardButtons buttons);

/// A widget or a layout, with its share of the spare room.
struct LayoutCell {
    // NOLINTNEXTLINE(google-explicit-constructor)
    constexpr LayoutCell(QObject *content, int stretch = 0) : content(content), stretch(stretch) {}

    QObject *content;
    int stretch;
};
/// Takes the room that nothing else wants.
inline constexpr LayoutCell emptyRoom(nullptr);

/// By default the margins and the spacing are the style's.
QBoxLayout *createRow(std::initializer_list<LayoutCell> cells, std::optional<QMargins> margins = {},
                      int spacing = -1);
QBoxLayout *createColumn(std::initializer_list<LayoutCell> cells,
                         std::optional<QMargins> margins = {}, int spacing = -1);

} // namespace tellurion
