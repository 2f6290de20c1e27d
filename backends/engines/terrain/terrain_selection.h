#pragma once

#include "backends/engines/terrain/patch_selector.h"
#include "backends/engines/terrain/terrain_overview.h"
#include "backends/engines/terrain/terrain_sight.h"
#include "backends/engines/terrain/tile_atlas.h"
#include "backends/engines/terrain/tile_planner.h"

namespace tellurion {

/// A device, and the one queue that a thread uses on it.
struct DeviceQueue {
    Device &device;
    Queue &queue;
};

/// What is drawn of one terrain: its tiles on the device that draws, and its patches for a camera
/// on the device that selects. The two may be one. One thread uses it.
class TerrainSelection {
public:
    struct Request {
        TerrainCamera camera;
        double exaggeration = 1;
        double maxPixelError = 1;
        double coarsening = 1; ///< of that limit and of shading, to save time
        bool castsShadows = false;
        bool isLitOnBody = false; ///< by the Sun of a date, also if it is drawn flat
        TileLoader::Wait wait = TileLoader::Wait::UntilOneIsRead;
    };

    /// A placement with its knots on the device that draws.
    struct Placed {
        TerrainPlacement placement;
        GrowingBuffer knots;
    };

    /// `wake` is called from any thread when another prepare() would add tiles.
    TerrainSelection(std::shared_ptr<const Terrain> terrain, DeviceQueue drawing,
                     DeviceQueue selecting, int mostTiles, std::function<void()> wake);

    /// Plans and uploads the tiles. Returns whether those that the request needs fit the atlas.
    bool prepare(const TerrainGeometry &geometry, const Request &request, Task &task);
    /// Queues the kernel that chooses the patches.
    void select();

    const Terrain &terrain() const { return *m_terrain; }
    const TileAtlas &atlas() const { return m_atlas; }
    const PatchSelector &selector() const { return m_selector; }
    /// The heights of its TerrainOverview and their level, which is -1 if it has no voids.
    const Buffer &overview() const { return *m_overviewHeights; }
    int overviewLevel() const { return m_overview ? m_overview->level() : -1; }

    // These describe the last request.
    const Request &request() const { return m_request; }
    /// Of those whose patches select() lists.
    std::size_t tileCount() const { return m_candidates.size(); }
    const Placed &drawn() const { return m_drawn->placed; }
    const Placed &lit() const { return m_lit->placed; }
    /// Shading reads level L from 2^L times this distance.
    float finestRangeMetres() const { return m_finestRangeMetres; }

private:
    struct Way {
        Way(const Terrain &terrain, const TerrainGeometry &geometry,
            std::span<const TerrainNode> nodes, Device &drawing, Device &selecting)
            : placed{{terrain, geometry}, GrowingBuffer(drawing)}, selectingKnots(selecting),
              planner(placed.placement, nodes)
        {
        }

        Placed placed;
        GrowingBuffer selectingKnots;
        TilePlanner planner;
    };

    const std::vector<TerrainNode> &nodes() const;
    /// Placed near `eye`.
    Way &wayOf(const TerrainGeometry &geometry, const glm::dvec3 &eye);
    std::vector<TileKey> planTiles(double coarsening);
    std::vector<TileKey> shadingTiles(double widening) const;

    std::shared_ptr<const Terrain> m_terrain;
    DeviceQueue m_drawing;
    DeviceQueue m_selecting;
    TileAtlas m_atlas;
    std::optional<TerrainOverview> m_overview; ///< these three are of a terrain that has voids
    std::vector<TerrainNode> m_spanningNodes;
    GrowingBuffer m_overviewHeights;
    PatchSelector m_selector;
    std::array<std::unique_ptr<Way>, 2> m_ways; ///< flat and curved: two views may show both

    Request m_request;
    Way *m_drawn = nullptr;
    Way *m_lit = nullptr;
    SplitView m_view{};
    std::vector<TileKey> m_meshTiles;
    std::vector<CandidateTile> m_candidates;
    float m_finestRangeMetres = 1;
};

} // namespace tellurion
