#pragma once

#include "core/drapes/drape.h"

namespace tellurion {

struct VectorLook {
    Texel color = 0xff000000;
    double widthTexels = 1;
    double pointTexels = 6; ///< the diameter of a point
    double opacity = 1;
    double fillOpacity = 0;
    /// If there are any, each feature's own, or 0 for one with no value. Rings keep `color`.
    std::vector<Texel> featureColors = {};
    std::optional<std::uint32_t> highlighted = {};
};

std::shared_ptr<const Drape> vectorDrape(std::shared_ptr<const ProjectedVectors> vectors,
                                         const Georeference &place, const VectorLook &look);
/// Only inside polygons. Its texels may be colours or values.
std::shared_ptr<const Drape> clippedDrape(std::shared_ptr<const Drape> drape,
                                          std::shared_ptr<const ProjectedVectors> clip,
                                          const Georeference &place);

} // namespace tellurion
