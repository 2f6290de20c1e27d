#include "backends/device_probe.h"

#include "backends/device_list.h"
#include "core/base/error.h"
#include "core/base/task.h"

#include <QElapsedTimer>

#include <GL/gl.h>
#include <GL/glext.h>

namespace tellurion {
namespace {

/// After one run that is not counted.
double medianMs(int repeats, const std::function<void()> &work)
{
    work();
    std::vector<double> times;
    QElapsedTimer timer;
    for (int i = 0; i < repeats; ++i) {
        timer.start();
        work();
        times.push_back(double(timer.nsecsElapsed()) * 1e-6);
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

} // namespace

QString ProbedDevice::reason() const
{
    QStringList parts{transferReason, info.reason};
    parts.removeAll(QString());
    return parts.join("; ");
}

ProbedDevice probeDevice(const DeviceInfo &listed)
{
    ProbedDevice probed{listed};
    if (!listed.isUsable)
        return probed;
    try {
        Task quiet;
        const SharedDevice shared(openDevice(listed.id, Precision::Any, quiet),
                                  SharedDevice::TransferChoice::Auto);
        probed.transfer = transferName(shared.transfer());
        probed.transferReason = shared.reason();
    } catch (const Error &error) {
        probed.info.isUsable = false;
        probed.info.reason = error.message();
    }
    return probed;
}

std::vector<Bandwidth> measureBandwidths(SharedDevice &device)
{
    constexpr std::size_t bytes = 32 << 20;
    constexpr int repeats = 5;
    const auto first = device.device().allocate(bytes);
    const auto second = device.device().allocate(bytes);
    const auto pinned = device.device().allocatePinned(bytes);
    std::vector<std::byte> pageable(bytes);
    const auto queue = device.device().createQueue();
    const auto rate = [](double milliseconds) { return double(bytes) / milliseconds * 1e-6; };
    const auto measure = [&](const QString &path, const std::function<void()> &copy) {
        return Bandwidth{path, rate(medianMs(repeats, [&] {
                             copy();
                             queue->finish();
                         }))};
    };
    return {measure("host to device, pageable",
                    [&] { queue->write(*first, 0, pageable.data(), bytes); }),
            measure("device to host, pageable",
                    [&] { queue->read(*first, 0, pageable.data(), bytes); }),
            measure("device to host, pinned",
                    [&] { queue->read(*first, 0, pinned->bytes().data(), bytes); }),
            measure("host to device, pinned",
                    [&] { queue->write(*first, 0, pinned->bytes().data(), bytes); }),
            measure("on the device", [&] { queue->copy(*first, 0, *second, 0, bytes); }),
            {"into GL", rate(measureHandOffMs(device, bytes, repeats))}};
}

double measureHandOffMs(SharedDevice &device, std::size_t bytes, int repeats)
{
    const std::unique_ptr<SharedBuffer> buffer = device.createBuffer(bytes);
    const std::unique_ptr<SharedBuffer> lastWord = device.createBuffer(sizeof(std::uint32_t));
    const auto words = std::uint32_t(bytes / sizeof(std::uint32_t));
    const double milliseconds = medianMs(repeats, [&] {
        device.acquire(std::array{buffer.get()}, [&] {
            device.queue().launch(Launch::over("writePattern", words, 256),
                                  {buffer->forKernels(), words, 1U});
        });
        // A command that reads the buffer makes GL wait for the kernel.
        glCopyNamedBufferSubData(buffer->glName(), lastWord->glName(),
                                 GLintptr(bytes - lastWord->bytes()), 0,
                                 GLsizeiptr(lastWord->bytes()));
        glFinish();
    });
    device.queue().takeTimes();
    return milliseconds;
}

} // namespace tellurion
