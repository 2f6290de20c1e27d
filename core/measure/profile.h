#pragma once

#include "core/table/table.h"
#include "core/terrain/grid_source.h"

#include <QByteArray>

#include <optional>
#include <vector>

namespace tellurion {

class Task;
class Terrain;
struct Values;
struct Vectors;

struct ProfileLine {
    /// A point that is NaN parts two runs. The first and the last are not.
    static ProfileLine through(std::span<const MapPoint> points);
    MapPoint from;
    MapPoint to;
    std::vector<MapPoint> via = {}; ///< its corners between the two
    std::vector<int> gaps = {};     ///< the legs, from 0, that only lead from one part to the next
    bool operator==(const ProfileLine &) const = default;
};

struct ProfileSample {
    double distanceMetres = 0; ///< from the start, along the datum
    MapPoint point;
    std::optional<double> heightMetres;
};

/// Every part of the first line of some vectors, or else their first ring, in a grid's coordinates.
/// Throws Error if they have neither, or cannot be placed on the grid.
ProfileLine firstLineOf(const Vectors &vectors, const GridDescription &grid, Task &task);

/// The place at `fraction` of the way between a line's ends: straight on a map, and on the great
/// circle in degrees.
MapPoint pointAlong(const Georeference &georeference, const ProfileLine &line, double fraction);

/// Bilinear heights at even steps of at most one cell, with the ends and every corner. A gap adds
/// no distance. Throws Error, with the bounds, if one of those is outside the grid.
std::vector<ProfileSample> sampleProfile(const Terrain &terrain, const ProfileLine &line,
                                         Task &task);

/// Another terrain's heights, or a layer's values, at the places of a profile.
struct ProfileCompanion {
    QString name;
    std::vector<std::optional<double>> values;
    std::optional<QString> quantity = {}; ///< with its unit; empty for heights
};

/// Empty if `other` has no height there, or cannot be matched with the profile's own grid. Heights
/// are brought to that grid's vertical datum. Throws Error if they cannot be.
std::optional<ProfileCompanion> companionOf(const std::vector<ProfileSample> &samples,
                                            const GridDescription &grid, const Terrain &other);

std::optional<ProfileCompanion> companionOf(const std::vector<ProfileSample> &samples,
                                            const GridDescription &grid, const Values &layer);

/// distance_m,x,y,height_m, then "height_m NAME" for each other terrain, and its quantity for each
/// layer. What is missing is empty.
Table tableOf(const std::vector<ProfileSample> &samples,
              const std::vector<ProfileCompanion> &companions = {});

} // namespace tellurion
