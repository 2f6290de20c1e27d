#pragma once

#include "backends/engines/orbits/propagator.h"
#include "backends/engines/sky/sky_placer.h"
#include "core/io/tables/ephemeris_table.h"

#include <set>

namespace tellurion {

/// Whether a body that is seen so belongs in a field.
bool isInField(const SkyFigures &seen, const SkyField &field);

/// Finds the small bodies in fields of the sky. It integrates them to every second day from the
/// epoch, and interpolates to a milliarcsecond. A body for which that will not do is integrated to
/// the field's own instant. A field has one answer, whatever others are asked with it.
/// One thread at a time. Failures throw Error.
class FieldFinder {
public:
    /// The system has small bodies. `device` must outlive it.
    FieldFinder(Device &device, std::shared_ptr<const SolarSystem> system,
                const Integration &integration, Task &task);

    /// Appends the rows of the first so many fields, at least one, and returns that number. The
    /// rows are in order, and count fields and bodies from those of `first`.
    /// It is quickest with the fields in the order of time.
    std::size_t find(std::span<const SkyField> fields, std::span<const SkyObserver> observers,
                     const EphemerisRow &first, std::vector<EphemerisRow> &rows, Task &task);

    /// Of the bodies that have ended, and of those found whose accuracy is in doubt.
    void warn(Task &task) const;

    static constexpr std::size_t mostFields = 4096; ///< that one call takes

private:
    struct Node {
        StateBuffer states;
        std::optional<Time> time = {};
    };

    TimeSpan windowOf(Time time) const;
    std::size_t likelyFit(std::span<const SkyField> fields) const;
    void reach(const TimeSpan &span, Task &task);
    FieldWindow upload(const TimeSpan &span, std::span<const SkyField> fields,
                       std::span<const SkyObserver> observers);
    std::size_t findCandidates(const FieldWindow &window, Task &task);
    /// Returns the indices of the rows that are unsure, and so have no figures yet.
    std::vector<std::size_t> placeCandidates(const FieldWindow &window, std::size_t count,
                                             std::vector<EphemerisRow> &rows);
    void settle(std::span<const std::size_t> unsure, std::span<const SkyField> fields,
                std::span<const SkyObserver> observers, std::vector<EphemerisRow> &rows,
                Task &task);

    Device &m_device;
    std::shared_ptr<const SolarSystem> m_system;
    Integration m_integration;
    std::unique_ptr<Queue> m_queue;
    Propagator m_propagator;
    SkyPlacer m_placer;
    Node m_before;
    Node m_after;
    std::size_t m_capacity;
    std::unique_ptr<Buffer> m_massive, m_probes, m_views, m_counters, m_candidates, m_verdicts,
        m_figures;
    std::unique_ptr<PinnedMemory> m_readFigures;
    std::shared_ptr<Device> m_cpu; ///< for a few unsure bodies
    std::map<BodyStatus, std::set<std::size_t>> m_doubts;
    std::map<BodyStatus, QString> m_firstDoubts; ///< of bodies that have a Motion
    std::size_t m_endedCount = 0;
    std::pair<std::size_t, BodyState> m_firstEnded;
};

} // namespace tellurion
