#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// HDF5's shuffle and deflate filters for chunks of floats, outside the library's lock, so that
/// every core can work. The zlib stream's Adler-32 sum catches damage. Safe from any thread.
namespace tellurion {

std::vector<std::uint8_t> encodeTile(std::span<const float> heights);

/// False if `chunk` is damaged, or holds another number of heights.
bool decodeTile(std::span<const std::uint8_t> chunk, std::span<float> heights);

} // namespace tellurion
