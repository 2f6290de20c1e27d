#pragma once

#include "backends/device.h"
#include "core/io/tables/ephemeris_table.h"
#include "core/orbits/solar_system.h"
#include "core/settings/orbit_settings.h"
#include "core/sky/sites.h"
#include "operations/open.h"
#include "operations/orbit_device.h"

namespace tellurion {

/// Where bodies are seen from a site, and which of them are in some fields of the sky.
struct EphemerisRequest {

    /// With no bodies, an asteroid that `bodies` names is looked for in the sample.
    OpenedBodies input;
    QString site; ///< as siteNamed() takes it, X,Y on `terrain`, or body:NAME
    std::shared_ptr<const Terrain> terrain = {};

    /// One date, or with `to` and `everyDays` a series in even steps of UTC.
    std::optional<Time> from = {};
    std::optional<Time> to = {};
    std::optional<double> everyDays = {};
    std::optional<SkyCircle> field = {};
    /// In place of those four. Rows come in the order of time.
    std::optional<std::vector<SkyField>> fields = {};

    std::optional<QStringList> bodies = {}; ///< by default the files' own
    /// A field's own holds too. Either leaves out bodies of unknown magnitude, but for `bodies`.
    std::optional<double> limit = {};
    Share part = {}; ///< of the bodies

    /// The NAME of a site body:NAME.
    std::optional<QString> carrier() const;
    /// Throws UsageError. It needs no input yet.
    void check() const;
};

/// The constructor resolves names and dates, and needs no device. Throws Error or Cancelled.
class EphemerisRun {
public:
    EphemerisRun(const EphemerisRequest &request, Task &task);

    const EphemerisTable &table() const { return m_table; }
    const OrbitWork &work() const { return m_work; }

    /// Streams the rows to `sink`, in one pass through time, and returns their number.
    std::size_t run(Device &device, EphemerisSink &sink, Task &task) const;

private:
    void choose(const EphemerisRequest &request);

    /// The barycentric states of the carrier, if there is one. Throws Error if it is lost.
    std::vector<State> carrierStates(Device &device, std::span<const SkyField> fields,
                                     Task &task) const;

    NamedSite m_site;
    /// The body that the observer rides on, in place of the site, and the system that it is of.
    std::optional<std::pair<BodyIndex, std::shared_ptr<const SolarSystem>>> m_carrier;
    std::shared_ptr<const SolarSystem> m_system; ///< with only the chosen small bodies
    Integration m_integration;
    /// The chosen massive bodies. Rows number them first, and the small ones after them.
    std::vector<std::pair<std::size_t, SkyBrightness>> m_massive;
    EphemerisTable m_table;
    OrbitWork m_work;
    bool m_areNamed; ///< by the request's `bodies`
};

/// `given`, or the sample if that is empty and a query names an asteroid or a comet.
std::shared_ptr<const Bodies> bodiesOrSample(std::shared_ptr<const Bodies> given,
                                             const QStringList &queries, Task &task);

} // namespace tellurion
