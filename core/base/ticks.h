#pragma once

#include <QString>

#include <vector>

namespace tellurion {

/// The largest of 1, 2 and 5 times a power of ten that does not exceed a positive `value`.
double roundDownToNice(double value);

struct Tick {
    double value = 0;
    QString label;
};

/// Round values from `low` to `high`, at most `most` of them, for an axis or a legend.
std::vector<Tick> niceTicks(double low, double high, int most);

/// The same for a logarithmic axis, whose ends are positive.
std::vector<Tick> logTicks(double low, double high, int most);

} // namespace tellurion
