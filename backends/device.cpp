#include "backends/device.h"

#include "backends/cpu/kernel_table.h"
#include "core/base/error.h"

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
    throw Error(QString("%1 (%2) has no room for %3 more: it has %4 in all, and takes %5 in one "
                        "buffer. Use less data, or choose another device with --device.")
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
    if (launch.groups > 0)
        enqueue(launch, {arguments.begin(), arguments.size()});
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
