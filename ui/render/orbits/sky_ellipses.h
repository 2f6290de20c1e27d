#pragma once

#include "ui/render/orbits/labels.h"
#include "ui/render/orbits/planets.h"

#include <vector>

namespace tellurion {

class Spreads;

/// Starts on the 1σ ellipses of those `bodies` that have a covariance, and at Quality::Final waits
/// for them.
void followSkyEllipses(Spreads &spreads, const Frame &frame, std::vector<BodyIndex> bodies);
/// Draws the latest ellipse of one of them about its apparent place, if it has one yet.
void addSkyEllipse(Strokes &strokes, std::vector<Label> &labels, const Spreads &spreads,
                   const Frame &frame, const GroundObserver &observer, BodyIndex body,
                   const glm::vec3 &ink);

} // namespace tellurion
