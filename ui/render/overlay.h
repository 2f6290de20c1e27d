#pragma once

#include <QCache>
#include <QColor>
#include <QGlyphRun>
#include <QImage>
#include <QPainter>
#include <QRegion>

#include <functional>

namespace tellurion {

/// What is painted over a picture: labels, legends, bars and the clock. Coordinates are those of
/// the whole picture in points, which are pixels at scale 1, from its top left; the overlay cuts
/// out the tile. Only the areas that were painted are cleared, uploaded and blended.
class Overlay {
public:
    /// Space to keep from the picture's edges, in points.
    static constexpr double margin = 14;

    Overlay();

    /// Clears the overlay for a tile, given in pixels, of a picture.
    void begin(QSize pictureSize, const QRect &tile, double pixelScale, const QColor &background);
    void end();

    QSizeF size() const { return m_size; }
    /// A colour for text and lines that stands out from the background, and its opposite.
    QColor ink() const { return m_ink; }
    QColor paper() const { return m_paper; }

    /// Runs `painting`, clipped to `bounds`, with an anti-aliased painter that has the overlay's
    /// font and ink. Keep the bounds tight: they are the cost.
    void paint(const QRectF &bounds, const std::function<void(QPainter &)> &painting);

    /// Where text() would paint. `alignment` says which side or corner of the text is at `place`.
    QRectF textBounds(QPointF place, Qt::Alignment alignment, const QString &text) const;
    /// One line of plain text with a halo; in ink unless a colour is given.
    void text(QPointF place, Qt::Alignment alignment, const QString &text,
              const QColor &color = {});

    /// Legends stack up from the bottom right corner. `colors` run evenly from `low` to `high`.
    void colorBar(const QString &title, const QList<QColor> &colors, double low, double high);
    void key(const QString &title, const QList<std::pair<QColor, QString>> &entries);
    /// Lines of text stack down from the top left corner. The renderer writes the date first.
    void caption(const QString &line);
    /// Where the legends and captions so far lie, for labels to keep off.
    const QList<QRectF> &legendAreas() const { return m_legendAreas; }

    /// Premultiplied ARGB32 of the tile, and the part of it that holds anything.
    const QImage &image() const { return m_image; }
    const QRegion &paintedRegion() const { return m_painted; }

private:
    /// Shaping costs several times as much as painting, and most texts recur in every frame.
    struct ShapedText {
        QList<QGlyphRun> runs;
        double ascent = 0;
        double advance = 0;
    };

    ShapedText shape(const QString &text) const;
    QRectF placeLegend(QSizeF size, const QString &title);

    QImage m_image;
    QRegion m_painted;
    QPainter m_painter;
    QFont m_font;
    mutable QCache<QString, ShapedText> m_shapedTexts{256};
    QSizeF m_size;
    QColor m_ink;
    QColor m_paper;
    QList<QRectF> m_legendAreas;
    double m_legendBottom = 0;
    double m_captionTop = 0;
};

} // namespace tellurion
