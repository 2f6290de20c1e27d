#pragma once

#include "core/io/load.h"

class QWidget;

namespace tellurion {

/// Asks which of a file's grids to open, and as what. `request` is the one that met them. Empty on
/// cancel.
std::vector<FileRequest> askForGrids(QWidget *parent, const FileRequest &request,
                                     const SeveralGrids &several, bool hasTerrain);

} // namespace tellurion
