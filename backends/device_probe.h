#pragma once

#include "backends/shared_device.h"

/// Tests and measurements of devices. They need a current GL context.
namespace tellurion {

/// What came of opening a device and sharing a buffer with it.
struct ProbedDevice {
    DeviceInfo info; ///< not usable, with the reason, if it could not be opened
    QString transfer = {};
    QString transferReason = {};

    /// Why it is unusable; else why it has its transfer, and what it lacks.
    QString reason() const;
};

/// Opens the device briefly.
ProbedDevice probeDevice(const DeviceInfo &listed);

struct Bandwidth {
    QString path; ///< "host to device, pinned"
    double gigabytesPerSecond = 0;
};

/// Copies of 32 MiB by every path: pageable and pinned, each way, on the device, and into GL.
std::vector<Bandwidth> measureBandwidths(SharedDevice &device);

/// The median time from asking for a shared buffer of `bytes` until GL has read what a kernel
/// wrote all over it.
double measureHandOffMs(SharedDevice &device, std::size_t bytes, int repeats);

} // namespace tellurion
