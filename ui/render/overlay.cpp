#include "ui/render/overlay.h"

#include "core/base/ticks.h"

#include <QPainterPath>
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
                    const QColor &background, QPainter *page)
{
    // A frame may have failed part of the way.
    if (m_imagePainter.isActive())
        m_imagePainter.end();
    if (m_image.size() != tile.size()) {
        m_image = QImage(tile.size(), QImage::Format_ARGB32_Premultiplied);
        m_painted = m_image.rect();
    }
    for (const QRect &part : std::exchange(m_painted, {})) {
        for (int y = part.top(); y <= part.bottom(); ++y)
            std::memset(m_image.scanLine(y) + 4L * part.x(), 0, 4UL * part.width());
    }
    m_background = background;
    const bool isDark = qGray(background.rgb()) < 128;
    m_ink = isDark ? QColor(0xe6, 0xe9, 0xef) : QColor(0x1c, 0x20, 0x28);
    m_paper = isDark ? QColor(0x0c, 0x0f, 0x15) : QColor(Qt::white);
    m_size = QSizeF(pictureSize) / pixelScale;
    m_legends = Legends::BottomRight;
    m_dataArea = {{}, m_size};
    m_isClipped = false;
    m_lastLegend = {};
    m_captionTop = margin;
    m_legendAreas.clear();
    m_colorBars.clear();
    m_columnLegends.clear();
    m_columnCaptions.clear();
    m_labels.clear();
    m_kept = {};

    m_painter = page ? page : &m_imagePainter;
    if (!page) {
        m_painter->begin(&m_image);
        m_painter->translate(-tile.topLeft());
    }
    m_painter->save();
    m_painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    m_painter->scale(pixelScale, pixelScale);
    m_painter->setFont(m_font);
    m_painter->setPen(m_ink);
}

void Overlay::end()
{
    if (m_legends == Legends::Column)
        inMargin([this] { paintColumn(); });
    paintLabels();
    m_painter->restore();
    if (m_imagePainter.isActive())
        m_imagePainter.end();
}

void Overlay::frameData(const QRectF &area, const QRectF &column)
{
    const QRectF all({}, m_size);
    for (const QRectF &strip : {QRectF(all.topLeft(), QPointF(all.right(), area.top())),
                                QRectF(QPointF(0, area.bottom()), all.bottomRight()),
                                QRectF(all.topLeft(), QPointF(area.left(), all.bottom())),
                                QRectF(QPointF(area.right(), 0), all.bottomRight())}) {
        paint(strip, [&](QPainter &painter) {
            painter.setRenderHint(QPainter::Antialiasing, false);
            painter.fillRect(strip, m_background);
        });
    }
    m_legends = Legends::Column;
    m_dataArea = area;
    m_column = column;
    m_isClipped = true;
}

void Overlay::inMargin(const std::function<void()> &painting)
{
    const bool wasClipped = std::exchange(m_isClipped, false);
    painting();
    m_isClipped = wasClipped;
}

