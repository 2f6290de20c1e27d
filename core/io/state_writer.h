#pragma once

#include "core/orbits/bodies.h"

#include <memory>
#include <span>

namespace tellurion {

/// What holds for a whole file of states.
struct StateFileOptions {
    /// The origin that the states are already relative to: "barycenter" or a body's name.
    QString center = "barycenter";
    /// Above 0, osculating J2000 ecliptic elements are written too, about a centre of this GM
    /// (au³/day²) plus each body's own.
    double elementsGm = 0;
    int part = 0;      ///< K of `--part K/N`
    int partCount = 1; ///< N
    bool isSynthetic = false;
    std::map<std::size_t, NonGravitational> nonGravitational = {}; ///< by row; HDF5 keeps them
};

/// Streams the states of the same bodies, in the same order, date after date. Throws Error.
class StateWriter {
public:
    virtual ~StateWriter() = default;

    /// Adds one date. Body::epoch and Body::center are ignored. `statuses` holds "ok", "impact" or
    /// a doubt for each body, or is empty if all are "ok".
    virtual void write(Time time, std::span<const Body> bodies,
                       std::span<const QString> statuses) = 0;
    /// Makes the file appear. Without this call nothing is left behind.
    virtual void commit() = 0;
};

/// A writer for a path that ends in .csv, .h5 (or .hdf5) or .slf; any other throws UsageError.
/// An .slf file holds one date, and needs the Sun among the bodies.
std::unique_ptr<StateWriter> openStateWriter(const QString &path, const StateFileOptions &options);

} // namespace tellurion
