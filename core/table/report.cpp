#include "core/table/report.h"

#include <cmath>

namespace tellurion {

bool isKnownFigure(const QVariant &figure)
{
    return figure.typeId() == QMetaType::Double ? std::isfinite(figure.toDouble())
                                                : figure.isValid();
}

QString figureText(const QVariant &figure)
{
    if (!isKnownFigure(figure))
        return "null";
    if (figure.typeId() == QMetaType::Double)
        return QString::number(figure.toDouble(), 'g', 10);
    if (figure.typeId() != QMetaType::QVariantList)
        return figure.toString();
    QStringList parts;
    for (const QVariant &part : figure.toList())
        parts << figureText(part);
    return parts.join(", ");
}

QJsonObject toJsonObject(const Report &report)
{
    QJsonObject object;
    for (const auto &[key, figure] : report)
        object.insert(key, isKnownFigure(figure) ? QJsonValue::fromVariant(figure) : QJsonValue());
    return object;
}

} // namespace tellurion
