#pragma once

#include "core/orbits/body_index.h"
#include "core/orbits/motion.h"
#include "core/orbits/sgp4_setup.h"

#include <glm/glm.hpp>

#include <functional>

namespace tellurion {

struct Bodies;
class SolarSystem;
class Task;

/// A body that SGP4 moves about the Earth. Time since the epoch is counted in TT, so a leap second
/// makes no jump.
class Satellite : public Motion {
public:
    static constexpr std::string_view kindName = "sgp4";
    /// Elements that are further from a date deserve a warning.
    static constexpr double freshDays = 7;

    /// Throws Error, naming the element, unless they describe an ellipse.
    explicit Satellite(const ElementSet &elements);
    /// Throws Error.
    static std::shared_ptr<const Satellite> restored(const StoredMotion &stored);

    const ElementSet &elements() const { return m_elements; }
    Time epoch() const;
    /// "3.2 days old", or before the epoch "3.2 days ahead".
    QString ageText(Time time) const;
    /// Gives its Earth-fixed place in metres so many days after `from`, unless it is lost then.
    std::function<std::optional<glm::dvec3>(double)> pathOverEarth(Time from) const;

    std::optional<TimeSpan> span() const override { return {}; }
    QStringList centers() const override { return {"Earth"}; }
    Sample at(Time time) const override;
    QString troubleAt(Time time) const override;
    std::string_view kind() const override { return kindName; }
    StoredMotion stored() const override;

private:
    ElementSet m_elements;
};

/// Null for any other motion, or none.
inline const Satellite *asSatellite(const Motion *motion)
{
    return dynamic_cast<const Satellite *>(motion);
}

/// Null for any other body.
const Satellite *satelliteOf(const SolarSystem &system, BodyIndex body);

/// Adds a row with the state at the epoch. `number` is NORAD's, or 0. Throws as Satellite does.
void addSatellite(Bodies &bodies, const QString &name, int number, const ElementSet &elements);
/// Whether it has rows, and all are satellites.
bool areSatellites(const Bodies &bodies);

/// For geocentric states on ICRF axes, in au and au/day.
Sgp4Frame sgp4FrameAt(Time time);

/// Says how old the element sets are, if any is over a week from a date of `span`.
void warnOfOldElements(const SolarSystem &system, TimeSpan span, Task &task);

} // namespace tellurion
