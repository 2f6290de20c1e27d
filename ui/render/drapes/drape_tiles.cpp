#include "ui/render/drapes/drape_tiles.h"

#include "core/base/error.h"

#include <QDeadlineTimer>
#include <QScopeGuard>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace tellurion {
namespace {

/// 286 MB. A picture takes about 80 for each million pixels.
constexpr int mostDrapeSlots = 1024;
constexpr int mostChosenTiles = 960;
/// A batch waits in host memory until all of it is painted.
constexpr std::size_t mostTilesInABatch = 64;
constexpr int tableSide = 64;
constexpr int noLevel = 1000;

} // namespace

void DrapeTiles::update(const Drapes &drapes, DrapeSight &sight, const Frame &frame)
{
    if (drapes != m_drapes) {
        m_drapes = drapes;
        ++m_edition;
    }
    m_chosen = sight.choose(drapes, mostChosenTiles);
    ++m_frame;
    for (const DrapeSight::Choice &choice : m_chosen) {
        if (const auto held = m_held.find(choice.key); held != m_held.end())
            held->second.lastUse = m_frame;
    }
    const bool isFinal = frame.quality == Quality::Final;
    if (m_painting && (isFinal || m_painting->isDone()))
        takePainted(isFinal, frame.task);
    if (!m_painting)
        startPainting(isFinal, {});
}

void DrapeTiles::startPainting(bool isFinal, const Batch &arriving)
{
    if (const Batch batch = missing(arriving); !batch.tiles.empty()) {
        m_painting.emplace(
            [batch, drapes = m_drapes, isFinal](Task &task) {
                Batch painted = batch;
                paint(painted, drapes, !isFinal, task);
                return painted;
            },
            isFinal ? Wake() : m_wake);
    }
}

void DrapeTiles::finish(const Frame &frame)
{
    while (m_painting && frame.quality == Quality::Final)
        takePainted(true, frame.task);
    writeTable();
}

/// The next batch is painted while this one is uploaded.
void DrapeTiles::takePainted(bool isFinal, Task &task)
{
    const Batch painted = [&] {
        const auto forget = qScopeGuard([this] { m_painting.reset(); });
        return m_painting->take(task);
    }();
    startPainting(isFinal, painted);
    upload(painted);
}

/// Those that are not there at all come first, from the top down; then the most outdated.
DrapeTiles::Batch DrapeTiles::missing(const Batch &arriving) const
{
    std::multimap<std::pair<int, int>, DrapeKey> byUrgency;
    for (const auto &[key, isClear] : m_chosen) {
        const auto held = m_held.find(key);
        if (!isClear && held == m_held.end())
            byUrgency.emplace(std::pair(0, -key.level), key);
        else if (!isClear && held->second.edition != m_edition)
            byUrgency.emplace(std::pair(held->second.edition, key.level), key);
    }
    Batch batch{m_edition, {}};
    for (const auto &[urgency, key] : byUrgency) {
        const auto isThis = [&key = key](const auto &tile) {
            return tile.first == key && tile.second;
        };
        if (batch.tiles.size() < mostTilesInABatch
            && (arriving.edition != m_edition || std::ranges::none_of(arriving.tiles, isThis)))
            batch.tiles.emplace_back(key, std::nullopt);
    }
    return batch;
}

/// In the window, a batch ends after a moment, so that what it has is shown.
void DrapeTiles::paint(Batch &batch, const Drapes &drapes, bool mayStop, Task &task)
{
    const QDeadlineTimer deadline(mayStop ? 120 : -1);
    std::atomic<std::size_t> next = 0;
    const auto work = [&](int) {
        for (std::size_t i = 0; !task.isCancelled() && (next == 0 || !deadline.hasExpired())
                                && (i = next++) < batch.tiles.size();) {
            auto &[key, texels] = batch.tiles[i];
            try {
                texels = tbb::this_task_arena::isolate(
                    [&, &key = key] { return paintDrapeTile(drapes, key); });
            } catch (const Error &error) {
                if (!mayStop)
                    throw;
                task.warn(error.message());
                texels.emplace();
            }
        }
    };
    tbb::parallel_for(0, std::min(tbb::this_task_arena::max_concurrency(), int(batch.tiles.size())),
                      work);
    task.throwIfCancelled();
}

