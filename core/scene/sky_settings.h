#pragma once

#include "core/scene/settings.h"
#include "core/sky/sites.h"

namespace tellurion {

struct Scene;

namespace setting {

inline constexpr Setting<std::optional<QString>> skySite{"sky.site"};
inline constexpr Setting<double> skyLimit{"sky.limit"};
inline constexpr Setting<bool> skyStars{"sky.stars"};
inline constexpr Setting<bool> skyGrid{"sky.grid"};
inline constexpr Setting<Word> skyStep{"sky.step"};

} // namespace setting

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

    bool operator==(const SiteChoice &) const = default;
};

} // namespace tellurion
