#pragma once

#include "backends/device.h"

namespace tellurion {

class Task;

/// Every device, fastest first, and one unusable entry with the reason for each backend that has
/// none. Creates no context, so a busy device still counts as usable.
std::vector<DeviceInfo> listDevices();

enum class Precision { Any, Fp64 };

/// Opens "auto", "cpu", "cuda", "cuda:N", "opencl" or "opencl:N". `auto` takes the fastest device
/// that works, and warns of each GPU that it passes over. A named device that cannot run throws
/// Error. An OpenCL device can share buffers only with the GL context that is current now.
std::shared_ptr<Device> openDevice(const QString &choice, Precision precision, Task &task);

} // namespace tellurion
