#pragma once

#include <QIcon>

namespace tellurion {

/// A line icon from resources/icons/toolbar.txt, drawn in the theme's colour at any scale.
QIcon lineIcon(const QString &name);

} // namespace tellurion
