#pragma once

#include "core/orbits/approach.h"
#include "core/settings/camera_settings.h"

class QTableView;

/// What the docks of approaches and of risk share.
namespace tellurion {

class SolarSystem;
class Workspace;

/// Half of the film that the export dialog offers.
inline constexpr double leadInSeconds = 2.5;

/// Looks at a body from a direction on ICRF axes.
Camera cameraFrom(const SolarSystem &system, BodyIndex target, const glm::dvec3 &direction,
                  double distanceKm);

/// Selects the passing body, looks at the planet from the sunny side of the flyby's plane, and
/// stops the clock so many seconds of playing before the approach.
void goToFlyby(Workspace &workspace, const std::shared_ptr<const SolarSystem> &system,
               const Approach &approach, double secondsBefore);

/// Makes a table compact, with one whole row selected at a time.
void styleAsList(QTableView &table);

} // namespace tellurion
