#pragma once

#include <QString>

#include <vector>

class QWidget;

namespace tellurion {

class Workspace;

/// A dock of the window. A file some_panel.cpp in ui/panels, or in a folder there, defines
/// `Panel somePanel()`. Docks of one area are tabs. One at a side should fit 250×420 points and one
/// at the bottom 700×190, or scroll. A hidden panel should do no work.
struct Panel {
    QString id; ///< the dock's object name, and its name in a stored layout
    QString title;
    Qt::DockWidgetArea area = Qt::RightDockWidgetArea;
    int order = 0; ///< among the tabs of its area
    QWidget *(*create)(Workspace &workspace) = nullptr;
    /// If given, the dock comes when this turns true, and goes when it turns false. Without it, one
    /// at the bottom waits to be asked for.
    bool (*isWanted)(const Workspace &workspace) = nullptr;
};

/// The usual `create`.
template<typename Widget>
QWidget *createPanel(Workspace &workspace)
{
    return new Widget(workspace);
}

std::vector<Panel> allPanels();

} // namespace tellurion
