#pragma once

#include "app/command.h"

namespace tellurion {

/// What runs when the first argument names no command. Its name is empty.
Command windowCommand();

} // namespace tellurion
