#pragma once

#include "core/io/hdf5/hdf5.h"
#include "core/scene/scene.h"

namespace tellurion {

/// Whether a setting of formats 1 and 2 has become a layer or a part of a recipe.
bool isMigratedSetting(const QString &key);

/// Adds to a scene of format 1 or 2 its drape as an image, and its measurements and risk as
/// recipes. `settings` are all that the file has. Throws Error or Cancelled.
void migrate(Scene &scene, hid_t file, const QMap<QString, QString> &settings, Task &task);

} // namespace tellurion
