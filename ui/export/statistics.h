#pragma once

#include "backends/shared_device.h"
#include "ui/render/frame.h"

namespace tellurion {

/// Each kernel and each pass of OpenGL, the transfer and the host's share. They add up to its
/// total.
std::vector<KernelTime> partsOf(const FrameStatistics &frame);

/// The costs of a run of frames, with what they ran on.
struct StatisticsLog {
    /// Describes `device` and the current GL context.
    explicit StatisticsLog(const SharedDevice &device);

    DeviceInfo device;
    QString transfer;
    QString transferReason;
    QString renderer;
    int firstFrame = 0;
    std::vector<FrameStatistics> frames;

    /// One row or object for each frame, by the path's suffix. Throws UsageError for any but .csv
    /// and .json.
    void save(const QString &path) const;
    /// Trace Event JSON, which Perfetto opens.
    QByteArray trace() const;
};

} // namespace tellurion
