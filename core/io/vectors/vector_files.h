#pragma once

#include "core/geodata/vectors.h"
#include "core/io/hdf5/hdf5.h"
#include "core/text/table_header.h"

#include <memory>

/// Readers and writers of vectors. They throw Error.
namespace tellurion {

struct LoadContext;
struct LoadedFile;

/// GeoJSON or XML, whose lines of coordinates could pass for a table.
bool isVectorText(std::string_view start);
/// Every layer of a file, or the one that the inner path names, through the GDAL helper. False if
/// GDAL does not know the format.
bool loadOgrVectors(LoadContext &context, LoadedFile &loaded);

/// The header of a table with longitudes and latitudes, or x and y. Unless places `areWanted`, a
/// table of three or more numbers and nothing else is left to be a grid.
std::optional<TableHeader> findPlacesHeader(std::span<const Line> head, bool areWanted);
std::shared_ptr<const Vectors> readPlaces(TextInput &input, const TableHeader &header,
                                          LoadContext &context);

/// In longitudes and latitudes, as RFC 7946 has it. Vectors of another body, or of no known place,
/// name their CRS as GDAL reads it. Attributes are written as text.
/// Attributes are text, but for the fields from `firstNumber` on.
void writeGeoJson(const QString &path, const Vectors &vectors,
                  std::optional<qsizetype> firstNumber = {});

/// In a group of a session.
void writeVectors(hid_t group, const Vectors &vectors);
std::shared_ptr<const Vectors> readVectors(hid_t group);

} // namespace tellurion
