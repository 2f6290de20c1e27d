#pragma once

#include "operations/open.h"

namespace tellurion {

struct ImportRequest {
    std::vector<FileRequest> files;
    QString output;
    bool isMosaic = false; ///< the terrains become one grid; later files lie on top
    std::optional<QString> verticalDatum = {}; ///< to convert heights to: a CRS, or a datum's name
};

/// Converts files to Tellurion's HDF5, or joins the parts of a propagation. Throws Error.
void importFiles(const ImportRequest &request, Task &task);

} // namespace tellurion
