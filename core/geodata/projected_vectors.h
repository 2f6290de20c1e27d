#pragma once

#include "core/geodata/box_tree.h"
#include "core/geodata/vectors.h"
#include "core/terrain/grid_mapping.h"
#include "core/terrain/grid_source.h"

namespace tellurion {

class Task;

/// Vectors among the samples of a grid: x is the column and y the row, and whole numbers are
/// sample centres.
struct ProjectedVectors {
    std::vector<MapPoint> points;
    /// Those that come near the grid, with the features that they had. Far outside it they may be
    /// cut short. A part that crosses the seam of a global grid is there once for each side. All
    /// shells turn one way and all holes the other.
    std::vector<Vectors::Part> parts;
    std::vector<MapBox> boxes; ///< of each part
    BoxTree tree{};            ///< of those boxes

    /// The first whose polygons hold a place.
    std::optional<std::uint32_t> featureAt(GridPoint place) const;
    std::span<const MapPoint> pointsOf(const Vectors::Part &part) const
    {
        return std::span(points).subspan(part.first, part.count);
    }
};

/// Edges are straight in the vectors' own CRS. Warns of what it assumes. Throws Error, with the
/// cause, if the two cannot be matched or nothing comes near the grid.
ProjectedVectors projectOnto(const Vectors &vectors, const GridDescription &grid, Task &task);

/// The same shapes, without their attributes, in the longitudes and latitudes of a figure. Edges
/// are followed to within `toleranceDegrees`, and longitudes have no jumps, so they may pass 180°.
Vectors inLongitudes(const Vectors &vectors, const Figure &figure, double toleranceDegrees,
                     Task &task);

} // namespace tellurion
