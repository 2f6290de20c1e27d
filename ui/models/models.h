#pragma once

#include "core/orbits/approach.h"
#include "core/stage/ground_marks.h"
#include "core/terrain/ground_probe.h"
#include "ui/models/almanac.h"
#include "ui/models/model.h"
#include "ui/models/orbit_model.h"
#include "ui/models/result_map.h"

namespace tellurion {

struct SystemApproachQuestion {
    std::shared_ptr<const SolarSystem> system; ///< null if nothing is asked
    Integration integration;
    ApproachQuestion question;

    bool operator==(const SystemApproachQuestion &) const = default;
};

/// What a scene asks to have computed. Each model runs an operation as a job, and publishes results
/// that never change; the renderer and the panels only read those. No GL. For one thread.
class Models {
    // Declared first, so that they outlast the jobs that use them.
    std::shared_ptr<Device> m_device;
    std::shared_ptr<Device> m_orbitDevice;
    ResultMapMaker m_mapMaker;

public:
    /// Called on any thread when there is something new for one view, or for all.
    using ViewWake = std::function<void(std::optional<int> view)>;
    using MapAnswer = Latest<MapQuestion, ResultMap>::Answer;
    using MarksAnswer = Latest<MarksQuestion, GroundMarks>::Answer;

    /// Without a device of their own, orbits run on `device`, or if that has no fp64 on the CPU.
    explicit Models(std::shared_ptr<Device> device, std::shared_ptr<Device> orbitDevice = {},
                    ViewWake wake = {});

    const std::shared_ptr<Device> &device() const { return m_device; }
    const std::shared_ptr<Device> &orbitDevice() const { return m_orbitDevice; }
    Wake wakeFor(std::optional<int> view = {}) const;

    /// Takes what is finished, and starts on the scene's measurements. Warnings go to `task`.
    void follow(const Scene &scene, Task &task);
    /// Waits for the measurements that a picture shows. Throws Cancelled if `task` is.
    void wait(Task &task);
    bool isBusy() const;

private:
    ViewWake m_wake;

public:
    /// The first two follow what a view that is drawn needs.
    OrbitModel orbits;
    Almanac almanac;
    std::shared_ptr<GroundProbe> ground;
    Latest<MapQuestion, ResultMap> map;
    Latest<MarksQuestion, GroundMarks> marks;
    Latest<SystemApproachQuestion, std::vector<Approach>> approaches;

    /// Starts the scene's search, in the system that is shown. No picture needs it.
    void followApproaches(const Scene &scene);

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

} // namespace tellurion
