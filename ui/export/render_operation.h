#pragma once

#include "operations/operation.h"

namespace tellurion {

/// `render`. It needs GL, so whoever offers it adds it to the library's operations. Without an
/// output, its result is a QImage.
OperationMaker renderOperation();

} // namespace tellurion
