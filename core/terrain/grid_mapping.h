#pragma once

#include "core/terrain/crs.h"
#include "core/terrain/grid_source.h"

#include <optional>

/// Conversions between a grid's samples, its map coordinates and the ground.
namespace tellurion {

/// A position among the samples: whole numbers are sample centres.
struct GridPoint {
    double column = 0;
    double row = 0;
};

/// The outer edges of a grid's cells, in map coordinates.
struct MapBounds {
    double west = 0;
    double south = 0;
    double east = 0;
    double north = 0;
};

/// The ground distance from one column, and from one row, to the next.
struct CellSize {
    double columnMetres = 0;
    double rowMetres = 0;
};

MapPoint toMap(const Georeference &georeference, GridPoint point);
/// A longitude is taken modulo 360, to the turn nearest the grid's centre.
GridPoint toGrid(const GridDescription &grid, MapPoint point);
GridPoint centreOf(const GridDescription &grid);
GridPoint centreOf(const GridWindow &window);
GridPoint sampleNearest(const GridDescription &grid, GridPoint point);
MapBounds boundsOf(const GridDescription &grid);

/// Whether a point lies within the outer edges of the cells.
bool contains(const GridDescription &grid, GridPoint point);

/// On the ellipsoid for a grid in degrees; in the map's plane for any other.
CellSize cellSizeAt(const Georeference &georeference, GridPoint point);
CellSize middleCellOf(const GridDescription &grid);
/// Georeference::steps in such metres. Only a grid in degrees looks at the latitude.
glm::dmat2 stepsInMetres(const Georeference &georeference, double latitudeDegrees);

/// Copies the samples that two windows share. Each span holds its window, row by row.
void copyOverlap(std::span<const float> source, const GridWindow &from, std::span<float> target,
                 const GridWindow &to);

/// How many columns go once around the body: `columns`, or one less where the last column repeats
/// the first. 0 for a grid that does not go around.
std::int64_t columnsPerTurn(const GridDescription &grid);

/// A grid's CRS, or that of its body if it is in degrees and has none. Else empty.
QString crsOf(const Georeference &georeference);

/// Where a grid lies on its body: the one description that measuring and drawing derive from.
/// Longitudes run east, latitudes are geodetic, and on the Earth both are WGS 84's.
class GridPlace {
public:
    explicit GridPlace(const GridDescription &grid);

    /// False for a grid that has no CRS, or a local one.
    explicit operator bool() const { return m_grid.georeference.isDegrees || m_transform; }
    /// What the latitudes refer to.
    const Figure &figure() const { return m_figure; }
    std::optional<DatumShift> datumShift() const;

    /// Empty also where the projection has no place. Rows in degrees go on over a pole.
    std::optional<MapPoint> lonLatOf(GridPoint point) const;
    std::optional<GridPoint> pointAt(MapPoint lonLatDegrees) const;

private:
    GridDescription m_grid;
    Figure m_figure;
    std::shared_ptr<const CrsTransform> m_transform;
};

/// For a few points. Many are quicker through one GridPlace.
std::optional<MapPoint> lonLatOf(const GridDescription &grid, GridPoint point);
bool isPlaced(const GridDescription &grid);

} // namespace tellurion
