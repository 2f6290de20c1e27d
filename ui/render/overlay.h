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

    /// What the north arrow and the scale bar take at the foot of a map's column.
    static constexpr double columnFoot = 58;

    Overlay();

    /// Clears the overlay for a tile, given in pixels, of a picture. With a `page`, the whole
    /// picture's overlay is painted there instead, in pixels.
    void begin(QSize pictureSize, const QRect &tile, double pixelScale, const QColor &background,
               QPainter *page = nullptr);
    /// Paints what had to wait until all else was known: a map's legends, and offered labels.
    void end();

    enum class Legends {
        BottomRight,
        TopRight,
        Column, ///< beside a map, with the captions
        None    ///< nor captions
    };
    Legends legends() const { return m_legends; }
    /// A panel of a figure keeps its legends and captions for the figure's own column.
    void setPanel(bool isPanel) { m_isPanel = isPanel; }
    bool isPanel() const { return m_isPanel; }
    void setLegends(Legends legends) { m_legends = legends; }
    /// Blanks the picture outside `area`, and keeps all later painting inside, but for inMargin().
    void frameData(const QRectF &area, const QRectF &column);
    /// For a page with only legends on it.
    void setColumn(const QRectF &column)
    {
        std::tie(m_legends, m_column, m_dataArea) = std::tuple(Legends::Column, column, QRectF());
    }
    const QRectF &dataArea() const { return m_dataArea; }
    const QRectF &column() const { return m_column; }
    void inMargin(const std::function<void()> &painting);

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

    /// Centred on `place`, and turned clockwise.
    void turnedText(QPointF place, double degrees, const QString &text);
    /// Larger, from its top left, and made to fit `width`. Captions then start below it.
    void title(QPointF place, double width, const QString &text);

    struct Label {
        enum class Stance { Beside, Over, Along };

        QPointF place;
        QString text;
        Stance stance = Stance::Beside;
        double degrees = 0; ///< of one that runs along a line
    };
    /// It is shown if there is room once the legends, and the labels offered before, have theirs.
    void offer(Label label) { m_labels << std::move(label); }
    /// Keeps labels off an area.
    void reserve(const QRectF &area) { m_legendAreas << area; }

    struct ColorBar {
        QString title;
        QList<QColor> colors; ///< evenly from `low` to `high`
        double low = 0;
        double high = 1;
        bool isLog = false;
        int dataset = 0;                ///< that a click on it selects
        std::vector<double> edges = {}; ///< if the colours are classes; an open end is infinite
    };

    using Entries = QList<std::pair<QColor, QString>>;
    struct Key {
        QString title;
        Entries entries;
        double arrowLength = 0;

        bool operator==(const Key &) const = default;
    };

    /// What a panel has kept.
    struct Kept {
        QList<ColorBar> colorBars;
        QList<Key> keys;
        QStringList captions;
    };
    const Kept &kept() const { return m_kept; }
    /// Legends stack from a corner.
    void colorBar(const ColorBar &bar);
    const QList<std::pair<QRectF, int>> &colorBars() const { return m_colorBars; }
    /// Dots of colour or, with a length, an arrow.
    void key(const QString &title, const Entries &entries, double arrowLength = 0);
    /// Dark with a light rim, so that they show on any colour.
    void arrows(const QList<QLineF> &lines);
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
    void write(QPainter &painter, QPointF corner, const QString &text, const QColor &color) const;
    QStringList wrapped(const QString &text, double width) const;
    QRectF placeLegend(QSizeF size, const QString &title);
    void paintColorBar(const ColorBar &shown, double height);
    void paintKey(const Key &key);
    void paintColumn();
    void paintLabels();

    QImage m_image;
    QRegion m_painted;
    QPainter m_imagePainter;
    QPainter *m_painter = nullptr; ///< that one or a page's, between begin() and end()
    QFont m_font;
    mutable QCache<QString, ShapedText> m_shapedTexts{256};
    QSizeF m_size;
    QColor m_background;
    QColor m_ink;
    QColor m_paper;
    QList<QRectF> m_legendAreas;
    QList<std::pair<QRectF, int>> m_colorBars;
    Legends m_legends = Legends::BottomRight;
    QRectF m_dataArea;
    QRectF m_column;
    bool m_isPanel = false;
    Kept m_kept;
    bool m_isClipped = false; ///< to the data
    QRectF m_lastLegend;
    double m_captionTop = 0;
    QList<std::function<void(double barHeight)>> m_columnLegends;
    QStringList m_columnCaptions;
    QList<Label> m_labels;
};

} // namespace tellurion