void Overlay::paint(const QRectF &bounds, const std::function<void(QPainter &)> &painting)
{
    const QRectF area = m_isClipped ? bounds & m_dataArea : bounds;
    const QTransform toTile = m_painter->transform();
    const bool isPage = m_painter != &m_imagePainter;
    const QRect pixels =
        (isPage ? toTile.mapRect(area) : toTile.mapRect(area) & m_image.rect()).toAlignedRect();
    if (pixels.isEmpty())
        return;
    if (!isPage)
        m_painted += pixels;
    m_painter->save();
    m_painter->resetTransform();
    m_painter->setClipRect(pixels);
    m_painter->setTransform(toTile);
    painting(*m_painter);
    m_painter->restore();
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

/// `corner` is that of the text's bounds.
void Overlay::write(QPainter &painter, QPointF corner, const QString &text,
                    const QColor &color) const
{
    const QPointF baseline = corner + QPointF(2, 13);
    const bool isOnPaper =
        m_legends == Legends::Column && !m_isClipped && !m_dataArea.contains(corner);
    QColor halo = m_paper;
    halo.setAlphaF(color.alphaF());
    if (&painter != &m_imagePainter) {
        // The halo is a shape, so that a document holds the text once.
        QPainterPath letters;
        letters.addText(baseline, m_font, text);
        halo.setAlphaF(0.8F * halo.alphaF());
        if (!isOnPaper)
            painter.strokePath(letters,
                               QPen(halo, 2.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.setPen(color);
        return painter.drawText(baseline, text);
    }
    const ShapedText shaped = shape(text);
    const auto draw = [&](QPointF shift) {
        for (const QGlyphRun &run : shaped.runs)
            painter.drawGlyphRun(baseline + shift - QPointF(0, shaped.ascent), run);
    };
    halo.setAlphaF(0.6F * halo.alphaF());
    painter.setPen(halo);
    for (int i = 0; i < 9 && !isOnPaper; ++i) {
        if (const QPoint shift(i % 3 - 1, i / 3 - 1); !shift.isNull())
            draw(shift);
    }
    painter.setPen(color);
    draw({});
}

void Overlay::text(QPointF place, Qt::Alignment alignment, const QString &text, const QColor &color)
{
    const QRectF bounds = textBounds(place, alignment, text);
    paint(bounds, [&](QPainter &painter) {
        write(painter, bounds.topLeft(), text, color.isValid() ? color : m_ink);
    });
}

void Overlay::turnedText(QPointF place, double degrees, const QString &text)
{
    const QRectF upright = textBounds({}, Qt::AlignCenter, text);
    const QTransform turn = QTransform::fromTranslate(place.x(), place.y()).rotate(degrees);
    paint(turn.mapRect(upright), [&](QPainter &painter) {
        painter.setTransform(turn, true);
        write(painter, upright.topLeft(), text, m_ink);
    });
}

void Overlay::title(QPointF place, double width, const QString &text)
{
    const QRectF plain = textBounds({}, {}, text);
    const double scale = std::min(1.4, width / plain.width());
    const QRectF bounds(place, plain.size() * scale);
    paint(bounds, [&](QPainter &painter) {
        painter.setTransform(QTransform::fromTranslate(place.x(), place.y()).scale(scale, scale),
                             true);
        write(painter, {}, text, m_ink);
    });
    m_legendAreas << bounds;
    m_captionTop = bounds.bottom() + 2;
}

QStringList Overlay::wrapped(const QString &text, double width) const
{
    constexpr int mostLines = 4;
    QStringList lines;
    for (const QString &word : text.simplified().split(' ')) {
        if (!lines.isEmpty()
            && (lines.size() == mostLines || shape(lines.last() + ' ' + word).advance <= width))
            lines.last() += ' ' + word;
        else
            lines << word;
    }
    for (QString &line : lines) {
        if (shape(line).advance > width)
            line = QFontMetricsF(m_font).elidedText(line, Qt::ElideRight, width + 2);
    }
    return lines;
}

QRectF Overlay::placeLegend(QSizeF size, const QString &title)
{
    const bool isInColumn = m_legends == Legends::Column;
    const QStringList lines =
        wrapped(title, isInColumn ? m_column.width() : std::max(size.width(), 170.0));
    const double titleHeight = lineHeight * double(lines.size());
    for (const QString &line : lines)
        size.setWidth(std::max(size.width(), textBounds({}, {}, line).width()));
    QRectF card({}, size + QSizeF(2 * padding, titleHeight + 2 * padding));
    const QRectF room = QRectF({}, m_size).adjusted(margin, margin, -margin, -margin);
    if (isInColumn) {
        card.moveTopLeft({m_column.left() - padding + 2,
                          m_lastLegend.isNull() ? m_column.top() - padding
                                                : m_lastLegend.bottom() - padding / 2});
    } else {
        const bool goesUp = m_legends == Legends::BottomRight;
        card.moveRight(m_lastLegend.isNull() ? room.right() : m_lastLegend.right());
        card.moveTop(goesUp ? m_lastLegend.top() - padding - card.height()
                            : m_lastLegend.bottom() + padding);
        if (m_lastLegend.isNull() || card.top() < 0 || card.bottom() > m_size.height()) {
            card.moveRight(m_lastLegend.isNull() ? room.right() : m_lastLegend.left() - padding);
            card.moveTop(goesUp ? room.bottom() - card.height() : room.top());
        }
        paint(card, [&](QPainter &painter) {
            QColor fill = m_paper;
            fill.setAlphaF(0.72F);
            painter.setPen(Qt::NoPen);
            painter.setBrush(fill);
            painter.drawRoundedRect(card, 5, 5);
        });
    }
    m_lastLegend = card;
    m_legendAreas << card;
    for (qsizetype i = 0; i < lines.size(); ++i)
        text(card.topLeft() + QPointF(padding - 2, padding - 3 + lineHeight * double(i)), {},
             lines[i]);
    return card.adjusted(padding, padding + titleHeight, -padding, -padding);
}

void Overlay::paintColumn()
{
    QStringList lines;
    for (const QString &caption : std::as_const(m_columnCaptions))
        lines << wrapped(caption, m_column.width());
    double top = m_column.bottom() - columnFoot - lineHeight * double(lines.size());
    constexpr double aroundBar = 2 * lineHeight + 3 * padding;
    const double each =
        (top - m_column.top()) / double(std::max<qsizetype>(m_columnLegends.size(), 1));
    for (const auto &legend : std::as_const(m_columnLegends))
        legend(std::clamp(each - aroundBar, 36.0, 190.0));
    for (const QString &line : std::as_const(lines))
        text({m_column.left(), std::exchange(top, top + lineHeight)}, {}, line);
}

void Overlay::paintLabels()
{
    // Names matter more than the heights of contours.
    std::ranges::stable_sort(m_labels, {}, &Label::stance);
    QList<QRectF> taken = m_legendAreas;
    const auto takes = [&](const QRectF &bounds) {
        if (!m_dataArea.contains(bounds) || std::ranges::any_of(taken, [&](const QRectF &other) {
                return other.intersects(bounds);
            }))
            return false;
        taken << bounds;
        return true;
    };
    constexpr double gap = 5;
    const std::array<std::pair<QPointF, Qt::Alignment>, 4> sides{
        {{{gap, 0}, Qt::AlignLeft | Qt::AlignVCenter},
         {{-gap, 0}, Qt::AlignRight | Qt::AlignVCenter},
         {{0, -gap}, Qt::AlignHCenter | Qt::AlignBottom},
         {{0, gap}, Qt::AlignHCenter | Qt::AlignTop}}};
    for (const Label &label : std::as_const(m_labels)) {
        if (label.stance != Label::Stance::Beside) {
            const double degrees = label.stance == Label::Stance::Along ? label.degrees : 0;
            if (takes(QTransform()
                          .rotate(degrees)
                          .mapRect(textBounds({}, Qt::AlignCenter, label.text))
                          .translated(label.place)))
                turnedText(label.place, degrees, label.text);
            continue;
        }
        for (const auto &[shift, alignment] : sides) {
            if (takes(textBounds(label.place + shift, alignment, label.text))) {
                taken << QRectF(label.place - QPointF(gap, gap), QSizeF(2 * gap, 2 * gap));
                text(label.place + shift, alignment, label.text);
                break;
            }
        }
    }
}

void Overlay::caption(const QString &line)
{
    if (m_isPanel)
        return m_kept.captions.append(line);
    if (m_legends == Legends::Column)
        m_columnCaptions << line;
    if (m_legends == Legends::Column || m_legends == Legends::None)
        return;
    text({margin, m_captionTop}, {}, line);
    m_legendAreas << textBounds({margin, m_captionTop}, {}, line);
    m_captionTop += lineHeight;
}

} // namespace tellurion
