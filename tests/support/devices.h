#pragma once

#include "backends/device_list.h"
#include "core/base/task.h"
#include "tests/support/test.h"

/// In a test function whose _data function called addDeviceRows(): defines `device`, a
/// std::shared_ptr<Device>, or skips with the reason why this machine cannot run it.
#define OPEN_DEVICE(device, precision)                                                             \
    QFETCH(QString, deviceId);                                                                     \
    if (const QString why = tellurion::test::whyUnusable(deviceId, precision); !why.isEmpty())     \
        QSKIP(qPrintable(why));                                                                    \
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

inline std::shared_ptr<Device> openTestDevice(const QString &id, Precision precision)
{
    Task task;
    return openDevice(id, precision, task);
}

} // namespace tellurion::test
