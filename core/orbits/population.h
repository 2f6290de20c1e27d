#pragma once

#include "core/orbits/bodies.h"

namespace tellurion {

class Task;

enum class Population {
    Catalog, ///< of each 1,000: 25 near-Earth objects, 10 Trojans, 4 outer bodies, 1 comet, and
             ///< belt
    Belt,    ///< the main belt with its Kirkwood gaps, the Hungarias and the Hildas
    Oort     ///< an isotropic cloud out to 100,000 au
};

/// From "catalog", "belt" or "oort". Throws UsageError.
Population populationNamed(const QString &name);

/// Exactly `count` synthetic small bodies at builtInEpoch. Each is drawn by a counter-based
/// generator from the seed and its own index alone, so a smaller set is the start of a larger one.
Bodies generatePopulation(Population population, std::size_t count, std::uint64_t seed, Task &task);

} // namespace tellurion
