#pragma once

#include "core/orbits/bodies.h"
#include "core/orbits/body_status.h"
#include "core/text/table_header.h"

#include <QJsonDocument>

/// The text formats of bodies. Each `is…` or `find…` looks at the head of a file, and each `read…`
/// takes the whole. A row that cannot be read is counted in one warning, or is an error if
/// `isStrict`. All throw Error or Cancelled.
namespace tellurion {

/// The Minor Planet Center's MPCORB.DAT, NEA.txt and the like.
bool isMpcOrbits(std::span<const Line> head);
Bodies readMpcOrbits(TextInput &input, bool isStrict);

/// The Minor Planet Center's CometEls.txt.
bool isMpcComets(std::span<const Line> head);
Bodies readMpcComets(TextInput &input, bool isStrict);

/// A table of elements with the column names of JPL's Small-Body Database or of Sorcha.
std::optional<TableHeader> findSbdbHeader(std::span<const Line> head);
Bodies readSbdbCsv(TextInput &input, const TableHeader &header, bool isStrict);

/// OrbFit's element files, from ESA, NEODyS and AstDyS, with their covariances.
bool isOef(std::span<const Line> head);
Bodies readOef(TextInput &input, bool isStrict);

/// SBDB's query and lookup replies, the MPC's extended and mpc_orb files, or a reply of the
/// Horizons API.
bool isJsonText(std::string_view start);
QJsonDocument parseJson(TextInput &input);
Bodies readJsonBodies(TextInput &input, bool isStrict);

/// JPL Horizons tables of vectors or elements. One of several dates is a track.
bool isHorizons(std::span<const Line> head);
Bodies readHorizons(TextInput &input);

/// CCSDS Orbit Ephemeris Messages, as text or XML. Each object is a track.
bool isOem(std::string_view start);
Bodies readOem(TextInput &input);

/// SOLEX's and OpenCL Solar System's .slf.
bool isSlf(std::span<const Line> head);
Bodies readSlf(TextInput &input, bool isStrict);

std::optional<TableHeader> findStateHeader(std::span<const Line> head);
/// Gives each name at its first date, with a track if it has more; or, with `statuses`, every row
/// and the status of each.
Bodies readStateCsv(TextInput &input, const TableHeader &header, bool isStrict,
                    std::vector<BodyStatus> *statuses = nullptr);

} // namespace tellurion
