#pragma once

#include <QString>

namespace tellurion {

/// Of a larger moon or a well-known spacecraft: "Io" for 501. A numbered minor planet is "(10199)",
/// and any other body "NAIF -1234".
QString naifName(int id);

} // namespace tellurion
