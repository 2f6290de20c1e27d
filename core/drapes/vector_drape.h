#pragma once

#include "core/drapes/drape.h"

namespace tellurion {

struct VectorLook {
    Texel color = 0xff000000;
    double widthTexels = 1;
    double pointTexels = 6; ///< the diameter of a point
    double opacity = 1;
    double fillOpacity = 0;
};

std::shared_ptr<const Drape> vectorDrape(std::shared_ptr<const ProjectedVectors> vectors,
                                         const Georeference &place, const VectorLook &look);

} // namespace tellurion
