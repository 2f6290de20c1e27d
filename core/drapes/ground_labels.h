#pragma once

#include "core/geodata/projected_vectors.h"
#include "core/terrain/terrain.h"

/// Where on a terrain text could go. What fits in a picture is decided when it is drawn.
namespace tellurion {

struct GroundLabel {
    GridPoint point;
    double heightMetres = 0;
    QString text;
    bool isBeside = false; ///< it names a point, which it must not hide
    GridPoint along = {};  ///< the direction of a contour
};

/// For each point, and for the largest part of each other feature, that lies on the terrain. With
/// `pointsOnly`, for no other. May wait for a file.
std::vector<GroundLabel> featureLabels(const Vectors &vectors, const ProjectedVectors &projected,
                                       qsizetype field, bool pointsOnly, const Terrain &terrain,
                                       Task &task);

/// In each square of `spacing` cells that meets `window`, the straightest stretch of any contour
/// at a multiple of `intervalMetres`. `spacing` is a power of two. May wait for a file.
std::vector<GroundLabel> contourLabels(const Terrain &terrain, double intervalMetres,
                                       const GridWindow &window, int spacing, Task &task);

/// A terrain in at most 257×257 samples, to tell what hills hide.
class Silhouette {
public:
    explicit Silhouette(const Terrain &terrain);
    /// A height that the ground there surely reaches. Empty outside the grid and over a hole.
    std::optional<double> floorAt(GridPoint point) const;

private:
    int m_level = 0;
    int m_firstRow;
    glm::ivec2 m_cells;
    std::vector<float> m_heights;
};

} // namespace tellurion
