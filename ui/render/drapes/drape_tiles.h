#pragma once

#include "core/base/job.h"
#include "ui/render/drapes/drape_sight.h"
#include "ui/render/gl.h"

namespace tellurion {

/// The painted tiles of some drapes in graphics memory, and the table that drape.glsl finds them
/// by.
class DrapeTiles {
public:
    explicit DrapeTiles(Wake wake) : m_wake(std::move(wake)) {}

    /// Has a job paint what the sight needs. Tiles of other drapes stay until they are painted
    /// over. Throws Error or Cancelled.
    void update(const Drapes &drapes, DrapeSight &sight, const Frame &frame);
    /// Before the tiles are drawn. At Quality::Final it waits for them all, and throws as a job
    /// does.
    void finish(const Frame &frame);
    bool isBusy() const { return m_painting.has_value(); }

    void bind(GLuint tableUnit, GLuint tilesUnit) const;
    /// The finest and the coarsest level in the table.
    glm::ivec2 levels() const { return m_levels; }

private:
    struct Held {
        int slot = -1; ///< none for a clear tile
        int edition = 0;
        std::uint64_t lastUse = 0;
    };
    struct Batch {
        int edition = 0;
        std::vector<std::pair<DrapeKey, std::optional<std::vector<Texel>>>> tiles;
    };

    Batch missing(const Batch &arriving) const;
    void startPainting(bool isFinal, const Batch &arriving);
    void takePainted(bool isFinal, Task &task);
    static void paint(Batch &batch, const Drapes &drapes, bool mayStop, Task &task);
    void upload(const Batch &batch);
    int freeSlot();
    void writeTable();

    Wake m_wake;
    Drapes m_drapes;
    std::vector<DrapeSight::Choice> m_chosen;
    int m_edition = 0; ///< counts their changes
    std::uint64_t m_frame = 0;
    std::map<DrapeKey, Held> m_held;
    std::vector<int> m_freeSlots;
    int m_slotCount = 0;
    GlTexture m_tiles;
    GlTexture m_table;
    glm::ivec2 m_levels{0};
    std::optional<Job<Batch>> m_painting;
};

} // namespace tellurion
