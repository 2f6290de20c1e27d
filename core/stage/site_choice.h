#pragma once

#include "core/sky/sites.h"

#include <vector>

namespace tellurion {

struct Scene;

/// The observer's site in a scene.
struct SiteChoice {
    QString text; ///< as siteNamed() takes it, or X,Y
    RotatingBody body = RotatingBody::Earth;
    std::shared_ptr<const Terrain> terrain = {}; ///< the finest that holds it, if any
    MapPoint point = {};                         ///< on that terrain

    /// By sky.site. Throws Error for a site that is unknown.
    static SiteChoice of(const Scene &scene);
    /// May read a height from a file. Throws Error.
    NamedSite resolve() const;
    /// The coarser terrains round its own.
    std::vector<std::shared_ptr<const Terrain>> surroundingsIn(const Scene &scene) const;

    bool operator==(const SiteChoice &) const = default;
};

} // namespace tellurion
