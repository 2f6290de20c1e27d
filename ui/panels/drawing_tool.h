#pragma once

#include "core/geodata/vectors.h"
#include "ui/workspace/workspace.h"

class QToolBar;

namespace tellurion {

/// Whether a dataset was drawn in the window, so that more can be drawn into it.
bool isDrawn(const Dataset &dataset);

/// Draws polygons, lines and labelled points on the ground, click by click. They go into the
/// selected layer if that was drawn, and else into a new one.
class DrawingTool : public QObject, private ViewTool {
public:
    /// Adds its buttons to `bar`, which owns it.
    DrawingTool(Workspace &workspace, QToolBar &bar);
    ~DrawingTool() override;

    /// Takes the last feature out of a drawn layer, and the layer with its only one.
    static void removeLast(Workspace &workspace, int dataset);

private:
    void press(const Pointer &pointer) override;
    void drag(const Pointer &) override {}
    void release(const Pointer &pointer) override;

    void choose(QAction *action);
    void begin(const Pointer::Ground &ground);
    std::optional<MapPoint> placeOf(const Pointer &pointer) const;
    void showShape(const std::vector<MapPoint> &corners, const QString &name = {});
    void followUndo();
    void finish();

    Workspace &m_workspace;
    QToolBar &m_bar;
    QAction *m_chosen = nullptr;
    Vectors::Kind m_kind = Vectors::Kind::Line;
    /// While a shape is being drawn: its layer without it.
    std::optional<Vectors> m_before;
    int m_layer = 0;
    int m_terrain = 0;
    std::vector<MapPoint> m_corners;
    bool m_isEditing = false;
    QPointF m_firstPosition;
    QPointF m_lastPosition;
};

} // namespace tellurion
