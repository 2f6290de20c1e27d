#pragma once

#include "core/terrain/grid_mapping.h"

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

namespace tellurion {

/// The frame of a terrain layer. A grid in degrees always takes the second.
enum class TerrainFrame {
    Map, ///< flat: x and y are the map's, in metres, and z is the height
    Body ///< on its ellipsoid, in the body-fixed frame: z to the north pole, x to longitude 0
};

/// Whether a grid has a place on its body.
bool canLieOnBody(const Georeference &georeference);

/// Where the samples of a grid lie in its layer's frame, in metres. Heights here are as drawn:
/// multiply by the exaggeration first. A plain value.
class TerrainGeometry {
public:
    struct Location {
        GridPoint grid; ///< may be outside the grid
        MapPoint map;
        double heightMetres = 0;
    };

    struct Sphere {
        glm::dvec3 centre{0};
        double radiusMetres = 0;
    };

    /// A grid that cannot take the `preferred` frame takes the other.
    explicit TerrainGeometry(const GridDescription &grid,
                             TerrainFrame preferred = TerrainFrame::Map);

    bool isCurved() const { return m_place.has_value(); }
    /// Whether the grid goes right around its body.
    bool isGlobe() const { return m_isGlobe; }
    /// The body's mean radius; 0 if flat.
    double radiusMetres() const;
    /// Only if curved.
    const Figure &figure() const { return m_place->figure(); }

    glm::dvec3 position(MapPoint point, double heightMetres) const;
    /// A point beyond a pole, or beyond the rim of its projection, is brought back to it.
    glm::dvec3 positionAtGrid(GridPoint point, double heightMetres) const;
    /// At height 0, smooth also over a pole. Empty beyond the rim of the projection.
    std::optional<glm::dvec3> onDatum(GridPoint point) const;
    Location locate(const glm::dvec3 &position) const;

    /// The columns are the unit vectors east, north and up at a position. Flat: the identity.
    glm::dmat3 eastNorthUp(const glm::dvec3 &position) const;

    /// The columns are the steps to the next column and to the next row, at height 0, and up.
    glm::dmat3 cellAxes(GridPoint point) const;

    /// Holds the grid between two heights. A globe's is centred on the body.
    Sphere boundingSphere(double lowMetres, double highMetres) const;

private:
    MapPoint nearestLonLat(GridPoint point) const;

    GridDescription m_grid;
    std::optional<GridPlace> m_place;
    bool m_isGlobe = false;
};

/// The columns are the unit vectors east, north and up at a longitude and latitude in radians.
glm::dmat3 localAxes(double longitude, double latitude);

} // namespace tellurion
