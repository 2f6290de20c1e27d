#pragma once

#include "ui/widgets/plot.h"

namespace tellurion {

struct PlotStyle {
    QColor ink;
    QColor paper;
};

/// Paints axes, series and their key over `area`, and the values at `pointer` if there is one.
void paintPlot(QPainter &painter, const QRectF &area, const PlotData &data, const PlotStyle &style,
               std::optional<QPointF> pointer = {});

} // namespace tellurion
