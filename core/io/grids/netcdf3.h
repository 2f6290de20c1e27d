#pragma once

#include "core/io/grids/variable.h"

#include <memory>

namespace tellurion {

/// The variables of a netCDF file in the classic, 64-bit offset or 64-bit data format. Null for a
/// file of any other kind. Throws Error if it is damaged or truncated.
std::unique_ptr<VariableFile> openNetCdf3(const QString &path);

} // namespace tellurion
