#pragma once

#include "core/drapes/drape.h"
#include "ui/render/frame.h"

namespace tellurion {

/// The widest that a texel of a drape should look, in pixels.
inline constexpr double widestTexelPixels = 1.1;

/// Chooses the tiles of a drape that a picture of one terrain needs.
class DrapeSight {
public:
    /// `focalPixels` may be that of a sharper picture than the frame's.
    void look(const Frame &frame, const PlacedTerrain &placed, double focalPixels);

    int topLevel() const { return m_topLevel; }
    /// In a map, the size of the texels that are chosen, in pixels.
    std::optional<double> evenTexelPixels() const;

    struct Choice {
        DrapeKey key;
        bool isClear = false; ///< none of the drapes comes near
    };
    /// Every tile comes after its parent.
    std::vector<Choice> choose(const Drapes &drapes, std::size_t mostTiles);

private:
    /// Holds a tile's ground, in axes of its own: east, north and up.
    struct Bounds {
        Pose pose;
        glm::dvec3 low;
        glm::dvec3 high;
        double texelMetres;
        double slope;
    };

    const Bounds &boundsOf(DrapeKey key);
    Interval heightsOf(DrapeKey key, GridPoint middle) const;
    /// How wide a texel looks, over how wide it may. Empty if the tile is out of sight.
    std::optional<double> coarsenessOf(DrapeKey key);

    std::optional<PlacedTerrain> m_placed;
    std::map<DrapeKey, Bounds> m_bounds;
    int m_topLevel = 0;
    int m_finestLevel = 0;
    std::optional<int> m_mapLevel;
    double m_mapTexelPixels = 1;
    Pose m_eye;                        ///< in the terrain's frame
    std::array<glm::dvec3, 4> m_sides; ///< inward normals of what it sees
    double m_focalPixels = 1;
    double m_nearestMetres = 0;
};

} // namespace tellurion
