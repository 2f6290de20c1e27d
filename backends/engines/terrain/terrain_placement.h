#pragma once

#include "backends/kernels/terrain_types.h"
#include "core/terrain/terrain.h"
#include "core/terrain/terrain_geometry.h"

namespace tellurion {

inline Float3 toFloat3(const glm::dvec3 &vector)
{
    return {float(vector.x), float(vector.y), float(vector.z)};
}

/// A terrain's geometry as kernels take it: floats in a frame that follows the eye, so that nothing
/// jitters however far it lies from the layer's origin.
///
/// The knots of a curved terrain are drawn closer until the bicubic through them is within a
/// five-thousandth of a cell of the true places, or until there are too many. What remains is
/// measured, and counts in the pixel bound.
class TerrainPlacement {
public:
    /// `terrain` must outlive it. A curved one takes up to some tenths of a second.
    TerrainPlacement(const Terrain &terrain, TerrainGeometry geometry);

    /// Moves the frame to the ground nearest a place. Returns whether knots() have changed.
    bool follow(const glm::dvec3 &eye, double exaggeration);

    const TerrainGeometry &geometry() const { return m_geometry; }
    const Terrain &terrain() const { return m_terrain; }
    const LatticePlace &forKernels() const { return m_place; }
    /// Never empty, so that a buffer can hold them.
    const std::vector<Float3> &knots() const { return m_localKnots; }
    /// The side of a typical cell.
    double cellMetres() const { return m_cellMetres; }

    /// The frame, in the layer's.
    const glm::dvec3 &origin() const { return m_origin; }
    const glm::dmat3 &axes() const { return m_axes; }
    glm::dvec3 toLocal(const glm::dvec3 &position) const { return (position - m_origin) * m_axes; }

private:
    void layFlat();
    void layKnots(int shift);
    void extendKnots();
    void measureKnots();
    void moveFrameTo(GridPoint point);
    const glm::dvec3 &knot(int x, int y) const { return m_knots[y * m_place.knotsX + x]; }
    GridPoint pointOfKnot(double x, double y) const;

    const Terrain &m_terrain;
    TerrainGeometry m_geometry;
    LatticePlace m_place{};
    double m_cellMetres = 1;
    double m_cellDiagonalMetres = 0;
    double m_cellSagMetres = 0;
    std::vector<glm::dvec3> m_knots; ///< body-fixed
    std::vector<Float3> m_localKnots;
    glm::dvec3 m_origin{0};
    glm::dmat3 m_axes{1};
    std::optional<glm::ivec2> m_originKnot;
};

} // namespace tellurion
