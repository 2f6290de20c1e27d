#pragma once

#include <QImage>
#include <QWidget>

#include <optional>

namespace tellurion {

struct PlotSeries {
    QString name;
    QList<QPointF> points; ///< by ascending x; a y that is NaN leaves a gap
    QColor color = {};     ///< the plot chooses one if this is invalid
    enum class Style { Line, Area, Bars } style = Style::Line;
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
};

/// The one plot widget: timings, profiles, histograms and densities. It reads out the values under
/// the pointer, and its context menu saves it.
class Plot : public QWidget {
    Q_OBJECT

public:
    explicit Plot(QWidget *parent = nullptr);

    void setData(PlotData data);
    const PlotData &data() const { return m_data; }

    /// By suffix: the series as .csv, or the picture as .png or .pdf. Throws Error.
    void save(const QString &path) const;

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
