#pragma once

#include "core/io/grids/raster.h"
#include "core/io/reading/load_context.h"

#include <span>

namespace tellurion::fuzz {

using Bytes = std::span<const std::uint8_t>;

/// Each aborts if a reader accepted its input but broke its contract.
void checkBodies(const Bodies &bodies);
void checkGrid(GridSource &source);

/// The bytes choose the shapes, types, attributes and values of a well-formed HDF5 file, so that
/// the search is of Tellurion's readers and not of the HDF5 library.
void fuzzHdf5Grid(Bytes bytes, LoadContext &context);
void fuzzHdf5Bodies(Bytes bytes, LoadContext &context);

} // namespace tellurion::fuzz
