#pragma once

#include "core/terrain/grid_mapping.h"

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

namespace tellurion {

/// The frame of a terrain layer. A grid in degrees always takes the second.
enum class TerrainFrame {
    Map, ///< flat: x and y are the map's, in metres, and z is the height
    Body ///< on a sphere, in the body-fixed frame: z to the north pole, x to longitude 0
};

/// Whether a grid has a place on its body.
bool canLieOnBody(const Georeference &georeference);

/// Where the samples of a grid lie in its layer's frame, in metres. Heights here are as drawn:
/// multiply by the exaggeration first. A plain value.
///
/// A body is a sphere of its mean radius, on which geodetic latitudes keep their verticals.
/// A projected or rotated grid is laid on it with the place, bearing and scale of its centre.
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

    /// The regular coordinates in which the mesh is built. Curved: longitude and latitude in
    /// radians about the poles of `axes`. Flat: metres along `axes` from `origin`.
    struct Chart {
        glm::dmat3 axes{1};
        glm::dvec3 origin{0};
        double firstX = 0; ///< of column 0
        double firstY = 0; ///< of row 0
        double stepX = 1;  ///< positive
        double stepY = -1;
    };

    /// A grid that cannot take the `preferred` frame takes the other.
    explicit TerrainGeometry(const GridDescription &grid,
                             TerrainFrame preferred = TerrainFrame::Map);

    bool isCurved() const { return m_radiusMetres > 0; }
    /// Whether the grid goes right around its body.
    bool isGlobe() const { return m_isGlobe; }
    /// Of the sphere at height 0; 0 if flat.
    double radiusMetres() const { return m_radiusMetres; }
    const Chart &chart() const { return m_chart; }

    glm::dvec3 position(MapPoint point, double heightMetres) const;
    glm::dvec3 positionAtGrid(GridPoint point, double heightMetres) const;
    Location locate(const glm::dvec3 &position) const;

    /// The columns are the unit vectors east, north and up at a position. Flat: the identity.
    glm::dmat3 eastNorthUp(const glm::dvec3 &position) const;

    /// Holds the grid between two heights. A globe's is centred on the body.
    Sphere boundingSphere(double lowMetres, double highMetres) const;

private:
    void layFlat();
    void layByDegrees();
    void layAboutCentre();

    GridDescription m_grid;
    Chart m_chart;
    double m_radiusMetres = 0;
    bool m_isGlobe = false;
};

/// The columns are the unit vectors east, north and up at a longitude and latitude in radians.
glm::dmat3 localAxes(double longitude, double latitude);

} // namespace tellurion
