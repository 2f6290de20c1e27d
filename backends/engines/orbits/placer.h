#pragma once

#include "backends/engines/orbits/state_buffer.h"

#include <memory>
#include <vector>

namespace tellurion {

class SolarSystem;
class Task;

/// Writes the states of some of the small bodies that have a Motion.
class Placer {
public:
    virtual ~Placer() = default;

    /// Queues the work that writes the state, clock and givenFlags() of each member whose motion
    /// covers `time`, and leaves the others alone. The massive bodies are ready at `time`.
    virtual void place(Time time, StateBuffer &states, Task &task) = 0;
};

/// One for each kind of motion in `system`, which must outlive them, like `device` and `queue`.
std::vector<std::unique_ptr<Placer>> placersFor(Device &device, Queue &queue,
                                                const SolarSystem &system);

} // namespace tellurion
