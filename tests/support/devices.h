#pragma once

#include "backends/device_list.h"
#include "core/base/task.h"
#include "tests/support/test.h"

/// Skips with the reason why this machine cannot run a device. OpenCL needs only a driver, and no
/// GPU.
#define REQUIRE_DEVICE(id, precision)                                                              \
    if (tellurion::test::lacksOpenCl(id))                                                          \
        SKIP_FOR_TOOL(qPrintable(tellurion::test::whyUnusable(id, precision)));                    \
    if (const QString why = tellurion::test::whyUnusable(id, precision); !why.isEmpty())           \
    QSKIP(qPrintable(why))

/// In a test function whose _data function called addDeviceRows(): defines `device`, a
/// std::shared_ptr<Device>, or skips with the reason why this machine cannot run it.
#define OPEN_DEVICE(device, precision)                                                             \
    QFETCH(QString, deviceId);                                                                     \
    REQUIRE_DEVICE(deviceId, precision);                                                           \
    const auto device = tellurion::test::openTestDevice(deviceId, precision)

namespace tellurion::test {

/// One row for each device, the missing backends included, in the column "deviceId".
/// TELLURION_TEST_BACKEND keeps those of one backend.
inline void addDeviceRows()
{
    QTest::addColumn<QString>("deviceId");
    for (const DeviceInfo &info : listDevices()) {
        if (info.backend == qEnvironmentVariable("TELLURION_TEST_BACKEND", info.backend))
            QTest::newRow(qPrintable(info.id)) << info.id;
    }
}

inline QString whyUnusable(const QString &id, Precision precision)
{
    for (const DeviceInfo &info : listDevices()) {
        if (info.id == id && (!info.isUsable || (precision == Precision::Fp64 && !info.hasFp64)))
            return info.reason;
    }
    return {};
}

inline bool lacksOpenCl(const QString &id)
{
    return id.startsWith("opencl")
           && std::ranges::none_of(listDevices(), [](const DeviceInfo &info) {
                  return info.backend == "opencl" && info.isUsable;
              });
}

inline std::shared_ptr<Device> openTestDevice(const QString &id, Precision precision)
{
    Task task;
    return openDevice(id, precision, task);
}

} // namespace tellurion::test
