#include "core/text/quantities.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

QString quantityText(double value, double perKilometreUnit, const QString &power)
{
    const bool isLarge = std::abs(value) >= std::max(perKilometreUnit / 1000, 1e4);
    const double shown = isLarge ? value / perKilometreUnit : value;
    const int decimals =
        shown == 0 ? 0 : std::clamp(3 - int(std::floor(std::log10(std::abs(shown)))), 0, 6);
    return QString::number(shown, 'f', decimals) + (isLarge ? " km" : " m") + power;
}

} // namespace

QString lengthText(double metres)
{
    return quantityText(metres, 1e3, "");
}

QString areaText(double squareMetres)
{
    return quantityText(squareMetres, 1e6, "²");
}

QString volumeText(double cubicMetres)
{
    return quantityText(cubicMetres, 1e9, "³");
}

} // namespace tellurion
