#include "core/io/hdf5/hdf5_chunks.h"

#include "core/io/hdf5/hdf5.h"

#include <tbb/parallel_for.h>
#include <zlib.h>

#include <atomic>
#include <cstring>

namespace tellurion::hdf5 {
namespace {

constexpr std::size_t chunksAtOnce = 16;
constexpr std::size_t largestChunkBytes = 4 << 20;

using ChunkBytes = std::vector<std::uint8_t>;

/// As HDF5 has it: over big-endian words, with 65,535 for any multiple of that but 0.
std::uint32_t fletcher32(std::span<const std::uint8_t> bytes)
{
    std::uint64_t first = 0;
    std::uint64_t second = 0;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2)
        second += first += bytes[i] << 8 | bytes[i + 1];
    if (bytes.size() % 2 == 1)
        second += first += bytes.back() << 8;
    const auto folded = [](std::uint64_t sum) { return sum == 0 ? 0 : (sum - 1) % 65535 + 1; };
    return std::uint32_t(folded(second) << 16 | folded(first));
}

/// A dataset whose chunks are runs of whole rows, with a checksum and perhaps deflated.
class RowChunks {
public:
    /// It has no chunks if the dataset is any other, or needs converting.
    RowChunks(hid_t dataset, hid_t memoryType) : m_dataset(dataset)
    {
        const Handle creation(H5Dget_create_plist(dataset));
        const std::vector<hsize_t> shape = shapeOf(dataset);
        std::vector<hsize_t> chunk(shape.size());
        if (shape.empty() || H5Pget_layout(creation) != H5D_CHUNKED
            || H5Tequal(Handle(H5Dget_type(dataset)), memoryType) <= 0
            || H5Tget_class(memoryType) == H5T_COMPOUND || H5Tis_variable_str(memoryType) > 0
            || H5Pget_chunk(creation, int(chunk.size()), chunk.data()) != int(chunk.size())
            || !std::equal(shape.begin() + 1, shape.end(), chunk.begin() + 1))
            return;
        std::vector<H5Z_filter_t> filters(std::max(H5Pget_nfilters(creation), 0));
        for (unsigned i = 0; i < filters.size(); ++i)
            filters[i] =
                H5Pget_filter2(creation, i, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
        m_isDeflated = filters == std::vector{H5Z_FILTER_DEFLATE, H5Z_FILTER_FLETCHER32};
        std::size_t rowBytes = H5Tget_size(memoryType);
        for (std::size_t i = 1; i < shape.size(); ++i)
            rowBytes *= shape[i];
        m_rows = chunk[0];
        m_chunkBytes = m_rows * rowBytes;
        m_allBytes = shape[0] * rowBytes;
        if ((m_isDeflated || filters == std::vector{H5Z_FILTER_FLETCHER32}) && m_chunkBytes > 0
            && m_chunkBytes <= largestChunkBytes && m_allBytes > m_chunkBytes)
            m_count = (m_allBytes - 1) / m_chunkBytes + 1;
    }

    bool exist() const { return m_count > 0; }

    /// False if a chunk is missing or damaged.
    bool read(std::uint8_t *target) const
    {
        std::array<ChunkBytes, chunksAtOnce> stored;
        std::atomic<bool> isSound = true;
        for (std::size_t first = 0; first < m_count && isSound; first += chunksAtOnce) {
            const std::size_t end = std::min(first + chunksAtOnce, m_count);
            for (std::size_t i = first; i < end; ++i) {
                if (!fetch(i, stored.at(i - first)))
                    return false;
            }
            tbb::parallel_for(first, end, [&](std::size_t i) {
                if (!decode(stored.at(i - first), {target + i * m_chunkBytes, bytesOf(i)}))
                    isSound = false;
            });
        }
        return isSound;
    }

    void write(const std::uint8_t *source) const
    {
        std::array<ChunkBytes, chunksAtOnce> stored;
        for (std::size_t first = 0; first < m_count; first += chunksAtOnce) {
            const std::size_t end = std::min(first + chunksAtOnce, m_count);
            tbb::parallel_for(first, end, [&](std::size_t i) {
                encode({source + i * m_chunkBytes, bytesOf(i)}, stored.at(i - first));
            });
            for (std::size_t i = first; i < end; ++i) {
                const ChunkBytes &chunk = stored.at(i - first);
                check(H5Dwrite_chunk(m_dataset, H5P_DEFAULT, 0, offsetOf(i).data(), chunk.size(),
                                     chunk.data()),
                      m_dataset, "write");
            }
        }
    }

private:
    std::array<hsize_t, H5S_MAX_RANK> offsetOf(std::size_t chunk) const { return {chunk * m_rows}; }

    /// The last chunk reaches beyond the dataset.
    std::size_t bytesOf(std::size_t chunk) const
    {
        return std::min(m_chunkBytes, m_allBytes - chunk * m_chunkBytes);
    }

    bool fetch(std::size_t chunk, ChunkBytes &stored) const
    {
        hsize_t bytes = 0;
        if (H5Dget_chunk_storage_size(m_dataset, offsetOf(chunk).data(), &bytes) < 0
            || bytes <= sizeof(std::uint32_t) || bytes > 2 * largestChunkBytes)
            return false;
        stored.resize(bytes);
        std::uint32_t skippedFilters = 0;
        return H5Dread_chunk(m_dataset, H5P_DEFAULT, offsetOf(chunk).data(), &skippedFilters,
                             stored.data())
                   >= 0
               && skippedFilters == 0;
    }

    bool decode(const ChunkBytes &stored, std::span<std::uint8_t> target) const
    {
        std::uint32_t sum = 0;
        const std::span data(stored.data(), stored.size() - sizeof sum);
        std::memcpy(&sum, data.data() + data.size(), sizeof sum);
        if (sum != fletcher32(data) || (!m_isDeflated && data.size() != m_chunkBytes))
            return false;
        if (!m_isDeflated) {
            std::memcpy(target.data(), data.data(), target.size());
            return true;
        }
        uLongf bytes = target.size();
        const int status = uncompress(target.data(), &bytes, data.data(), data.size());
        return bytes == target.size() && status == (bytes < m_chunkBytes ? Z_BUF_ERROR : Z_OK);
    }

    void encode(std::span<const std::uint8_t> source, ChunkBytes &stored) const
    {
        ChunkBytes padded;
        if (source.size() < m_chunkBytes) {
            padded.resize(m_chunkBytes);
            std::ranges::copy(source, padded.begin());
            source = padded;
        }
        uLongf bytes = m_isDeflated ? compressBound(m_chunkBytes) : m_chunkBytes;
        stored.resize(bytes + sizeof(std::uint32_t));
        if (!m_isDeflated)
            std::ranges::copy(source, stored.begin());
        else if (compress2(stored.data(), &bytes, source.data(), source.size(), 1) != Z_OK)
            throw std::bad_alloc();
        const std::uint32_t sum = fletcher32({stored.data(), bytes});
        std::memcpy(&stored[bytes], &sum, sizeof sum);
        stored.resize(bytes + sizeof sum);
    }

    hid_t m_dataset;
    bool m_isDeflated = false;
    std::size_t m_rows = 0;
    std::size_t m_chunkBytes = 0;
    std::size_t m_allBytes = 0;
    std::size_t m_count = 0;
};

} // namespace

void readWhole(hid_t dataset, hid_t memoryType, void *target)
{
    // The library says what is wrong with a damaged one.
    if (const RowChunks chunks(dataset, memoryType);
        !chunks.exist() || !chunks.read(static_cast<std::uint8_t *>(target)))
        check(H5Dread(dataset, memoryType, H5S_ALL, H5S_ALL, H5P_DEFAULT, target), dataset, "read");
}

void writeWhole(hid_t dataset, hid_t memoryType, const void *source)
{
    if (const RowChunks chunks(dataset, memoryType); chunks.exist())
        chunks.write(static_cast<const std::uint8_t *>(source));
    else
        check(H5Dwrite(dataset, memoryType, H5S_ALL, H5S_ALL, H5P_DEFAULT, source), dataset,
              "write");
}

} // namespace tellurion::hdf5
