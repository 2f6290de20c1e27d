#pragma once

#include "backends/device.h"
#include "core/settings/orbit_settings.h"
#include "core/sky/impact.h"
#include "operations/orbit_device.h"

#include <functional>

namespace tellurion {

/// How likely some bodies are to strike, by Monte Carlo from their covariances.
struct RiskRequest {
    static constexpr std::pair<double, double> seedRange{0, 4294967295.0};

    Time to;
    /// By default each body's own epoch. An impact on the way there counts too.
    std::optional<Time> from = {};
    std::optional<QStringList> bodies = {}; ///< by default all that have a covariance
    std::int64_t clones = 100'000;          ///< of each body; clone 0 is the nominal orbit
    std::int64_t seed = 1;
    /// By default the Earth and the Moon.
    std::optional<QStringList> with = {};
    double withinAu = 0.05;

    bool operator==(const RiskRequest &) const = default;
};

/// One clone's pass, for a plot.
struct ClonePass {
    std::uint64_t clone = 0;
    BPlanePoint point;
    bool isImpact = false;
};

/// The clones' passes of one massive body at about one date.
struct Encounter {
    static constexpr std::size_t plottedClones = 10'000;
    static constexpr std::size_t mostKeptImpacts = 100'000;

    BodyIndex body; ///< in the system that was asked about, like `with`
    BodyIndex with;
    QString bodyName;
    QString withName;
    Time time; ///< of the nominal orbit's pass; without one, the mean of the clones' passes
    std::optional<double> nominalKm = {}; ///< empty if the nominal orbit does not come within reach
    double sigmaKm = 0;                   ///< the spread of the least distances
    double minKm = 0;
    std::optional<double> vInfinityKmPerSecond = {}; ///< empty if they are bound to it
    std::optional<double> captureRadiusKm = {};      ///< the body's disc on the b-plane
    std::uint64_t passes = 0;                        ///< least distances within reach, and impacts
    std::uint64_t impacts = 0;
    double probability = 0;
    double probabilityLow = 0; ///< with probabilityHigh, Clopper and Pearson's 95% interval
    double probabilityHigh = 0;

    std::vector<ClonePass> sample = {}; ///< of the first plottedClones clones, in their order
    std::vector<Impact> corridor = {};  ///< the first impacts, up to mostKeptImpacts for a body
};

struct Risk {
    std::int64_t clones = 0;
    std::int64_t seed = 0;
    std::vector<Encounter> encounters;              ///< by body, and then by date
    std::shared_ptr<const SolarSystem> system = {}; ///< that they refer to, if the caller sets it
};

/// "0.95% (0.89 to 1.01)", or without an impact "under 0.0037%".
QString probabilityText(const Encounter &encounter);

/// Takes every impact, some at a time.
using ImpactSink = std::function<void(BodyIndex body, BodyIndex with, std::span<const Impact>)>;

OrbitWork workOf(const SolarSystem &system, const RiskRequest &request);

/// Memory does not grow with the number of clones, and a seed gives the same ones on any device.
/// Throws Error or Cancelled.
Risk assessRisk(const SolarSystem &system, const Integration &integration,
                const RiskRequest &request, Device &device, Task &task,
                const ImpactSink &sink = {});

/// The first `count` clones that assessRisk follows, at the covariance's epoch and with their own
/// forces, named "BODY clone 7". One whose elements describe no orbit has a state that is not
/// finite.
Bodies drawClones(const SolarSystem &system, BodyIndex body, std::size_t count, std::int64_t seed,
                  Device &device, Task &task);

} // namespace tellurion
