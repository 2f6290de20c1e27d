#include "backends/engines/orbits/clone_run.h"

#include "backends/engines/orbits/clone_source.h"
#include "backends/engines/orbits/timeline.h"
#include "backends/kernels/orbits/clones.h"
#include "core/base/error.h"
#include "core/orbits/constants.h"

#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

/// The same for all batches, and no more than they need.
std::uint32_t batchSizeFor(const DeviceInfo &device, const CloneRun &run)
{
    // States, rings, a checkpoint, scouts, forces and three lists for each target.
    const std::size_t bytesOfClone = 1024 + 256 * run.search.with.size();
    const std::size_t room = std::min(device.memoryBytes / 4, device.largestBufferBytes);
    const std::size_t most =
        run.batchSize > 0
            ? run.batchSize
            : std::clamp<std::size_t>(room / bytesOfClone, 1, device.isGpu ? 1 << 20 : 1 << 17);
    const std::size_t batches = (run.clones + most - 1) / most;
    return std::uint32_t((run.clones + batches - 1) / batches);
}

class CloneFollower {
public:
    CloneFollower(Device &device, Queue &queue, const Ephemeris &ephemeris, const CloneRun &run)
        : m_device(device), m_queue(queue), m_ephemeris(ephemeris), m_run(run),
          m_batchSize(batchSizeFor(device.info(), run)),
          m_source(device, queue, run.covariance, run.name, run.seed),
          m_timeline(device, queue, ephemeris, m_source.epoch(), m_batchSize,
                     m_source.hasForces() ? m_batchSize : 0, {.tolerance = run.tolerance},
                     ShortStepDays),
          m_gms(device.allocate(run.search.with.size() * sizeof(double))),
          m_counters(
              device.allocate((CloneStruck + ephemeris.bodies().size()) * sizeof(std::uint32_t)))
    {
        std::vector<double> gms;
        double farthestAu = run.search.withinAu;
        for (const std::size_t body : run.search.with) {
            gms.push_back(ephemeris.bodies()[body].gm);
            farthestAu = std::max(farthestAu, ephemeris.radiusAu(body));
        }
        queue.write(*m_gms, gms);
        m_unitsPerAu = std::ldexp(0.5, DistanceBits) / farthestAu;

        // One for each side of the epoch, since the clones end differently on each.
        const Time epoch = m_source.epoch();
        const auto [first, last] = std::minmax(run.search.from, run.search.to);
        if (first < epoch)
            addSide(std::min(last, epoch), first);
        if (last > epoch)
            addSide(std::max(first, epoch), last);
    }

    CloneOutcome follow(const KeptApproaches &keep, Task &task)
    {
        OrbitWorkspace &work = m_timeline.workspace();
        const std::uint64_t batches = (std::uint64_t(m_run.clones) + m_batchSize - 1) / m_batchSize;
        for (std::uint64_t batch = 0; batch < batches; ++batch) {
            m_first = std::uint32_t(batch * m_batchSize);
            const std::uint32_t count = std::min(m_batchSize, m_run.clones - m_first);
            m_source.draw(m_first, count, m_ephemeris.state(0, m_source.epoch()), work.states,
                          work.forces);
            m_timeline.restart();
            std::uint32_t lost = 0;
            for (std::size_t side = 0; side < m_sides.size(); ++side) {
                m_timeline.reportAs("Following the clones of " + m_run.name,
                                    batch * m_sides.size() + side, batches * m_sides.size());
                m_timeline.search(*m_sides[side], task);
                m_queue.zero(*m_counters, 0, m_counters->bytes());
                m_queue.launch(Launch::over("countEndedClones", count),
                               {work.states.buffer(), work.states.pitch(), count,
                                m_sides[side]->search().to.daysSince(m_source.epoch()),
                                *m_counters});
                const std::size_t massive = m_ephemeris.bodies().size();
                const auto counters =
                    m_queue.read<std::uint32_t>(*m_counters, CloneStruck + massive);
                lost = std::max(lost, counters[CloneLost]);
                for (std::size_t body = 0; body < massive; ++body) {
                    if (counters[CloneStruck + body] > 0
                        && std::ranges::count(m_run.search.with, body) == 0)
                        m_outcome.otherImpacts[body] += counters[CloneStruck + body];
                }
            }
            m_outcome.lost += lost;
            tbb::parallel_sort(m_kept, [](const Approach &a, const Approach &b) {
                return std::tie(a.body, a.time, a.with) < std::tie(b.body, b.time, b.with);
            });
            keep(m_kept);
            m_kept.clear();
        }
        return std::move(m_outcome);
    }

private:
    void addSide(Time nearEnd, Time farEnd)
    {
        m_sides.push_back(std::make_unique<ApproachRecorder>(
            m_device, m_queue, m_ephemeris, m_timeline.workspace().states,
            ApproachSearch{nearEnd, farEnd, m_run.search.with, m_run.search.withinAu},
            [this, side = m_sides.size()](const Buffer &records, std::uint32_t count) {
                tally(*m_sides[side], records, count);
            }));
    }

