#pragma once

#include "core/stage/ground_marks.h"
#include "core/stage/stage.h"
#include "core/terrain/ground_probe.h"
#include "ui/models/almanac.h"
#include "ui/models/distributions.h"
#include "ui/models/model.h"
#include "ui/models/orbit_model.h"
#include "ui/models/results.h"

namespace tellurion {

/// What a scene asks to have computed. Each model runs an operation as a job, and publishes results
/// that never change; the renderer and the panels only read those. No GL. For one thread.
class Models {
    // Declared first, so that they outlast the jobs that use them.
    std::shared_ptr<Device> m_device;
    std::shared_ptr<Device> m_orbitDevice;

public:
    /// Called on any thread when there is something new for one view, for everyOrbitView, or for
    /// all.
    using ViewWake = std::function<void(std::optional<int> view)>;
    using Marks = Latest<std::vector<GroundMark>, std::vector<std::vector<ProfileSample>>>;

    /// Without a device of their own, orbits run on `device`, or if that has no fp64 on the CPU.
    explicit Models(std::shared_ptr<Device> device, std::shared_ptr<Device> orbitDevice = {},
                    ViewWake wake = {});

    const std::shared_ptr<Device> &device() const { return m_device; }
    const std::shared_ptr<Device> &orbitDevice() const { return m_orbitDevice; }
    Wake wakeFor(std::optional<int> view = {}) const;

    /// Takes what is finished, and starts on the results that an open view shows, and on
    /// `selected`. Warnings go to `task`.
    void follow(const Scene &scene, Task &task, int selected = 0);
    /// Waits for the results that a picture of one view shows. `focalPoints` is its focal length.
    /// Throws Cancelled if `task` is.
    void complete(const Scene &scene, int view, const Stage &stage, double focalPoints, Task &task);
    bool isBusy() const;
    /// The scene as it is drawn: with the data of its results, and values for its percentiles.
    Scene filledIn(const Scene &scene) const
    {
        return distributions.filledIn(results.filledIn(scene));
    }

private:
    void followOthers(const Scene &scene, Task &task);

    ViewWake m_wake;

public:
    /// The first two follow what a view that is drawn needs.
    OrbitModel orbits;
    Almanac almanac;
    std::shared_ptr<GroundProbe> ground;
    Results results;
    Distributions distributions;
    Marks marks;

    /// The one model of this type. From now on it follows the scene with the others.
    template<std::derived_from<Model> M>
    M &get()
    {
        for (const std::unique_ptr<Model> &model : m_others) {
            if (auto *found = dynamic_cast<M *>(model.get()))
                return *found;
        }
        return static_cast<M &>(*m_others.emplace_back(std::make_unique<M>(*this)));
    }

private:
    std::vector<std::unique_ptr<Model>> m_others;
};

/// A planet's ground shows a risk's corridor once its radius is so many points.
inline constexpr double leastCorridorPoints = 12;

} // namespace tellurion
