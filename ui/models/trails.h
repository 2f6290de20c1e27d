#pragma once

#include "backends/engines/orbit_view/trail.h"
#include "core/base/latest.h"
#include "ui/models/model.h"

#include <deque>

namespace tellurion {

class Models;

struct TrailQuestion {
    TrailSubject subject;
    TrailSpan span;

    bool operator==(const TrailQuestion &) const = default;
};

using Trail = Latest<TrailQuestion, std::vector<TrailPoint>>;

/// The integrated paths that the orbit view asks for.
class Trails : public Model {
public:
    explicit Trails(Models &models);

    /// Each slot traces one body at a time, and lasts as long as this does.
    Trail &at(std::size_t slot);

    void follow(const Scene &scene, Task &task) override;
    void wait(Task &) override {}
    bool isBusy() const override { return std::ranges::any_of(m_trails, &Trail::isBusy); }

private:
    Wake m_wake;
    std::deque<Trail> m_trails;
};

} // namespace tellurion
