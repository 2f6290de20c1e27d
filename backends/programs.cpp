#include "backends/programs.h"

#include "backends/kernel_entries.h"

#include <QtGlobal>

#include <map>
#include <string_view>

namespace tellurion {

KernelPlace findKernel(const char *name)
{
    static const std::map<std::string_view, KernelPlace> places = [] {
        std::map<std::string_view, KernelPlace> byName;
        for (const Program &program : allPrograms()) {
            std::size_t index = 0;
            for (const CpuKernel &kernel : program.cpu[0]()) {
                if (!byName.emplace(kernel.name, KernelPlace{&program, index++}).second)
                    qFatal("two kernels are named %s", kernel.name);
            }
        }
        return byName;
    }();
    const auto found = places.find(name);
    if (found == places.end())
        qFatal("no kernel is named %s", name);
    return found->second;
}

} // namespace tellurion
