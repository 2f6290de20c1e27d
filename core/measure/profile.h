#pragma once

#include "core/terrain/grid_source.h"

#include <QByteArray>

#include <optional>
#include <vector>

namespace tellurion {

class Task;
class Terrain;

struct ProfileLine {
    MapPoint from;
    MapPoint to;
    bool operator==(const ProfileLine &) const = default;
};

struct ProfileSample {
    double distanceMetres = 0; ///< from the start, along the datum
    MapPoint point;
    std::optional<double> heightMetres;
};

/// The place at `fraction` of a line: straight on a map, and on the great circle in degrees.
MapPoint pointAlong(const Georeference &georeference, const ProfileLine &line, double fraction);

/// Bilinear heights at even steps of at most one cell, both ends included. Throws Error, with the
/// bounds, if an end is outside the grid.
std::vector<ProfileSample> sampleProfile(const Terrain &terrain, const ProfileLine &line,
                                         Task &task);

/// Another terrain's heights at the places of a profile.
struct ProfileCompanion {
    QString name;
    std::vector<std::optional<double>> heightsMetres;
};

/// Empty if `other` has no height there, or cannot be matched with the profile's own grid.
std::optional<ProfileCompanion> companionOf(const std::vector<ProfileSample> &samples,
                                            const GridDescription &grid, const Terrain &other);

/// distance_m,x,y,height_m, then "height_m NAME" for each companion. Missing heights are empty.
QByteArray profileCsv(const std::vector<ProfileSample> &samples,
                      const std::vector<ProfileCompanion> &companions = {});

} // namespace tellurion
