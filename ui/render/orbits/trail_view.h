#pragma once

#include "ui/models/trails.h"
#include "ui/render/orbits/labels.h"
#include "ui/render/orbits/planets.h"

namespace tellurion {

/// The path of one body: about the camera's target, in the turning frame if there is one,
/// or across the sky from the ground.
class TrailView {
public:
    explicit TrailView(Trail &trail) : m_trail(trail) {}

    /// Starts tracing what this frame needs, and at Quality::Final waits for it.
    void follow(const Frame &frame, const Snapshot &snapshot, BodyIndex body,
                std::span<const Planet> planets, bool isFromGround);

    /// These draw what follow() asked for in the same frame, if it is there yet.
    /// Near a planet, the path is marked at round times of UTC.
    void addPath(Strokes &strokes, std::vector<Label> &labels, const Screen &screen,
                 const Snapshot &snapshot, const glm::vec3 &color) const;
    /// Its way over the horizon as the night goes on, or else its way among the stars.
    void addSkyTrack(Strokes &strokes, std::vector<Label> &labels, const Snapshot &snapshot,
                     const GroundObserver &groundObserver, bool isOverHorizon,
                     const glm::vec3 &color) const;

private:
    /// The traced points from m_from to m_to, with the body's own place among them.
    std::vector<TrailPoint> knots(const Snapshot &snapshot) const;
    float opacityAt(Time time, Time now) const;

    Trail &m_trail;
    TrailSubject m_subject;
    Time m_from;
    Time m_to;
};

} // namespace tellurion
