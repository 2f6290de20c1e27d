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

QString titleOfKey(QString key)
{
    static const QList<std::pair<QString, QString>> endings{{"_m_we_per_year", "m w.e./yr"},
                                                            {"_m_per_year", "m/yr"},
                                                            {"_m_per_km", "m/km"},
                                                            {"_arcsec_h", "″/h"},
                                                            {"_arcsec", "″"},
                                                            {"_km_s", "km/s"},
                                                            {"_m3", "m³"},
                                                            {"_m2", "m²"},
                                                            {"_km", "km"},
                                                            {"_m", "m"},
                                                            {"_au", "au"},
                                                            {"_deg", "°"},
                                                            {"_ms", "ms"},
                                                            {"_utc", "UTC"}};
    if (key == "utc" || key == "jd_tdb")
        return key == "utc" ? "Date (UTC)" : "Julian date";
    for (const auto &[ending, unit] : endings) {
        if (key.endsWith(ending))
            key = key.chopped(ending.size()) + " (" + unit + ')';
    }
    return key.left(1).toUpper() + key.mid(1).replace('_', ' ');
}

} // namespace tellurion
