#pragma once

#include "core/io/hdf5/hdf5.h"
#include "core/terrain/terrain.h"

/// A terrain as a tiled pyramid in an HDF5 group. docs/terrain.md gives the layout.
namespace tellurion {

/// Writes a whole source into an empty group, on all cores and with memory for a few hundred rows.
/// Reports progress to `task`. Throws Error or Cancelled; the caller's NewFile then leaves nothing.
void writePyramid(hid_t group, GridSource &source, Task &task);

/// Writes a file of format "terrain" with the pyramid in /terrain, whole or not at all.
void writePyramidFile(const QString &path, GridSource &source, Task &task);

/// Whether `object` is a group that writePyramid filled.
bool isPyramid(hid_t object);

/// Reads the node table only. Tiles are read when they are asked for, so the terrain keeps the
/// file open. `description` replaces the stored one, and must describe the same lattice.
std::shared_ptr<const Terrain> openPyramid(const hdf5::Handle &group,
                                           const std::optional<GridDescription> &description = {});

} // namespace tellurion
