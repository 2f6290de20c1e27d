#pragma once

#include <QImage>
#include <QWidget>

#include <optional>

namespace tellurion {

struct PlotSeries {
    QString name;
    QList<QPointF> points; ///< joined in order; a y that is NaN leaves a gap
    QColor color = {};     ///< the plot chooses one if this is invalid
    enum class Style { Line, Area, Bars, Points } style = Style::Line;
    QList<double> radii = {}; ///< of Points, in pixels: one for each, or one for all; else 1.5
    QStringList labels = {};  ///< written beside the points, in their order
};

/// Stretches of x that are shaded behind the series.
struct PlotSpans {
    QString name; ///< for the key; may be empty
    QList<std::pair<double, double>> stretches;
    QColor color;   ///< with its opacity
    double low = 0; ///< the band that they fill, as fractions of the plot's height from its foot
    double high = 1;
};

struct PlotData {
    QString xLabel; ///< with its unit: "Distance (m)"
    QString yLabel;
    QList<PlotSeries> series = {};
    /// The range of the axes, with the least x and y at its top left. If absent, that of the data.
    std::optional<QRectF> range = {};
    bool startsAtZero = false; ///< y, when the range is that of the data
    QImage backdrop = {};      ///< fills the range; its first row is the greatest y
    QString emptyText = {};    ///< shown while there is nothing to plot
    QList<PlotSpans> spans = {};
    QString title = {};
    bool xIsTime = false;       ///< x is Time::days(), and is shown and saved as UTC
    bool hasEqualAxes = false;  ///< the range grows until a unit is as long in x as in y
    bool xGrowsLeft = false;    ///< as on a chart of the sky
    QSize figureSize{640, 360}; ///< of a saved picture, in pixels of the window
};

/// By suffix: the series as .csv, or the picture as .png or .pdf. Throws Error.
void savePlot(const PlotData &data, const QString &path);

/// The one plot widget: timings, profiles, histograms and densities. It reads out the values under
/// the pointer, and its context menu saves it.
class Plot : public QWidget {
    Q_OBJECT

public:
    Plot();

    void setData(PlotData data);
    const PlotData &data() const { return m_data; }

    void save(const QString &path) const { savePlot(m_data, path); }

    QSize sizeHint() const override { return {300, 160}; }
    QSize minimumSizeHint() const override { return {160, 110}; }

protected:
    void paintEvent(QPaintEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void leaveEvent(QEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    PlotData m_data;
    std::optional<QPointF> m_pointer;
};

} // namespace tellurion
