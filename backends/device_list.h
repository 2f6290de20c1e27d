#pragma once

#include "backends/device.h"

#include <QJsonObject>

namespace tellurion {

class Task;

/// Every device, fastest first, and one unusable entry with the reason for each backend that has
/// none. Creates no context, so a busy device still counts as usable.
std::vector<DeviceInfo> listDevices();

QJsonObject jsonOf(const DeviceInfo &info);

/// Whether one device is likely to beat another. Compute units count only within one driver.
bool isLikelyFaster(const DeviceInfo &a, const DeviceInfo &b);

enum class Precision { Any, Fp64 };

/// Opens "auto", "cpu", "cuda", "cuda:N", "opencl" or "opencl:N". `auto` takes the fastest device
/// on which a kernel has run, and warns of each GPU that it passes over. While a GL context is
/// current, a GPU that shares its buffers in place goes before one that does not. A named device
/// that cannot run throws Error. An OpenCL device can share buffers only with the GL context that
/// is current now.
std::shared_ptr<Device> openDevice(const QString &choice, Precision precision, Task &task);

using DeviceOpener = decltype(&openDevice);

} // namespace tellurion
