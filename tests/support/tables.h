#pragma once

#include "core/io/tables/table_file.h"
#include "tests/support/test.h"

#include <QTemporaryDir>

namespace tellurion::test {

inline QByteArray csvOf(const Table &table)
{
    const QTemporaryDir folder;
    writeTable(folder.filePath("table.csv"), table);
    return readFile(folder.filePath("table.csv"));
}

} // namespace tellurion::test
