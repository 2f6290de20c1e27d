#pragma once

#include "core/io/hdf5/hdf5.h"
#include "core/scene/scene.h"

/// A dataset's data in its group of a session. docs/sessions.md gives the layout.
namespace tellurion {

/// About what the data takes before it is compressed.
std::int64_t embeddedBytes(const Dataset &dataset);
void embedData(hid_t group, const Dataset &dataset, Task &task);
/// False if the group embeds nothing. `place` is the group as a FILE argument.
bool readEmbeddedData(hid_t group, const QString &place, Dataset &dataset, Task &task);

} // namespace tellurion
