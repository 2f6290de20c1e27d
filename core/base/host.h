#pragma once

#include <QString>

namespace tellurion {

/// Where the program that holds this library keeps its parts. An empty path does without one.
struct Host {
    QString dataFolder;   ///< holds samples/
    QString probeProgram; ///< `tellurion`, whose `info --probe` tries an HDF5 file first
    QString gdalHelper;   ///< `tellurion-gdal`

    /// The usual layout: PREFIX/bin and PREFIX/share/tellurion.
    static Host installedIn(const QString &prefix);

    /// Call once, before any other thread uses the library.
    static void set(Host host);
    static const Host &get();
};

} // namespace tellurion
