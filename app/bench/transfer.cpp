#include "app/bench_case.h"
#include "app/invocation.h"
#include "backends/device_probe.h"
#include "core/base/error.h"

namespace tellurion {
namespace {

QJsonObject measureTransfer(const std::shared_ptr<Device> &device)
{
    constexpr int points = 1'500'000;
    constexpr std::size_t bytes = points * 16UL;
    constexpr int repeats = 41;
    SharedDevice direct(device, SharedDevice::TransferChoice::Auto);
    SharedDevice staged(device, SharedDevice::TransferChoice::Staged);
    const double directMs = measureHandOffMs(direct, bytes, repeats);
    const double stagedMs = measureHandOffMs(staged, bytes, repeats);
    QJsonObject result{{"label", device->info().id + ' ' + device->info().name},
                       {"device", device->info().id},
                       {"transfer", transferName(direct.transfer())},
                       {"points", points},
                       {"hand_off_ms", directMs},
                       {"staged_ms", stagedMs},
                       {"times_faster_than_staged", stagedMs / directMs}};
    for (const Bandwidth &bandwidth : measureBandwidths(direct)) {
        const QString key =
            bandwidth.path.toLower().remove(',').replace(' ', '_').replace('-', '_');
        result.insert("copy_" + key + "_gb_s", bandwidth.gigabytesPerSecond);
    }
    return result;
}

std::vector<QJsonObject> measureTransfers(Invocation &invocation)
{
    invocation.glContext();
    if (invocation.environment().device != "auto")
        return {measureTransfer(invocation.openDevice(Precision::Any))};
    std::vector<QJsonObject> results;
    for (const DeviceInfo &info : listDevices()) {
        try {
            if (info.isUsable)
                results.push_back(
                    measureTransfer(openDevice(info.id, Precision::Any, invocation.task())));
        } catch (const Error &error) {
            invocation.task().warn(error.message());
        }
    }
    return results;
}

} // namespace

BenchCase transferBench()
{
    return {.name = "transfer",
            .summary = "Hands 1.5M points to OpenGL on each device, directly and staged.",
            .run = measureTransfers};
}

} // namespace tellurion
