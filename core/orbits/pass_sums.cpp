#include "core/orbits/pass_sums.h"

#include "core/orbits/constants.h"
#include "core/orbits/time.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

constexpr int emptyDaysBetweenEncounters = 10;
constexpr int longestEncounterDays = 183;

void cutIntoEncounters(const std::map<int, PassSums> &byDay, int first, int last,
                       std::vector<PassGroup> &groups)
{
    const auto passesOn = [&](int day) { return byDay.contains(day) ? byDay.at(day).passes : 0; };
    while (last - first >= longestEncounterDays) {
        int cut = first + longestEncounterDays / 2;
        for (int day = cut; day < first + longestEncounterDays; ++day)
            cut = passesOn(day) <= passesOn(cut) ? day : cut;
        cutIntoEncounters(byDay, first, cut, groups);
        first = byDay.upper_bound(cut)->first;
    }
    groups.push_back({first, last, {}});
    for (auto day = byDay.find(first); day != byDay.upper_bound(last); ++day)
        groups.back().sums += day->second;
}

/// The chance p under which `hits` or more have a probability of 2.5%.
double leastChance(double hits, double trials)
{
    const auto logFactorial = [](double n) {
        int sign = 0;
        return lgamma_r(n + 1, &sign);
    };
    const double logWays = logFactorial(trials) - logFactorial(hits) - logFactorial(trials - hits);
    double low = 0;
    double high = hits / trials;
    for (int turn = 0; hits > 0 && turn < 52; ++turn) {
        const double p = (low + high) / 2;
        double term = std::exp(logWays + hits * std::log(p) + (trials - hits) * std::log1p(-p));
        double tail = 0;
        for (double k = hits; term > 1e-16; ++k) {
            tail += term;
            term *= (trials - k) / (k + 1) * p / (1 - p);
        }
        (tail < 0.025 ? low : high) = p;
    }
    return low;
}

} // namespace

PassSums &PassSums::operator+=(const PassSums &other)
{
    unitKm = other.unitKm;
    passes += other.passes;
    impacts += other.impacts;
    unbound += other.unbound;
    least = std::min(least, other.least);
    distances += other.distances;
    squares += other.squares;
    speeds += other.speeds;
    days += other.days;
    return *this;
}

double PassSums::sigmaKm() const
{
    if (passes < 2)
        return 0;
    // About the mean, rounded down: exact, even if a term on the way overflows.
    const Wide mean = distances / passes;
    const auto rest = double(distances % passes);
    const double spread = double(squares - 2 * mean * distances + mean * mean * passes)
                          - rest * rest / double(passes);
    return unitKm * std::sqrt(std::max(spread, 0.0) / double(passes - 1));
}

double PassSums::meanDays() const
{
    return std::ldexp(double(days) / double(passes), -fractionBits);
}

std::optional<double> PassSums::meanVInfinityKmPerSecond() const
{
    if (unbound == 0)
        return {};
    return std::ldexp(double(speeds) / double(unbound), -fractionBits) * kilometresPerAu
           / Time::secondsPerDay;
}

std::vector<PassGroup> groupPasses(const std::map<int, PassSums> &byDay)
{
    std::vector<PassGroup> groups;
    for (auto next = byDay.begin(); next != byDay.end();) {
        const int first = next->first;
        int last = first;
        for (; next != byDay.end() && next->first - last <= emptyDaysBetweenEncounters; ++next)
            last = next->first;
        cutIntoEncounters(byDay, first, last, groups);
    }
    return groups;
}

std::pair<double, double> binomialInterval(std::uint64_t hits, std::uint64_t trials)
{
    return {leastChance(double(hits), double(trials)),
            1 - leastChance(double(trials - hits), double(trials))};
}

} // namespace tellurion