    void tally(const ApproachRecorder &recorder, const Buffer &records, std::uint32_t count)
    {
        if (!m_keptRecords || m_keptRecords->bytes() < records.bytes()) {
            m_keptRecords = m_device.allocate(records.bytes());
            m_tallies = m_device.allocate(recorder.limits().capacity * sizeof(PassTally));
        }
        const double from = recorder.search().from.daysSince(m_source.epoch());
        const double to = recorder.search().to.daysSince(m_source.epoch());
        const TallyRules rules{std::min(from, to), std::max(from, to), m_unitsPerAu,
                               int(m_run.keptClones - std::min(m_run.keptClones, m_first)), 0};
        m_queue.zero(*m_counters, 0, m_counters->bytes());
        m_queue.launch(Launch::over("tallyPasses", (count + TallyRun - 1) / TallyRun, 32),
                       {records, count, rules, *m_gms, *m_tallies, *m_keptRecords, *m_counters});
        const auto counters = m_queue.read<std::uint32_t>(*m_counters, CloneStruck);
        if (counters[CloneTallies] > 0) {
            for (const PassTally &one : m_queue.read<PassTally>(*m_tallies, counters[CloneTallies]))
                m_outcome.passes[m_run.search.with[one.target]][one.day] += sumsOf(one);
        }
        if (counters[CloneKept] == 0)
            return;
        for (const auto &one : m_queue.read<ApproachRecord>(*m_keptRecords, counters[CloneKept])) {
            m_kept.push_back(recorder.approachOf(one));
            m_kept.back().body = BodyIndex::ofSmall(std::size_t(m_first) + one.body);
        }
    }

    PassSums sumsOf(const PassTally &tally) const
    {
        using Wide = PassSums::Wide;
        static_assert(FractionBits == PassSums::fractionBits);
        return {kilometresPerAu / m_unitsPerAu,
                tally.passes,
                tally.impacts,
                tally.unbound,
                tally.least,
                tally.distances,
                tally.squares[0] + (Wide(tally.squares[1]) << (DistanceBits / 2 + 1))
                    + (Wide(tally.squares[2]) << DistanceBits),
                tally.speeds,
                tally.times + PassSums::SignedWide(tally.day) * tally.passes * (1 << FractionBits)};
    }

    Device &m_device;
    Queue &m_queue;
    const Ephemeris &m_ephemeris;
    const CloneRun &m_run;
    std::uint32_t m_batchSize;
    CloneSource m_source;
    Timeline m_timeline;
    std::vector<std::unique_ptr<ApproachRecorder>> m_sides;
    std::unique_ptr<Buffer> m_gms;
    std::unique_ptr<Buffer> m_counters;
    std::unique_ptr<Buffer> m_tallies;
    std::unique_ptr<Buffer> m_keptRecords;
    double m_unitsPerAu = 1;
    std::uint32_t m_first = 0; ///< the clone that the batch begins with
    std::vector<Approach> m_kept;
    CloneOutcome m_outcome;
};

} // namespace

CloneOutcome followClones(Device &device, const Ephemeris &ephemeris, const CloneRun &run,
                          const KeptApproaches &keep, Task &task)
{
    ephemeris.requireServed(run.search.from);
    ephemeris.requireServed(run.search.to);
    ephemeris.prepare(run.covariance.epoch, task);
    const std::unique_ptr<Queue> queue = device.createQueue();
    CloneFollower follower(device, *queue, ephemeris, run);
    try {
        return follower.follow(keep, task);
    } catch (const Error &) {
        queue->finish();
        throw;
    }
}

} // namespace tellurion
