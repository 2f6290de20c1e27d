#pragma once

#include "core/base/job.h"
#include "ui/render/cover/cover_sight.h"
#include "ui/render/gl.h"

namespace tellurion {

/// The painted tiles of some covers in graphics memory, and the table that cover.glsl finds them
/// by.
class CoverTiles {
public:
    explicit CoverTiles(Wake wake) : m_wake(std::move(wake)) {}

    /// Has what the sight needs painted: at once at Quality::Final, else by a job. Tiles of other
    /// covers stay until they are painted over. Throws Error or Cancelled.
    void update(const Covers &covers, CoverSight &sight, const Frame &frame);
    bool isBusy() const { return m_painting.has_value(); }

    /// Takes two texture units.
    void bind(GLuint firstUnit) const;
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
        std::vector<std::pair<CoverKey, std::optional<std::vector<Texel>>>> tiles;
    };

    Batch missing(std::span<const CoverSight::Choice> chosen) const;
    static void paint(Batch &batch, const Covers &covers, bool mayStop, Task &task);
    void upload(const Batch &batch);
    int freeSlot();
    void writeTable(std::span<const CoverSight::Choice> chosen);

    Wake m_wake;
    Covers m_covers;
    int m_edition = 0; ///< counts their changes
    std::uint64_t m_frame = 0;
    std::map<CoverKey, Held> m_held;
    std::vector<int> m_freeSlots;
    int m_slotCount = 0;
    GlTexture m_tiles;
    GlTexture m_table;
    glm::ivec2 m_levels{0};
    std::optional<Job<Batch>> m_painting;
};

} // namespace tellurion
