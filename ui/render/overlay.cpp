#include "ui/render/overlay.h"

#include "core/base/ticks.h"

#include <QTextLayout>

#include <cstring>

namespace tellurion {
namespace {

constexpr double lineHeight = 17;
constexpr double padding = 8;

} // namespace

Overlay::Overlay() : m_font("DejaVu Sans")
{
    // Unhinted text keeps its proportions at every scale.
    m_font.setPixelSize(12);
    m_font.setHintingPreference(QFont::PreferNoHinting);
    m_font.setStyleStrategy(QFont::NoSubpixelAntialias);
}

void Overlay::begin(QSize pictureSize, const QRect &tile, double pixelScale,
                    const QColor &background)
{
    end();
    if (m_image.size() != tile.size()) {
        m_image = QImage(tile.size(), QImage::Format_ARGB32_Premultiplied);
        m_painted = m_image.rect();
    }
    for (const QRect &part : std::exchange(m_painted, {})) {
        for (int y = part.top(); y <= part.bottom(); ++y)
            std::memset(m_image.scanLine(y) + 4L * part.x(), 0, 4UL * part.width());
    }
    const bool isDark = qGray(background.rgb()) < 128;
    m_ink = isDark ? QColor(0xe6, 0xe9, 0xef) : QColor(0x1c, 0x20, 0x28);
    m_paper = isDark ? QColor(0x0c, 0x0f, 0x15) : QColor(Qt::white);
    m_size = QSizeF(pictureSize) / pixelScale;
    m_legendBottom = m_size.height() - margin;
    m_captionTop = margin;
    m_legendAreas.clear();

    m_painter.begin(&m_image);
    m_painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    m_painter.translate(-tile.topLeft());
    m_painter.scale(pixelScale, pixelScale);
    m_painter.setFont(m_font);
    m_painter.setPen(m_ink);
}

void Overlay::end()
{
    if (m_painter.isActive())
        m_painter.end();
}

void Overlay::paint(const QRectF &bounds, const std::function<void(QPainter &)> &painting)
{
    const QTransform toTile = m_painter.transform();
    const QRect pixels = toTile.mapRect(bounds).intersected(m_image.rect()).toAlignedRect();
    if (pixels.isEmpty())
        return;
    m_painted += pixels;
    m_painter.save();
    m_painter.resetTransform();
    m_painter.setClipRect(pixels);
    m_painter.setTransform(toTile);
    painting(m_painter);
    m_painter.restore();
}

Overlay::ShapedText Overlay::shape(const QString &text) const
{
    if (const ShapedText *known = m_shapedTexts.object(text))
        return *known;
    QTextLayout layout(text, m_font);
    layout.beginLayout();
    const QTextLine line = layout.createLine();
    layout.endLayout();
    const ShapedText shaped{line.glyphRuns(), line.ascent(), line.horizontalAdvance()};
    m_shapedTexts.insert(text, new ShapedText(shaped));
    return shaped;
}

QRectF Overlay::textBounds(QPointF place, Qt::Alignment alignment, const QString &text) const
{
    const QSizeF size(shape(text).advance + 4, lineHeight);
    const double across = alignment & Qt::AlignRight ? 1 : alignment & Qt::AlignHCenter ? 0.5 : 0;
    const double down = alignment & Qt::AlignBottom ? 1 : alignment & Qt::AlignVCenter ? 0.5 : 0;
    return {place - QPointF(size.width() * across, size.height() * down), size};
}

void Overlay::text(QPointF place, Qt::Alignment alignment, const QString &text, const QColor &color)
{
    const QRectF bounds = textBounds(place, alignment, text);
    paint(bounds, [&](QPainter &painter) {
        const ShapedText shaped = shape(text);
        const QPointF corner = bounds.topLeft() + QPointF(2, 13 - shaped.ascent);
        const auto write = [&](QPointF shift) {
            for (const QGlyphRun &run : shaped.runs)
                painter.drawGlyphRun(corner + shift, run);
        };
        QColor halo = m_paper;
        halo.setAlphaF(0.55F * (color.isValid() ? color.alphaF() : 1));
        painter.setPen(halo);
        for (const QPointF shift : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)})
            write(shift);
        painter.setPen(color.isValid() ? color : m_ink);
        write({});
    });
}

QRectF Overlay::placeLegend(QSizeF size, const QString &title)
{
    const double width = std::max(size.width(), textBounds({}, {}, title).width()) + 2 * padding;
    const double height = size.height() + lineHeight + 2 * padding;
    const QRectF card(m_size.width() - margin - width, m_legendBottom - height, width, height);
    m_legendBottom = card.top() - padding;
    m_legendAreas << card;
    paint(card, [&](QPainter &painter) {
        QColor fill = m_paper;
        fill.setAlphaF(0.66F);
        painter.setPen(Qt::NoPen);
        painter.setBrush(fill);
        painter.drawRoundedRect(card, 5, 5);
    });
    text(card.topLeft() + QPointF(padding - 2, padding - 3), {}, title);
    return card.adjusted(padding, padding + lineHeight, -padding, -padding);
}

void Overlay::colorBar(const QString &title, const QList<QColor> &colors, double low, double high)
{
    constexpr double barWidth = 12;
    constexpr double tickLength = 4;
    const double height = std::clamp(m_size.height() * 0.24, 60.0, 190.0);
    const std::vector<Tick> ticks = niceTicks(low, high, int(height / 22));
    double labelWidth = 0;
    for (const Tick &tick : ticks)
        labelWidth = std::max(labelWidth, textBounds({}, {}, tick.label).width());
    const QRectF area = placeLegend({barWidth + tickLength + labelWidth + 1, height + 8}, title);
    const QRectF bar(area.left(), area.top() + 5, barWidth, height);
    const auto levelOf = [&](const Tick &tick) {
        return bar.bottom() - height * (high > low ? (tick.value - low) / (high - low) : 0.5);
    };
    paint(area, [&](QPainter &painter) {
        QLinearGradient gradient(bar.bottomLeft(), bar.topLeft());
        for (qsizetype i = 0; i < colors.size(); ++i)
            gradient.setColorAt(double(i) / double(std::max<qsizetype>(colors.size() - 1, 1)),
                                colors[i]);
        painter.fillRect(bar, gradient);
        for (const Tick &tick : ticks)
            painter.fillRect(QRectF(bar.right(), levelOf(tick) - 0.5, tickLength, 1), m_ink);
    });
    for (const Tick &tick : ticks)
        text({bar.right() + tickLength + 1, levelOf(tick)}, Qt::AlignVCenter, tick.label);
}

void Overlay::key(const QString &title, const QList<std::pair<QColor, QString>> &entries)
{
    constexpr double swatch = 13;
    double labelWidth = 0;
    for (const auto &entry : entries)
        labelWidth = std::max(labelWidth, textBounds({}, {}, entry.second).width());
    const QRectF area =
        placeLegend({swatch + labelWidth, lineHeight * double(entries.size())}, title);
    QPointF place(area.left(), area.top() + lineHeight / 2);
    for (const auto &entry : entries) {
        paint(area, [&](QPainter &painter) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(entry.first);
            painter.drawEllipse(place + QPointF(5, 0), 4, 4);
        });
        text(place + QPointF(swatch, 0), Qt::AlignVCenter, entry.second);
        place.ry() += lineHeight;
    }
}

void Overlay::caption(const QString &line)
{
    text({margin, m_captionTop}, {}, line);
    m_legendAreas << textBounds({margin, m_captionTop}, {}, line);
    m_captionTop += lineHeight;
}

} // namespace tellurion
