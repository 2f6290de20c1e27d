#pragma once

#include "ui/render/orbits/labels.h"
#include "ui/render/orbits/planets.h"

#include <vector>

namespace tellurion {

class Spreads;

/// The 1σ ellipses of bodies in the sky of an eye on the ground.
class SkyEllipses {
public:
    explicit SkyEllipses(Spreads &spreads) : m_spreads(spreads) {}

    /// Starts on those of `bodies` that have a covariance, and at Quality::Final waits for them.
    void follow(const Frame &frame, std::vector<BodyIndex> bodies);
    /// Draws the latest ellipse of one of them about its apparent place, if it has one yet.
    void add(Strokes &strokes, std::vector<Label> &labels, const Frame &frame,
             const GroundObserver &observer, BodyIndex body, const glm::vec3 &ink) const;

private:
    Spreads &m_spreads;
};

} // namespace tellurion
