#pragma once

#include "backends/programs.h"

#include <cstring>
#include <utility>

/// Which work-group a call of a kernel is. On the CPU one thread runs a whole group.
struct CpuGroup {
    unsigned index;
    unsigned count;
    unsigned items; ///< the launch's lanes, which FOR_EACH_ITEM runs one after another
};

namespace tellurion {

struct CpuKernel {
    const char *name;
    /// `arguments` point to the values of the parameters.
    void (*run)(CpuGroup group, const void *const *arguments);
    const std::size_t *parameterBytes;
    std::size_t parameterCount;
};

/// Gives a kernel of any signature the form of a CpuKernel.
template<auto Kernel>
struct CpuThunk;

template<typename... Parameters, void (*Kernel)(CpuGroup, Parameters...)>
struct CpuThunk<Kernel> {
    static constexpr std::size_t parameterBytes[] = {sizeof(Parameters)...};

    template<typename Parameter>
    static Parameter load(const void *argument)
    {
        Parameter value;
        std::memcpy(static_cast<void *>(&value), argument, sizeof value);
        return value;
    }

    static void run(CpuGroup group, const void *const *arguments)
    {
        [&]<std::size_t... Index>(std::index_sequence<Index...>)
        {
            Kernel(group, load<Parameters>(arguments[Index])...);
        }
        (std::index_sequence_for<Parameters...>());
    }

    static constexpr CpuKernel entry(const char *name)
    {
        return {name, run, parameterBytes, sizeof...(Parameters)};
    }
};

} // namespace tellurion

#define CPU_KERNEL(name) CpuThunk<&::name>::entry(#name)
