#pragma once

#include "core/io/hdf5/hdf5.h"
#include "core/table/table.h"

namespace tellurion {

/// A file that appears only on commit().
class TableFile : public TableSink {
public:
    virtual void commit() = 0;
};

/// What an HDF5 file has beside its columns.
struct TableHeading {
    QString format = "table";
    std::function<void(hid_t root)> write = {}; ///< called last
    /// Columns of text that keep their indices, since `write` makes their names/COLUMN.
    QStringList indexedColumns = {};
};

/// By the suffix: HDF5, GeoJSON with a point for each row's longitude_deg and latitude_deg, or else
/// CSV. "-" is CSV on standard output. Throws Error.
std::unique_ptr<TableFile> openTableFile(const QString &path, TableHeading heading = {});
void writeTable(const QString &path, const Table &table);

} // namespace tellurion
