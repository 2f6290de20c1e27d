#pragma once

#include "core/scene/scene.h"

namespace tellurion {

/// A dataset for each terrain in a file, and one for its bodies. They have no ids yet. Throws
/// UsageError for a wrong layer setting, Error or Cancelled.
std::vector<Dataset> datasetsOf(LoadedFile file, const FileRequest &request, Task &task);

/// The same dataset with the data of another file, or of the same one with other overrides.
Dataset reloaded(const Dataset &dataset, const FileRequest &request, Task &task);

} // namespace tellurion
