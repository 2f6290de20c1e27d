#include "ui/widgets/plot.h"

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/io/tables/table_file.h"
#include "core/orbits/time.h"
#include "ui/widgets/plot_painting.h"
#include "ui/widgets/saving.h"

#include <QBuffer>
#include <QFileInfo>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QPdfWriter>

namespace tellurion {
namespace {

Table tableOf(const PlotData &data)
{
    std::vector<Report> rows;
    const auto rowOf = [&](const QString &series, QPointF point) {
        return Report{{"series", series},
                      {data.xLabel,
                       data.xIsTime ? QVariant(Time::fromDays(point.x()).toUtcText()) : point.x()},
                      {data.yLabel, point.y()}};
    };
    for (const PlotSeries &series : data.series) {
        for (const QPointF &point : series.points)
            rows.push_back(rowOf(series.name, point));
    }
    return Table::of(rows, rowOf("", {}));
}

/// Black on white, whatever the theme, as a paper wants it.
void paintFigure(QPaintDevice &device, const PlotData &data)
{
    QPainter painter(&device);
    QFont font = painter.font();
    font.setPixelSize(13);
    painter.setFont(font);
    painter.setWindow(QRect({}, data.figureSize));
    paintPlot(painter, QRect({}, data.figureSize), data, {Qt::black, Qt::white});
}

} // namespace

Plot::Plot()
{
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void Plot::setData(PlotData data)
{
    m_data = std::move(data);
    update();
}

void savePlot(const PlotData &data, const QString &path)
{
    const QString suffix = QFileInfo(path).suffix().toLower();
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    if (suffix == "csv") {
        return writeTable(path, tableOf(data));
    } else if (suffix == "png") {
        QImage image(data.figureSize * 3, QImage::Format_RGB32);
        paintFigure(image, data);
        image.save(&bytes, "png");
    } else if (suffix == "pdf") {
        QPdfWriter pdf(&bytes);
        pdf.setPageLayout(
            {QPageSize(data.figureSize / 2, {}, QPageSize::ExactMatch), QPageLayout::Portrait, {}});
        paintFigure(pdf, data);
    } else {
        throw Error(path + ": the name must end in .png, .pdf or .csv.");
    }
    writeFile(path, bytes.data());
}

void Plot::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    paintPlot(painter, rect(), m_data,
              {palette().color(QPalette::Text), palette().color(QPalette::Base)}, m_pointer);
}

void Plot::mouseMoveEvent(QMouseEvent *event)
{
    m_pointer = event->position();
    update();
}

void Plot::leaveEvent(QEvent *)
{
    m_pointer.reset();
    update();
}

void Plot::contextMenuEvent(QContextMenuEvent *event)
{
    QMenu menu;
    menu.addAction("Save plot…", this, [this] {
        askAndSave(this, "Save plot", "plot",
                   QString("PNG (*.png);;PDF (*.pdf)")
                       + (m_data.series.isEmpty() ? "" : ";;CSV (*.csv)"),
                   [this](const QString &path) { save(path); });
    });
    menu.exec(event->globalPos());
}

} // namespace tellurion
