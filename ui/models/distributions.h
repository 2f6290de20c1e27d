#pragma once

#include "backends/device.h"
#include "core/base/latest.h"
#include "core/measure/distribution.h"
#include "core/scene/scene.h"

namespace tellurion {

/// How the heights or values of layers are spread, for histograms and percentiles.
class Distributions {
public:
    Distributions(std::shared_ptr<Device> device, Wake wake)
        : m_device(std::move(device)), m_wake(std::move(wake))
    {
    }

    /// Counts the layers whose colour range is percentiles, and `selected`. The scene has the data
    /// of its results.
    void follow(const Scene &scene, int selected, Task &task);
    void wait(Task &task);
    bool isBusy() const;

    /// Null until it is counted, and if the layer has no value.
    const Distribution *of(int dataset) const;
    /// With values in place of percentiles, or "auto" while those are not known.
    Scene filledIn(Scene scene) const;

private:
    /// Data, or a time axis. All steps of a time axis have one answer, so that colours hold still.
    struct Question {
        Data data;
        std::shared_ptr<const TimeAxis> axis;
        std::optional<QString> column; ///< of points or vectors
        bool operator==(const Question &) const = default;
    };

    Distribution count(const Question &question, Task &task) const;

    std::shared_ptr<Device> m_device;
    Wake m_wake;
    std::map<int, Latest<Question, Distribution>> m_entries;
};

} // namespace tellurion
