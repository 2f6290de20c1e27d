#pragma once

#include <QStringList>

namespace tellurion {

/// A grid that follows from a terrain's heights alone.
enum class Derivative { Slope, Aspect, Hillshade, SkyView };

/// As --derive and sessions spell them, in that order.
inline QStringList derivativeNames()
{
    return {"slope", "aspect", "hillshade", "sky-view"};
}

} // namespace tellurion
