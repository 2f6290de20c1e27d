#pragma once

class QMainWindow;

namespace tellurion {

class Docks;
class Documents;
class TimeBar;
class ViewArea;
class Workspace;

/// What the menus act on. All outlast them.
struct MenuTargets {
    Workspace &workspace;
    Documents &documents;
    Docks &docks;
    ViewArea &views;
    TimeBar &timeBar;
};

/// Gives a window its menus and its toolbar.
void addMenus(QMainWindow &window, const MenuTargets &targets);

} // namespace tellurion
