#include "operations/orbits/state_arrays.h"

#include "core/base/large_memory.h"

#include <tbb/parallel_for.h>

#include <numeric>
#include <unistd.h>

namespace tellurion {
namespace {

/// Its pages are first touched by the threads that fill it.
template<typename Value>
std::shared_ptr<Value> uninitialized(std::size_t count)
{
    Value *block = std::allocator<Value>().allocate(count);
    preferHugePages(block, count * sizeof(Value));
    return {block, [count](Value *held) { std::allocator<Value>().deallocate(held, count); }};
}

} // namespace

StateArrays::StateArrays(std::shared_ptr<const SolarSystem> all,
                         const std::optional<QStringList> &queries)
    : system(std::move(all)), bodies(queries ? std::vector<BodyIndex>() : system->listedBodies())
{
    for (const QString &query : queries.value_or(QStringList()))
        std::ranges::copy(system->findAll(query), std::back_inserter(bodies));
    // The table lists these before its small bodies.
    std::vector<std::size_t> massive(queries ? 0 : system->massive().size());
    std::iota(massive.begin(), massive.end(), 0);
    for (const BodyIndex body : findBodies(*system, queries.value_or(QStringList()))) {
        if (body.isMassive())
            massive.push_back(body.massive());
    }
    m_rows = largeVector<std::uint32_t>(bodies.size());
    std::ranges::transform(bodies, m_rows.begin(), [&](BodyIndex body) {
        return body.isMassive() ? std::ranges::find(massive, body.massive()) - massive.begin()
                                : massive.size() + body.small();
    });
}

void StateArrays::begin(const StateTable &table)
{
    const double count = double(table.dateCount) * double(m_rows.size());
    if (count * 6 * sizeof(double) > double(sysconf(_SC_PHYS_PAGES)) * getpagesize())
        throw Error(QString("%1 states would not fit in memory. Take a longer step or fewer "
                            "bodies, or write a file with `tellurion propagate`.")
                        .arg(count));
    center = table.center;
    positions = uninitialized<glm::dvec3>(std::size_t(count));
    velocities = uninitialized<glm::dvec3>(std::size_t(count));
    statuses = uninitialized<std::uint8_t>(std::size_t(count));
    if (table.elementsGm > 0)
        elements = uninitialized<StateTable::Elements>(std::size_t(count));
}

void StateArrays::add(const StateTable &table)
{
    const std::size_t first = days.size() * m_rows.size();
    days.push_back(table.time.days());
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, m_rows.size(), 4096), [&](auto range) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) {
            positions.get()[first + i] = table.rows.positions[m_rows[i]];
            velocities.get()[first + i] = table.rows.velocities[m_rows[i]];
            statuses.get()[first + i] = std::uint8_t(table.statuses[m_rows[i]]);
            if (elements)
                elements.get()[first + i] = table.elementsOf(m_rows[i]);
        }
    });
}

} // namespace tellurion
