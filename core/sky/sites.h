#pragma once

#include "core/sky/sky.h"
#include "core/terrain/figure.h"

#include <QStringList>

namespace tellurion {

class Terrain;

struct NamedSite {
    Site site;
    QString name; ///< "950 La Palma", or empty
    Figure::Place place;

    /// Such as site 500, the Earth's. It has no horizon.
    bool isCentre() const { return site.positionMetres == glm::dvec3(0); }
    /// "950 La Palma: 17.8776° W, 28.7603° N, 2341 m".
    QString description() const;
};

/// An observatory's code or name, as the Minor Planet Center has them, or LON,LAT,HEIGHT_M on
/// `body`. Throws Error, naming it, for one that is unknown, ambiguous or not on the ground.
NamedSite siteNamed(const QString &text, RotatingBody body = RotatingBody::Earth);

/// The point, if the text is X,Y and so needs a terrain.
std::optional<MapPoint> terrainPointIn(const QString &text);
/// On the ground. Throws Error where the terrain has no height, or if it has no place on a body.
NamedSite siteOn(const Terrain &terrain, MapPoint point);

/// "950 La Palma" for each observatory on the ground. siteNamed() takes these too.
QStringList observatoryTitles();

} // namespace tellurion
