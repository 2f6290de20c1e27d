#pragma once

#include <QString>

class QMenu;

namespace tellurion {

class Workspace;

/// What a bug report needs: versions, devices, the data's sizes and the settings. No path is in it.
QString diagnostics(const Workspace &workspace);

void fillHelpMenu(QMenu &menu, Workspace &workspace);

} // namespace tellurion
