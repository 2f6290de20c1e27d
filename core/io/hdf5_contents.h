#pragma once

namespace tellurion {

struct LoadContext;
struct LoadedFile;

/// Adds what an HDF5 file holds, or what its inner path names, to `loaded`.
void loadHdf5(LoadContext &context, LoadedFile &loaded);

} // namespace tellurion
