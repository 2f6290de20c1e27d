#pragma once

#include "core/geodata/raster.h"
#include "core/scene/scene.h"

namespace tellurion {

/// A dataset for each grid in a file, one for its vectors and one for its bodies. They have no ids
/// yet. Throws UsageError for a wrong layer setting, Error or Cancelled.
std::vector<Dataset> datasetsOf(LoadedFile file, const FileRequest &request, Task &task);

/// The same dataset with the data of another file, or of the same one with other overrides.
Dataset reloaded(const Dataset &dataset, FileRequest request, Task &task);

/// The same for a file that has been loaded with the dataset's own request.
Dataset reloaded(const Dataset &dataset, LoadedFile file, Task &task);

/// The step that a dataset with a time axis shows, as a dataset that stays at it.
Dataset keptStepOf(Dataset dataset);

/// Keeps a small grid in memory, and a large one in the cache.
GridKeeper cachingKeeper(Task &task);

/// The samples of heights, values or an image; null for other data.
std::shared_ptr<const Terrain> gridOf(const Data &data);

using StepReader = std::function<std::shared_ptr<const Terrain>(int step, Task &)>;

/// Makes heights or values follow the clock, from their first step. `range` holds all steps.
void giveTimeAxis(Dataset &dataset, std::vector<Time> dates, Interval range, StepReader read,
                  Task &task);

} // namespace tellurion
