#pragma once

#include "backends/engines/orbit_view/trail.h"
#include "ui/render/orbits/labels.h"
#include "ui/render/orbits/planets.h"

namespace tellurion {

/// The path of the selected body: about the camera's target, in the turning frame if there is one,
/// or across the sky from the ground. It is traced on another thread.
class TrailView {
public:
    explicit TrailView(std::function<void()> wake) : m_wake(std::move(wake)) {}

    /// Starts tracing what this frame needs, and at Quality::Final waits for it.
    void follow(const Frame &frame, const Snapshot &snapshot, std::size_t body,
                std::span<const Planet> planets, bool isFromGround);
    /// Takes a trace that has finished.
    void collect(Task &task);
    bool isBusy() const { return m_job.has_value(); }

    /// These draw what follow() asked for in the same frame, if it is there yet.
    void addPath(Strokes &strokes, const Snapshot &snapshot, const glm::vec3 &color) const;
    void addSkyTrack(Strokes &strokes, std::vector<Label> &labels, const Snapshot &snapshot,
                     const Stargazer &stargazer, const glm::vec3 &color) const;

private:
    void finish(Task &task);
    /// The traced points from m_from to m_to, with the body's own place among them.
    std::vector<TrailPoint> knots(const Snapshot &snapshot) const;
    float opacityAt(Time time, Time now) const;

    std::function<void()> m_wake;
    Time m_from;
    Time m_to;
    std::shared_ptr<TrailTracer> m_tracer;
    std::optional<TrailSpan> m_span; ///< the last that m_tracer was given
    std::vector<TrailPoint> m_points;
    QThreadPool m_thread;
    std::optional<BackgroundJob<std::vector<TrailPoint>>> m_job;
};

} // namespace tellurion
