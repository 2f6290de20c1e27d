#include "core/base/ticks.h"

#include <algorithm>
#include <cmath>

namespace tellurion {

double roundDownToNice(double value)
{
    const double power = std::pow(10.0, std::floor(std::log10(value) + 1e-12));
    const double leading = value / power * (1 + 1e-12);
    return power * (leading >= 5 ? 5 : leading >= 2 ? 2 : 1);
}

std::vector<Tick> niceTicks(double low, double high, int most)
{
    const double largest = std::max(std::abs(low), std::abs(high));
    if (!std::isfinite(high - low) || high - low <= largest * 1e-12)
        return {{low, QString::number(low)}};
    most = std::max(most, 2);
    double step = roundDownToNice((high - low) / most);
    const auto first = [&] { return std::ceil(low / step - 1e-9); };
    const auto count = [&] { return int(std::floor(high / step + 1e-9) - first()) + 1; };
    while (count() > most)
        step = roundDownToNice(step * 2.6);

    const int decimals = std::max(0, -int(std::floor(std::log10(step) + 1e-9)));
    const bool isPlain = largest < 1e7 && decimals < 6;
    std::vector<Tick> ticks;
    for (int i = 0; i < count(); ++i) {
        const double value = (first() + i) * step + 0.0;
        QString label = isPlain ? QString::number(value, 'f', decimals) : QString::number(value);
        ticks.push_back({value, label.startsWith('-') ? label.replace(0, 1, u'−') : label});
    }
    return ticks;
}

std::vector<Tick> logTicks(double low, double high, int most)
{
    const double decades = std::log10(high / low);
    if (!(decades >= 1))
        return niceTicks(low, high, most / 2);
    const int stride = int(std::ceil(decades / std::max(most - 1, 1)));
    std::vector<Tick> ticks;
    for (int power = int(std::floor(std::log10(low))); power <= std::log10(high) + 1e-9; ++power) {
        for (const double leading : {1, 2, 5}) {
            const double value = leading * std::pow(10.0, power);
            if (power % stride == 0 && (leading == 1 || 3 * decades < most)
                && value >= low * (1 - 1e-9) && value <= high * (1 + 1e-9))
                ticks.push_back({value, QString::number(value)});
        }
    }
    return ticks;
}

} // namespace tellurion
