#include "core/io/bodies/hdf5_motions.h"

#include "core/base/error.h"
#include "core/io/bodies/dated_rows.h"
#include "core/io/hdf5/hdf5.h"
#include "core/orbits/motion.h"

#include <glm/gtc/type_ptr.hpp>

namespace tellurion {

void readMotions(hid_t group, Bodies &bodies)
{
    if (!hdf5::hasChild(group, "motions"))
        return;
    constexpr std::size_t mostNumbers = 1'000'000'000;
    const hdf5::Handle inner = hdf5::open(group, "motions");
    const auto rows = hdf5::readArray<std::uint64_t>(hdf5::open(inner, "row"), bodies.size());
    const auto counts = hdf5::readArray<std::uint64_t>(hdf5::open(inner, "count"), rows.size());
    const TextColumn kinds = hdf5::readTextColumn(hdf5::open(inner, "kind"), rows.size());
    const TextColumn texts = hdf5::readTextColumn(hdf5::open(inner, "text"), rows.size());
    const auto numbers = hdf5::readArray<double>(hdf5::open(inner, "numbers"), mostNumbers);
    try {
        auto next = numbers.begin();
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (i >= std::min({counts.size(), kinds.size(), texts.size()})
                || rows[i] >= bodies.size() || counts[i] > std::uint64_t(numbers.end() - next))
                throw Error("its datasets do not fit each other.");
            const auto end = next + std::ptrdiff_t(counts[i]);
            bodies.motions[rows[i]] = restoredMotion(kinds[i], {texts.text(i), {next, end}});
            next = end;
        }
    } catch (const Error &error) {
        throw Error(hdf5::describe(inner) + ": " + error.message());
    }
}

void readSeries(hid_t group, Bodies &bodies)
{
    if (!hdf5::hasChild(group, "series"))
        return;
    constexpr std::size_t mostStates = 50'000'000;
    const hdf5::Handle series = hdf5::open(group, "series");
    const auto days = hdf5::readArray<double>(hdf5::open(series, "days_j2000"), mostStates);
    const std::size_t count = days.size() * bodies.size();
    if (count > mostStates)
        throw Error(
            hdf5::describe(series)
            + QString(
                  " holds %1 states, and tracks can have %2. Take its first date with ⟦step 0⟧.")
                  .arg(count)
                  .arg(mostStates));
    const auto positions = hdf5::readArray<double>(hdf5::open(series, "position"), 3 * mostStates);
    const auto velocities = hdf5::readArray<double>(hdf5::open(series, "velocity"), 3 * mostStates);
    const auto statuses =
        hdf5::readArray<std::uint8_t>(hdf5::open(series, "status_index"), mostStates);
    if (positions.size() != 3 * count || velocities.size() != 3 * count || statuses.size() != count)
        throw Error(hdf5::describe(series)
                    + " does not have a state for each body at each date. Take its first date with "
                      "⟦step 0⟧.");
    std::vector<LaterRow> later;
    for (std::size_t i = bodies.size(); i < count; ++i) {
        const std::size_t body = i % bodies.size();
        const auto status = BodyStatus(statuses[i]);
        if (status != BodyStatus::Impact && status != BodyStatus::Lost && !isLost(status))
            later.push_back(
                {body,
                 Time::fromDays(days[i / bodies.size()]),
                 {glm::make_vec3(&positions[3 * i]), glm::make_vec3(&velocities[3 * i])},
                 bodies.centers[body]});
    }
    makeTracks(bodies, std::move(later), hdf5::describe(series));
}

void writeMotions(hid_t group, const Bodies &bodies)
{
    if (bodies.motions.empty())
        return;
    std::vector<std::uint64_t> rows;
    std::vector<std::uint64_t> counts;
    TextColumn kinds;
    TextColumn texts;
    std::vector<double> numbers;
    for (const auto &[row, motion] : bodies.motions) {
        const StoredMotion stored = motion->stored();
        rows.push_back(row);
        counts.push_back(stored.numbers.size());
        kinds.push_back(motion->kind());
        texts.push_back(stored.text.toStdString());
        numbers.insert(numbers.end(), stored.numbers.begin(), stored.numbers.end());
    }
    const hdf5::Handle inner = hdf5::createGroup(group, "motions");
    hdf5::writeArray(inner, "row", rows.data(), {rows.size()}, "1");
    hdf5::writeArray(inner, "count", counts.data(), {counts.size()}, "1");
    hdf5::writeTexts(inner, "kind", kinds);
    hdf5::writeTexts(inner, "text", texts);
    hdf5::writeArray(inner, "numbers", numbers.data(), {numbers.size()}, {});
}

} // namespace tellurion
