#pragma once

#include "core/io/grids/raster.h"
#include "core/io/grids/variable.h"

/// Coordinate systems as the CF conventions and their customs have them, to read and to write.
namespace tellurion {

/// Sets the CRS, the body and the vertical datum of `facts`, whose axes have been read.
void readCoordinateSystem(const VariableFile &file, const Variable &grid, RasterFacts &facts,
                          LoadContext &context);

/// Turns a placement in an imager's scan angles into metres.
void scaleByHeight(RasterFacts &facts, double heightMetres);

/// The path that a name in one of a variable's attributes stands for: an absolute or a relative
/// one, or else the nearest of that name on the way to the root. Empty if there is none.
QString pathOfReference(const VariableFile &file, const Variable &variable, const QString &name);

/// The same for each name in its attribute `coordinates`.
QStringList pathsOfCoordinates(const VariableFile &file, const Variable &variable);

/// The attributes of a grid mapping. It has a name only if CF has one for the projection.
std::map<QByteArray, Attributes::Value> gridMappingOf(const Georeference &place);

} // namespace tellurion
