#include "backends/device_list.h"

#include "backends/backend.h"
#include "backends/shared_device.h"
#include "core/base/error.h"
#include "core/base/task.h"

#include <GL/gl.h>
#include <algorithm>
#include <map>

namespace tellurion {
namespace {

const std::map<QString, Backend> &backends()
{
    static const std::map<QString, Backend> byName = {
        {"cpu", cpuBackend()},
        {"opencl", openClBackend()},
#ifdef WITH_CUDA
        {"cuda", cudaBackend()},
#else
        {"cuda",
         {[]() -> std::vector<DeviceInfo> { throw Error("this program was built without CUDA"); },
          nullptr}},
#endif
    };
    return byName;
}

/// Lower is faster. CUDA shares GL buffers faster than OpenCL does on the same card; a card of its
/// own beats an integrated GPU, as do GPUs with fp64; and the native CPU kernels beat OpenCL on the
/// same cores.
auto speedRank(const DeviceInfo &info)
{
    const int kind =
        info.isGpu ? (info.backend == "cuda" ? 0 : 1) : (info.backend == "cpu" ? 2 : 3);
    return std::tuple(!info.isUsable, kind, info.isIntegrated, !info.hasFp64);
}

std::shared_ptr<Device> openListed(const DeviceInfo &info, Precision precision)
{
    if (!info.isUsable || (precision == Precision::Fp64 && !info.hasFp64))
        throw Error(info.reason);
    return backends().at(info.backend).open(info, info.id.section(':', 1).toInt());
}

/// Some drivers list a GPU and make a context, and then build nothing.
void proveKernelsRun(Device &device)
{
    constexpr std::uint32_t count = 300;
    const std::unique_ptr<Queue> queue = device.createQueue();
    const std::unique_ptr<Buffer> words = device.allocate(count * sizeof count);
    queue->zero(*words, 0, words->bytes());
    queue->launch(Launch::over("writePattern", count), {*words, count, 3U});
    if (queue->read<std::uint32_t>(*words, count).back() != 3 * (count - 1))
        throw DeviceError("a test kernel gave a wrong result");
}

std::shared_ptr<Device> openFastest(Precision precision, Task &task)
{
    // Nothing beats CUDA at orbits, and listing OpenCL would load more drivers.
    try {
        if (precision == Precision::Fp64) {
            const std::shared_ptr<Device> device = openDevice("cuda", precision, task);
            proveKernelsRun(*device);
            return device;
        }
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): it is tried again below, and told of
    }
    const std::vector<DeviceInfo> devices = listDevices();
    const bool weighsSharing =
        precision == Precision::Any && glGetString(GL_VERSION) != nullptr
        && std::ranges::count_if(devices, [&](const DeviceInfo &info) {
               return info.isGpu && info.isUsable && info.name != devices.front().name;
           }) > 0;
    std::shared_ptr<Device> fastest;
    for (const DeviceInfo &info : devices) {
        if (fastest && !(weighsSharing && info.isGpu))
            return fastest;
        try {
            const std::shared_ptr<Device> device = openListed(info, precision);
            proveKernelsRun(*device);
            if (!weighsSharing
                || (info.isGpu
                    && SharedDevice(device, SharedDevice::TransferChoice::Auto).transfer()
                           == Transfer::InPlace))
                return device;
            fastest = fastest ? fastest : device;
        } catch (const Error &error) {
            task.warn(QString("not using %1 (%2): %3").arg(info.id, info.name, error.message()));
        }
    }
    if (fastest)
        return fastest;
    throw Error("no device works. `tellurion devices` gives the reasons.");
}

std::vector<DeviceInfo> listBackend(const QString &name)
{
    try {
        return backends().at(name).list();
    } catch (const Error &error) {
        DeviceInfo none;
        none.id = name + ":0";
        none.name = "none";
        none.backend = name;
        none.reason = error.message();
        return {none};
    }
}

} // namespace

QJsonObject jsonOf(const DeviceInfo &info)
{
    return {{"id", info.id},
            {"name", info.name},
            {"backend", info.backend},
            {"driver", info.driver},
            {"memory_bytes", qint64(info.memoryBytes)},
            {"usable", info.isUsable},
            {"fp64", info.hasFp64},
            {"reason", info.reason}};
}

bool isLikelyFaster(const DeviceInfo &a, const DeviceInfo &b)
{
    return std::tuple(speedRank(a), a.driver, -a.computeUnits)
           < std::tuple(speedRank(b), b.driver, -b.computeUnits);
}

std::vector<DeviceInfo> listDevices()
{
    std::vector<DeviceInfo> devices;
    for (const auto &[name, backend] : backends()) {
        const std::vector<DeviceInfo> some = listBackend(name);
        devices.insert(devices.end(), some.begin(), some.end());
    }
    std::stable_sort(devices.begin(), devices.end(), isLikelyFaster);
    return devices;
}

std::shared_ptr<Device> openDevice(const QString &choice, Precision precision, Task &task)
{
    const QString id = choice.toLower();
    if (id == "auto")
        return openFastest(precision, task);
    const QString backend = id.section(':', 0, 0);
    if (!backends().contains(backend)) {
        throw UsageError(
            QString("there is no device \"%1\". Choose auto, cpu, cuda[:N] or opencl[:N].")
                .arg(choice));
    }
    std::vector<DeviceInfo> devices = listBackend(backend);
    std::stable_sort(devices.begin(), devices.end(), isLikelyFaster);
    const auto found = std::find_if(devices.begin(), devices.end(), [&](const DeviceInfo &info) {
        return id == backend || id == info.id;
    });
    if (found == devices.end())
        throw Error(QString("there is no device %1. `tellurion devices` lists them.").arg(choice));
    try {
        return openListed(*found, precision);
    } catch (const Error &error) {
        throw Error(QString("the device %1 cannot run: %2").arg(found->id, error.message()));
    }
}

} // namespace tellurion
