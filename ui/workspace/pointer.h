#pragma once

#include "ui/render/renderer.h"

namespace tellurion {

/// Where the pointer is in a view.
struct Pointer {
    struct Ground {
        int dataset = 0;
        MapPoint point;
    };

    int view = 0;
    QPointF position; ///< in points, as Projection::project gives them
    std::shared_ptr<const DrawnView> drawn;
    std::optional<glm::dvec3> world; ///< the surface under it
    std::optional<Ground> ground;    ///< if that is a terrain

    /// The same place on any terrain of the scene, even a hidden one. Empty outside it.
    std::optional<MapPoint> placeOn(const Scene &scene, int dataset) const;
};

/// X,Y to about a hundredth of a cell.
QString placeText(const Georeference &place, MapPoint point);

} // namespace tellurion
