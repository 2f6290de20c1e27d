#pragma once

#include "backends/engines/orbits/propagator.h"
#include "tests/support/devices.h"
#include "tests/support/orbits.h"

/// In a class that derives from OrbitTest: defines `device`, a Device &, or skips.
#define ORBIT_DEVICE(device)                                                                       \
    QFETCH_GLOBAL(QString, deviceId);                                                              \
    REQUIRE_DEVICE(deviceId, Precision::Fp64);                                                     \
    Device &device = sharedDevice(deviceId)

namespace tellurion::test {

/// Opens each device once, so that its kernels are built once. Give the class an initTestCase_data
/// that calls addDeviceRows().
class OrbitTest : public QObject {
protected:
    Device &sharedDevice(const QString &id)
    {
        std::shared_ptr<Device> &device = m_devices[id];
        if (!device)
            device = openTestDevice(id, Precision::Fp64);
        return *device;
    }

private:
    std::map<QString, std::shared_ptr<Device>> m_devices;
};

/// A propagator with all that it needs.
struct OrbitRun {
    OrbitRun(Device &device, const std::shared_ptr<SolarSystem> &system,
             const Integration &integration = {})
        : queue(device.createQueue()), propagator(device, *queue, system, integration, task)
    {
    }

    std::vector<BodyState> at(Time time) { return propagator.statesAt(time, task); }

    glm::dvec3 heliocentric(Time time, std::size_t body = 0)
    {
        return (at(time)[body].state - propagator.system().ephemeris().state(0, time)).position;
    }

    Task task;
    std::unique_ptr<Queue> queue;
    Propagator propagator;
};

/// The Sun alone, at rest and without relativity, so that Kepler's laws are exact.
inline std::shared_ptr<SolarSystem> twoBodySystem(Bodies bodies)
{
    bodies.add({"Sun", {}, builtInEpoch, sunGm});
    return systemOf(std::move(bodies), {false, false});
}

} // namespace tellurion::test
