#pragma once

#include "core/io/load.h"

namespace tellurion {

struct LoadContext;

/// Adds what an HDF5 file holds, or what its inner path names, to `loaded`.
void loadHdf5(LoadContext &context, LoadedFile &loaded);

} // namespace tellurion
