#pragma once

#include "core/terrain/quantity.h"
#include "core/terrain/terrain.h"

#include <glm/vec4.hpp>

#include <bit>
#include <functional>

/// Grids that colour the ground. They are stored, cached and streamed as terrains are.
namespace tellurion {

/// Makes a terrain of a source: in memory, or in the cache.
using GridKeeper = std::function<std::shared_ptr<const Terrain>(GridSource &)>;

struct Raster {
    /// The grid, then ever smaller ones, of which each sample is the mean of 2×2 of the one before.
    /// Only the first has a place.
    std::vector<std::shared_ptr<const Terrain>> levels;

    const Terrain &grid() const { return *levels.front(); }
};

/// Numbers of any kind. What Terrain calls heights are values here.
struct Values : Raster {
    Values(std::shared_ptr<const Terrain> grid, Quantity quantity, const GridKeeper &keep);

    Values(Raster levels, Quantity quantity)
        : Raster(std::move(levels)), quantity(std::move(quantity))
    {
    }

    Quantity quantity;
};

/// Each sample is a pixel, as packPixel gives it.
struct Image : Raster {
    Image(std::shared_ptr<const Terrain> grid, bool isStretched, const GridKeeper &keep);

    bool isStretched; ///< it has no coordinates, and spans whichever terrain it lies on
};

inline constexpr std::uint32_t leastPixelHighByte = 0x20;

/// Red, green and blue are a float's three low bytes, and six bits of opacity are in its high one,
/// so that it is an ordinary finite number. A transparent pixel is missing data.
float packPixel(std::uint8_t red, std::uint8_t green, std::uint8_t blue, std::uint8_t alpha);
/// From 0 to 255.
inline std::uint32_t alphaOfPixel(float sample)
{
    const std::uint32_t bits = (std::bit_cast<std::uint32_t>(sample) >> 24) - leastPixelHighByte;
    return bits > 63 ? 0 : bits << 2 | bits >> 4;
}
/// Premultiplied sRGB, from 0 to 1.
glm::vec4 unpackPixel(float sample);

} // namespace tellurion
