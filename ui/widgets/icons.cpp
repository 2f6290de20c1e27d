#include "ui/widgets/icons.h"

#include "core/base/resources.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>

namespace tellurion {
namespace {

void drawShape(QPainter &painter, const QString &shape)
{
    const QStringList words = shape.split(' ', Qt::SkipEmptyParts);
    QPolygonF points;
    for (qsizetype i = 1; i + 1 < words.size(); i += 2)
        points << QPointF(words[i].toDouble(), words[i + 1].toDouble());
    const QString &kind = words.front();
    painter.setBrush(kind == "fill" || kind == "dot" ? painter.pen().brush() : Qt::NoBrush);
    if (kind == "line")
        painter.drawPolyline(points);
    else if (kind == "ring" || kind == "dot")
        painter.drawEllipse(points[0], points[1].x(), points[1].y());
    else
        painter.drawPolygon(points);
}

class LineIconEngine : public QIconEngine {
public:
    explicit LineIconEngine(QStringList shapes) : m_shapes(std::move(shapes)) {}

    QIconEngine *clone() const override { return new LineIconEngine(m_shapes); }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State) override
    {
        constexpr double side = 24;
        const QPalette::ColorGroup group =
            mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        const double scale = std::min(rect.width(), rect.height()) / side;
        painter->translate(QRectF(rect).center());
        painter->scale(scale, scale);
        painter->translate(-side / 2, -side / 2);
        painter->setPen(QPen(QApplication::palette().color(group, QPalette::ButtonText), 1.7,
                             Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        for (const QString &shape : m_shapes)
            drawShape(*painter, shape);
        painter->restore();
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    QStringList m_shapes;
};

} // namespace

QIcon lineIcon(const QString &name)
{
    for (const QString &line :
         QString::fromUtf8(embeddedFile("resources/icons/toolbar.txt")).split('\n')) {
        if (line.startsWith(name + ':'))
            return QIcon(new LineIconEngine(line.section(':', 1).split(';')));
    }
    qFatal("there is no icon named %s", qPrintable(name));
}

} // namespace tellurion
