#pragma once

#include "core/geodata/box_tree.h"

#include <span>
#include <vector>

/// Lines and rings in a plane. A ring repeats its first point.
namespace tellurion {

using Path = std::vector<MapPoint>;

MapBox boxOf(std::span<const MapPoint> points);
MapPoint between(MapPoint a, MapPoint b, double share);

/// Positive for a ring that runs anticlockwise, with y up.
double areaOf(const Path &ring);

/// Sutherland and Hodgman's method. What was outside runs along the box's edges.
void clipTo(const MapBox &box, Path &path, bool isRing);

/// The pieces of a line that lie on one side of x = `edge`: the west for a `side` of -1, and the
/// east for 1.
std::vector<Path> cutLine(const Path &line, double edge, double side);

/// The same for polygons, as rings. Shells run anticlockwise and holes clockwise, before and after.
std::vector<Path> cutRings(const std::vector<Path> &rings, double edge, double side);

bool holds(std::span<const MapPoint> ring, MapPoint point);

/// Takes the jumps out of the longitudes of a path that crosses 180°. An edge whose ends are over
/// 180° apart may also mean what it says, as RFC 7946 has it: docs/layers.md has the rule.
void unwrapLongitudes(Path &path, bool isRing, bool isHole);

/// Closes a ring that ends a whole turn from its start, by way of the pole at `poleY`.
void closeRoundPole(Path &ring, double poleY);

} // namespace tellurion
