#pragma once

#include <cstdint>
#include <sys/mman.h>
#include <vector>

namespace tellurion {

/// Asks for huge pages in fresh memory. A million bodies otherwise spend more time in page faults
/// than in being read, moved and written.
inline void preferHugePages(void *memory, std::size_t bytes)
{
    constexpr std::size_t hugePage = 2 << 20;
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % hugePage;
    if (bytes >= skipped + hugePage)
        madvise(static_cast<char *>(memory) + skipped, (bytes - skipped) / hugePage * hugePage,
                MADV_HUGEPAGE);
}

template<typename Value>
void reserveLarge(std::vector<Value> &values, std::size_t count)
{
    values.reserve(count);
    preferHugePages(values.data(), count * sizeof(Value));
}

template<typename Value>
std::vector<Value> largeVector(std::size_t count, const Value &value = {})
{
    std::vector<Value> values;
    reserveLarge(values, count);
    values.resize(count, value);
    return values;
}

} // namespace tellurion
