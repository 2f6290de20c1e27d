#pragma once

#include <QString>

namespace tellurion {

/// Four digits, in m or km: "2.840 km³".
QString lengthText(double metres);
QString areaText(double squareMetres);
QString volumeText(double cubicMetres);

} // namespace tellurion
