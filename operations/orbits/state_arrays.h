#pragma once

#include "operations/propagate.h"

namespace tellurion {

/// Keeps the states of the bodies that a request asks for, in the order in which it does: for each
/// date a row for each body.
class StateArrays : public StateSink {
public:
    StateArrays(std::shared_ptr<const SolarSystem> system,
                const std::optional<QStringList> &queries);

    /// Throws Error if they would not fit in memory.
    void begin(const StateTable &table) override;
    void add(const StateTable &table) override;

    std::shared_ptr<const SolarSystem> system;
    std::vector<BodyIndex> bodies;
    QString center;
    std::vector<double> days;
    std::shared_ptr<glm::dvec3> positions;
    std::shared_ptr<glm::dvec3> velocities;
    std::shared_ptr<std::uint8_t> statuses;
    std::shared_ptr<StateTable::Elements> elements; ///< null unless they are wanted

private:
    std::vector<std::uint32_t> m_rows; ///< of each body in the table
};

} // namespace tellurion
