#pragma once

#include <QJsonObject>
#include <QVariant>

#include <vector>

namespace tellurion {

/// Figures under the names that users know, in the order in which they are printed. Each is a
/// double, a qint64, a bool, a QString or a QVariantList of doubles. One that cannot be known is
/// not finite, or an empty QVariant.
using Report = std::vector<std::pair<QString, QVariant>>;

bool isKnownFigure(const QVariant &figure);
/// "null" if it is not known.
QString figureText(const QVariant &figure);
QJsonObject toJsonObject(const Report &report);
/// "net_error_m3" as "Net error (m³)".
QString titleOfKey(QString key);

} // namespace tellurion
