#pragma once

#include "core/io/bodies/state_table.h"

#include <memory>

namespace tellurion {

class Task;

/// A file of states. It refuses, before the first date, what its disk cannot hold. Throws Error.
class StateWriter : public StateSink {
public:
    /// Makes the file appear. Without this call nothing is left behind.
    virtual void commit() = 0;
};

/// By the suffix: .h5, .hdf5, .slf, or else CSV. An .slf file holds one date, and needs the Sun
/// among the bodies.
std::unique_ptr<StateWriter> openStateWriter(const QString &path, Task &task);

} // namespace tellurion
