#pragma once

#include <QString>

namespace tellurion {

/// A message of the library, with the controls that do what its flags and keys do.
QString inWindowWords(QString message);

} // namespace tellurion
