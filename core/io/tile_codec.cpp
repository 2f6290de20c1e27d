#include "core/io/tile_codec.h"

#include <libdeflate.h>

#include <bit>
#include <memory>

namespace tellurion {

std::vector<std::uint8_t> encodeTile(std::span<const float> heights)
{
    // Higher levels gain a few percent on heights, for several times the work.
    thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)>
        compressor(libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!compressor)
        throw std::bad_alloc();

    const std::size_t count = heights.size();
    const std::size_t bytes = heights.size_bytes();
    const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), bytes);
    thread_local std::vector<std::uint8_t> scratch;
    scratch.resize(bytes + room);
    std::uint8_t *__restrict planes = scratch.data();
    for (std::size_t i = 0; i < count; ++i) {
        const auto bits = std::bit_cast<std::uint32_t>(heights[i]);
        planes[i] = std::uint8_t(bits);
        planes[count + i] = std::uint8_t(bits >> 8);
        planes[2 * count + i] = std::uint8_t(bits >> 16);
        planes[3 * count + i] = std::uint8_t(bits >> 24);
    }
    std::uint8_t *chunk = planes + bytes;
    return {chunk, chunk + libdeflate_zlib_compress(compressor.get(), planes, bytes, chunk, room)};
}

bool decodeTile(std::span<const std::uint8_t> chunk, std::span<float> heights)
{
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
        decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor)
        throw std::bad_alloc();

    thread_local std::vector<std::uint8_t> scratch;
    scratch.resize(heights.size_bytes());
    std::uint8_t *__restrict planes = scratch.data();
    if (libdeflate_zlib_decompress(decompressor.get(), chunk.data(), chunk.size(), planes,
                                   heights.size_bytes(), nullptr)
        != LIBDEFLATE_SUCCESS) {
        return false;
    }
    const std::size_t count = heights.size();
    for (std::size_t i = 0; i < count; ++i) {
        heights[i] = std::bit_cast<float>(planes[i] | std::uint32_t(planes[count + i]) << 8
                                          | std::uint32_t(planes[2 * count + i]) << 16
                                          | std::uint32_t(planes[3 * count + i]) << 24);
    }
    return true;
}

} // namespace tellurion
