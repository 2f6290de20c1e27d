#include "backends/device.h"

#include "backends/kernel_entries.h"
#include "core/base/error.h"
#include "core/base/task.h"

#include <QElapsedTimer>
#include <QLocale>

namespace tellurion {

std::unique_ptr<Buffer> Device::allocate(std::size_t bytes)
{
    if (bytes <= m_info.largestBufferBytes) {
        if (std::unique_ptr<Buffer> buffer = tryAllocate(bytes))
            return buffer;
    }
    const auto size = [](std::size_t count) {
        return QLocale::c().formattedDataSize(qint64(count));
    };
    throw OutOfDeviceMemory(
        QString("%1 (%2) has no room for %3 more: it has %4 in all, and takes %5 in one "
                "buffer. Use less data, or choose another device.")
            .arg(m_info.id, m_info.name, size(bytes), size(m_info.memoryBytes),
                 size(m_info.largestBufferBytes)));
}

void Queue::launch(const Launch &launch, std::initializer_list<KernelArgument> arguments)
{
    // CUDA takes arguments on trust, so every backend is checked against the CPU's signature.
    const KernelPlace place = findKernel(launch.kernel);
    const CpuKernel &signature = place.program->cpu[0]().entries[place.index];
    const bool matches =
        std::equal(arguments.begin(), arguments.end(), signature.parameterBytes,
                   signature.parameterBytes + signature.parameterCount,
                   [](const KernelArgument &argument, std::size_t bytes) {
                       return bytes == (argument.buffer ? sizeof(void *) : argument.bytes);
                   });
    if (!matches)
        qFatal("the arguments of %s differ from its parameters in number or size", launch.kernel);
    Launch sized = launch;
    sized.allGroups = std::max(launch.allGroups, launch.groups);
    if (launch.groups > 0)
        enqueue(sized, {arguments.begin(), arguments.size()});
}

void Queue::launchInPieces(const Launch &whole, double work, const Task &task,
                           std::initializer_list<KernelArgument> arguments)
{
    // A tenth of the shortest watchdog's patience, since the groups of a kernel differ in cost.
    constexpr double pieceSeconds = 0.04;
    constexpr double fastestGrowth = 16;
    const auto fewestGroups = double(std::max(m_device->info().computeUnits, 1));
    m_device->prepare(whole.kernel);
    std::unique_lock lock(m_device->m_mutex);
    double &known = m_device->m_workInAPiece[whole.kernel];
    double workInAPiece = known;
    lock.unlock();

    Launch piece = whole;
    piece.allGroups = whole.groups;
    finish();
    for (; piece.firstGroup < whole.groups; piece.firstGroup += piece.groups) {
        task.throwIfCancelled();
        const auto left = double(whole.groups - piece.firstGroup);
        const double allowed = std::max(workInAPiece / work, fewestGroups);
        piece.groups = std::size_t(std::ceil(left / std::ceil(left / allowed)));
        QElapsedTimer timer;
        timer.start();
        launch(piece, arguments);
        finish();
        const double done = work * double(piece.groups);
        const double ratio = pieceSeconds / std::max(double(timer.nsecsElapsed()) * 1e-9, 1e-9);
        // A small piece that was quick says nothing against a larger one.
        workInAPiece = ratio < 1 ? done * ratio
                                 : std::max(workInAPiece, done * std::min(ratio, fastestGrowth));
    }
    lock.lock();
    known = workInAPiece;
}

std::unique_ptr<Queue> Device::createQueue(Priority priority)
{
    std::unique_ptr<Queue> queue = makeQueue(priority);
    queue->m_device = this;
    return queue;
}

std::vector<KernelTime> summedByKernel(const std::vector<KernelTime> &times)
{
    std::vector<KernelTime> sums;
    for (const KernelTime &time : times) {
        const auto sum = std::ranges::find_if(
            sums, [&](const KernelTime &other) { return qstrcmp(other.kernel, time.kernel) == 0; });
        if (sum == sums.end())
            sums.push_back(time);
        else
            sum->milliseconds += time.milliseconds;
    }
    return sums;
}

} // namespace tellurion
