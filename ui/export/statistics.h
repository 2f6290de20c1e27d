#pragma once

#include "backends/shared_device.h"
#include "ui/render/frame.h"

namespace tellurion {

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
