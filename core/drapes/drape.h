#pragma once

#include "core/geodata/projected_vectors.h"

#include <limits>
#include <memory>

/// What lies on a terrain is painted into a quadtree of small pictures over its grid. The tree goes
/// on below the size of a cell, so a photo or a line is as sharp as the screen, whatever the grid.
namespace tellurion {

inline constexpr int drapeTexels = 256; ///< along the side of a tile
inline constexpr int drapeBorder = 4;   ///< more all round, for filtering
inline constexpr int drapeSide = drapeTexels + 2 * drapeBorder;

/// A texel is 2^level cells wide. Tile 0, 0 starts at column -1 and row -1.
struct DrapeKey {
    int level = 0;
    int x = 0;
    int y = 0;

    double cellsPerTexel() const { return std::ldexp(1.0, level); }
    /// In columns and rows, with a margin.
    MapBox box(double marginTexels = 0) const;
    auto operator<=>(const DrapeKey &) const = default;
};

/// Premultiplied sRGB, red in the lowest byte.
using Texel = std::uint32_t;

/// Each channel times `weight` / 256.
inline Texel weighted(Texel texel, std::uint32_t weight)
{
    return (((texel & 0xff00ff) * weight + 0x800080) >> 8 & 0xff00ff)
           | (((texel >> 8 & 0xff00ff) * weight + 0x800080) & 0xff00ff00);
}

/// From `a` at weight 0 to `b` at 256.
inline Texel blended(Texel a, Texel b, std::uint32_t weight)
{
    const std::uint32_t rest = 256 - weight;
    return (((a & 0xff00ff) * rest + (b & 0xff00ff) * weight + 0x800080) >> 8 & 0xff00ff)
           | (((a >> 8 & 0xff00ff) * rest + (b >> 8 & 0xff00ff) * weight + 0x800080) & 0xff00ff00);
}

/// Channels from 0 to 1.
Texel opaqueTexel(const glm::vec3 &color);

/// One layer, with its look, on one terrain. It never changes, and is safe from any thread.
class Drape {
public:
    virtual ~Drape() = default;

    /// Whether it may paint in a box, but for the width of lines.
    virtual bool meets(const MapBox &box) const = 0;
    /// Below this level it has nothing more to show.
    virtual int finestLevel() const { return std::numeric_limits<int>::min(); }
    /// Over the drapeSide² texels of a tile, row by row. May wait for a file, and throw Error.
    virtual void paint(DrapeKey key, std::span<Texel> texels) const = 0;
};

using Drapes = std::vector<std::shared_ptr<const Drape>>;

/// Paints nothing, but clears what lies below it as much as `drape` would hide that.
std::shared_ptr<const Drape> eraserOf(std::shared_ptr<const Drape> drape);

/// The drapes from the bottom up. Empty if the tile is wholly clear.
std::vector<Texel> paintDrapeTile(const Drapes &drapes, DrapeKey key);

} // namespace tellurion
