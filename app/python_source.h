#pragma once

#include <QString>

namespace tellurion {

/// The module pytellurion._operations: a function for each operation, with its signature and its
/// docstring, and a class for each kind of result.
QString pythonSource();

} // namespace tellurion
