#pragma once

#include "backends/kernels/terrain_types.h"
#include "core/terrain/terrain.h"
#include "core/terrain/terrain_geometry.h"

#include <glm/vec2.hpp>

namespace tellurion {

/// A camera in a terrain layer's frame, in metres.
struct TerrainCamera {
    glm::dvec3 eye{0};
    glm::dmat3 axes{1}; ///< the columns point right, up and backwards
    bool isParallel = false;
    /// Screen coordinates are tangents of the angle off the axis or, if parallel, metres.
    double focalPixels = 1; ///< pixels for each unit of them
    glm::dvec2 halfPicture{1};
    /// The part of the picture that is drawn. Detail depends on the whole picture only, so that the
    /// tiles of a poster agree.
    glm::dvec2 windowLow{-1};
    glm::dvec2 windowHigh{1};
    double farDepthMetres = 1e30;
};

/// The lattice sample nearest the eye. Kernels and shaders count cells from it in integers and
/// metres in floats, so nothing jitters however far it lies from the frame's origin.
struct TerrainAnchor {
    TerrainAnchor(const Terrain &terrain, const TerrainGeometry &geometry, const glm::dvec3 &eye,
                  double exaggeration);

    glm::dvec3 toLocal(const glm::dvec3 &position) const;

    glm::dvec3 origin{0}; ///< in the layer's frame
    glm::dmat3 axes{1};
    /// Only the terrain's and the anchor's part is filled.
    SplitView lattice{};
    /// The radius of a sphere that hides whatever lies behind it, or 0.
    double solidRadiusMetres = 0;
    double topRadiusMetres = 0;
};

/// What the split test needs to keep a terrain within `maxPixelError` for a camera.
SplitView splitViewOf(const TerrainAnchor &anchor, const TerrainCamera &camera,
                      double maxPixelError);

} // namespace tellurion
