#pragma once

#include "backends/device.h"

namespace tellurion {

/// A family of devices. Each has a folder of its own, and a row in device_list.cpp.
struct Backend {
    /// Creates no context. Throws Error, with the reason, if the backend has no device.
    std::vector<DeviceInfo> (*list)();
    /// Opens the device at `index` of that list. Throws Error, with the reason.
    std::shared_ptr<Device> (*open)(const DeviceInfo &info, int index);
};

Backend cpuBackend();
Backend cudaBackend();
Backend openClBackend();

} // namespace tellurion
