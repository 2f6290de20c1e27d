#pragma once

#include "core/base/share.h"
#include "core/orbits/bodies.h"
#include "core/orbits/body_status.h"

namespace tellurion {

/// What the parts of one run have in common, as text. Both are empty in a part of format 1.
struct Provenance {
    QString inputs; ///< the files' checksums
    QString settings;

    bool operator==(const Provenance &) const = default;
};

/// The bodies of a propagation at one of its dates.
struct StateTable {
    /// Each is at `time`, about `center`. The massive ones come first.
    Bodies rows;
    std::vector<BodyStatus> statuses;
    Time time;
    QString center = "barycenter";
    /// Above 0, osculating J2000 ecliptic elements are wanted too, about a centre of this GM
    /// (au³/day²) plus each body's own.
    double elementsGm = 0;
    std::int64_t dateCount = 1; ///< of the whole propagation
    Share part;
    Provenance provenance;

    /// Sets `time`, and every row's epoch and centre.
    void setTime(Time date);

    /// Those that every CSV file of states starts with.
    static constexpr const char *stateColumns = "jd_tdb,body,gm,x,y,z,vx,vy,vz,center,frame,status";

    using Elements = std::array<double, 8>;
    static constexpr const char *elementColumns =
        "a_au,e,i_deg,node_deg,peri_deg,mean_anomaly_deg,q_au,tp_jd_tdb";
    /// NaN for the body at the origin, and for what a parabola lacks.
    Elements elementsOf(std::size_t row) const;
    std::vector<Elements> elements() const;
};

/// Takes the same bodies, in the same order, date after date.
class StateSink {
public:
    virtual ~StateSink() = default;
    /// Once, before any work, with a table that has no states yet. Throws Error to refuse it.
    virtual void begin(const StateTable &) {}
    virtual void add(const StateTable &table) = 0;
};

/// Empty text is Ok.
std::optional<BodyStatus> statusNamed(std::string_view text);

} // namespace tellurion
