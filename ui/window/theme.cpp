#include "ui/window/theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleOption>
#include <QToolTip>

namespace tellurion {
namespace {

/// Fusion derives a box's outline from the background, and on a dark one it cannot be seen.
class OutlinedStyle : public QProxyStyle {
public:
    OutlinedStyle() : QProxyStyle("fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                       const QWidget *widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element != PE_IndicatorCheckBox && element != PE_IndicatorItemViewItemCheck)
            return;
        painter->save();
        painter->setPen(option->palette.color(QPalette::PlaceholderText));
        painter->setBrush(Qt::NoBrush);
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        painter->restore();
    }

    int styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                  QStyleHintReturn *data) const override
    {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons
                   ? 0
                   : QProxyStyle::styleHint(hint, option, widget, data);
    }
};

QPalette paletteOf(Theme theme)
{
    const auto pick = [&](QRgb dark, QRgb light) {
        return QColor(theme == Theme::Dark ? dark : light);
    };
    const QColor text = pick(0xdde1e8, 0x1d2129);
    const QColor faint = pick(0x7d8594, 0x868d99);
    QPalette palette(pick(0x30353f, 0xf6f7f9), pick(0x22262e, 0xeceef2));
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, faint);
    }
    palette.setColor(QPalette::PlaceholderText, faint);
    palette.setColor(QPalette::Base, pick(0x181b21, 0xffffff));
    palette.setColor(QPalette::AlternateBase, pick(0x1e2229, 0xf5f6f8));
    palette.setColor(QPalette::ToolTipBase, pick(0x30353f, 0xffffff));
    palette.setColor(QPalette::Highlight, pick(0x3d7fd6, 0x2f6fc4));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, pick(0x7ab4ff, 0x1f5fb4));
    return palette;
}

} // namespace

Theme storedTheme()
{
    return QSettings().value("theme") == "light" ? Theme::Light : Theme::Dark;
}

void applyTheme(Theme theme)
{
    if (!dynamic_cast<OutlinedStyle *>(QApplication::style()))
        QApplication::setStyle(new OutlinedStyle);
    QApplication::setPalette(paletteOf(theme));
    QToolTip::setPalette(paletteOf(theme));
    QSettings().setValue("theme", theme == Theme::Light ? "light" : "dark");
}

} // namespace tellurion
