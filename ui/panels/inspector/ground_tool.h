#pragma once

#include "ui/workspace/workspace.h"

#include <QToolButton>

namespace tellurion {

/// A button that, while it is down, gives drags on the terrain to one parameter of a recipe. A
/// point follows the pointer, and stays the tool. A line or a region takes a drag or two clicks,
/// and then the camera has the button back. A drag that starts on another terrain makes that the
/// measured one.
class GroundTool : public QToolButton, private ViewTool {
public:
    GroundTool(Workspace &workspace, int recipe, const Parameter &parameter);
    ~GroundTool() override;

private:
    void press(const Pointer &pointer) override { drag(pointer); }
    void drag(const Pointer &pointer) override;
    void release(const Pointer &pointer) override;
    void follow(const Pointer &pointer);

    Workspace &m_workspace;
    int m_recipe;
    const Parameter &m_parameter;
    std::optional<Pointer::Ground> m_start;
    QPointF m_startPosition;
    bool m_hasPlaced = false;
};

} // namespace tellurion
