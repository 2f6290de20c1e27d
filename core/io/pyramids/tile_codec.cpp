#include "core/io/pyramids/tile_codec.h"

#include <QtGlobal>

#include <isa-l/igzip_lib.h>

#include <bit>
#include <memory>

namespace tellurion {

std::vector<std::uint8_t> encodeTile(std::span<const float> heights)
{
    const std::size_t count = heights.size();
    const std::size_t bytes = heights.size_bytes();
    const std::size_t room = bytes + bytes / 8 + 1024;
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

    // On heights, ISA-L is four times as fast as libdeflate's fastest, for up to a tenth more
    // bytes.
    thread_local std::vector<std::uint8_t> workspace(ISAL_DEF_LVL2_DEFAULT);
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_stateless_init(stream.get());
    stream->level = 2;
    stream->level_buf = workspace.data();
    stream->level_buf_size = std::uint32_t(workspace.size());
    stream->gzip_flag = IGZIP_ZLIB;
    stream->end_of_stream = 1;
    stream->next_in = planes;
    stream->avail_in = std::uint32_t(bytes);
    stream->next_out = planes + bytes;
    stream->avail_out = std::uint32_t(room);
    const int status = isal_deflate_stateless(stream.get());
    Q_ASSERT(status == COMP_OK);
    return {planes + bytes, stream->next_out};
}

bool decodeTile(std::span<const std::uint8_t> chunk, std::span<float> heights)
{
    thread_local std::vector<std::uint8_t> scratch;
    scratch.resize(heights.size_bytes());
    const auto state = std::make_unique<inflate_state>();
    isal_inflate_init(state.get());
    state->crc_flag = ISAL_ZLIB;
    state->next_in = const_cast<std::uint8_t *>(chunk.data());
    state->avail_in = std::uint32_t(chunk.size());
    state->next_out = scratch.data();
    state->avail_out = std::uint32_t(scratch.size());
    if (isal_inflate(state.get()) != ISAL_DECOMP_OK || state->block_state != ISAL_BLOCK_FINISH
        || state->avail_out != 0) {
        return false;
    }

    const std::uint8_t *__restrict planes = scratch.data();
    const std::size_t count = heights.size();
    for (std::size_t i = 0; i < count; ++i) {
        heights[i] = std::bit_cast<float>(planes[i] | std::uint32_t(planes[count + i]) << 8
                                          | std::uint32_t(planes[2 * count + i]) << 16
                                          | std::uint32_t(planes[3 * count + i]) << 24);
    }
    return true;
}

} // namespace tellurion
