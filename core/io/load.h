#pragma once

#include "core/io/reading/loaded_file.h"

namespace tellurion {

class GdalHelper;
class Task;

/// Opens any supported file, recognised by its content. Never reaches the network, and integrates
/// nothing. Safe from any thread. Throws Error, SeveralGrids, Cancelled, or UsageError for an
/// override that cannot be understood.
LoadedFile loadFile(const FileRequest &request, Task &task);

/// The same for one of many files, which share a GDAL helper process.
LoadedFile loadFile(const FileRequest &request, Task &task, std::shared_ptr<GdalHelper> gdal);

/// The file on disk that a FILE argument names, whether or not it exists.
QString pathOfArgument(const QString &argument);

/// Name filters for a file dialog, the one for every supported file first.
QStringList fileDialogFilters();

} // namespace tellurion