void DrapeTiles::upload(const Batch &batch)
{
    for (const auto &[key, texels] : batch.tiles) {
        if (!texels)
            continue;
        if (const auto old = m_held.extract(key); old && old.mapped().slot >= 0)
            m_freeSlots.push_back(old.mapped().slot);
        const int slot = texels->empty() ? -1 : freeSlot();
        // The camera may have moved on, and what it has left must not displace what it shows.
        const bool isChosen = std::ranges::count(m_chosen, key, &DrapeSight::Choice::key) > 0;
        m_held[key] = {slot, batch.edition, isChosen ? m_frame : m_frame - 1};
        if (slot >= 0)
            glTextureSubImage3D(m_tiles, 0, 0, 0, slot, drapeSide, drapeSide, 1, GL_RGBA,
                                GL_UNSIGNED_BYTE, texels->data());
    }
    if (m_held.size() > 2UL * mostDrapeSlots)
        std::erase_if(m_held, [&](const auto &entry) {
            return entry.second.slot < 0 && entry.second.lastUse < m_frame;
        });
}

int DrapeTiles::freeSlot()
{
    // A third of the slots keep tiles that have left the picture.
    const auto isCrowded = [&] {
        const auto isShown = [&](const auto &entry) {
            return entry.second.slot >= 0 && entry.second.lastUse == m_frame;
        };
        return 3 * std::ranges::count_if(m_held, isShown) >= 2L * m_slotCount;
    };
    if (m_freeSlots.empty() && m_slotCount < mostDrapeSlots && isCrowded()) {
        const int count = std::max(2 * m_slotCount, 64);
        GlTexture larger = createGlTexture(GL_TEXTURE_2D_ARRAY);
        glTextureStorage3D(larger, 1, GL_RGBA8, drapeSide, drapeSide, count);
        glTextureParameteri(larger, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        checkGl("making room for the layers on a terrain");
        if (m_slotCount > 0)
            glCopyImageSubData(m_tiles, GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, larger,
                               GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, drapeSide, drapeSide, m_slotCount);
        m_tiles = std::move(larger);
        for (; m_slotCount < count; ++m_slotCount)
            m_freeSlots.push_back(m_slotCount);
    }
    if (m_freeSlots.empty()) {
        const auto oldest = std::ranges::min_element(m_held, {}, [](const auto &entry) {
            return std::pair(entry.second.slot < 0, entry.second.lastUse);
        });
        return m_held.extract(oldest).mapped().slot;
    }
    const int slot = m_freeSlots.back();
    m_freeSlots.pop_back();
    return slot;
}

void DrapeTiles::writeTable()
{
    std::vector<glm::ivec4> entries(std::size_t(tableSide) * tableSide, {noLevel, 0, 0, -2});
    m_levels = glm::ivec2(m_chosen.empty() ? 0 : m_chosen.front().key.level);
    for (const auto &[key, isClear] : m_chosen) {
        const auto held = m_held.find(key);
        if (!isClear && held == m_held.end())
            continue;
        const glm::uvec3 bits(key.level, key.x, key.y);
        std::size_t place =
            (bits.x * 0x9e3779b1U ^ bits.y * 0x85ebca6bU ^ bits.z * 0xc2b2ae35U) * 0x27d4eb2fU
            >> 20;
        while (entries[place].x != noLevel)
            place = (place + 1) % entries.size();
        entries[place] = {key.level, key.x, key.y, isClear ? -1 : held->second.slot};
        m_levels.x = std::min(m_levels.x, key.level);
    }
    if (m_table == 0)
        m_table = createGlTexture2D(GL_RGBA32I, tableSide, tableSide, GL_NEAREST);
    glTextureSubImage2D(m_table, 0, 0, 0, tableSide, tableSide, GL_RGBA_INTEGER, GL_INT,
                        entries.data());
}

void DrapeTiles::bind(GLuint tableUnit, GLuint tilesUnit) const
{
    glBindTextureUnit(tableUnit, m_table);
    glBindTextureUnit(tilesUnit, m_tiles);
}

} // namespace tellurion
