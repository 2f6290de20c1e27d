#pragma once

#include "core/io/hdf5/hdf5.h"
#include "core/scene/dataset.h"

namespace tellurion {

/// What differs from one kind of data to the next. docs/sessions.md gives the layout of each.
struct DataKind {
    QString name; ///< as Dataset::kind() gives it, and of its group in a session
    /// "403×344 heights, 236 to 1076 m".
    QString (*describe)(const Dataset &);
    /// About what it takes before it is compressed.
    std::int64_t (*bytes)(const Dataset &);
    void (*embed)(const hdf5::Handle &group, const Dataset &, Task &);
    Data (*read)(const hdf5::Handle &group, Task &);
};

/// Missing data and results have none, and asking for theirs is a bug.
const DataKind &dataKindOf(const Dataset &dataset);

void embedData(hid_t group, const Dataset &dataset, Task &task);
/// False if the group embeds nothing. `place` is the group as a FILE argument.
bool readEmbeddedData(hid_t group, const QString &place, Dataset &dataset, Task &task);

} // namespace tellurion
