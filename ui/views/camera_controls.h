#pragma once

#include "ui/workspace/workspace.h"

class QKeyEvent;
class QMouseEvent;
class QWheelEvent;

namespace tellurion {

class SceneView;

/// Turns the mouse and the keys of one view into moves of its camera, or hands them to the tool.
class CameraControls : public QObject {
public:
    /// It becomes the view's child.
    CameraControls(Workspace &workspace, SceneView &view);

    /// The bindings, for the user: what to do and what it does.
    static QList<std::pair<QString, QString>> bindings();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    enum class Drag { None, Turn, Pan, Tool, Swipe };
    using Move = std::function<void(Camera &, const Stage &)>;

    void press(const QMouseEvent &event);
    void drag(const QMouseEvent &event);
    void release(const QMouseEvent &event);
    void doubleClick(const QMouseEvent &event);
    void wheel(const QWheelEvent &event);
    bool key(const QKeyEvent &event);
    void showMenu(const Pointer &pointer);
    void turn(QPointF points);
    void pan(QPointF points);
    /// Runs `move` on a stage set from the present settings, which the last frame may not show yet.
    void move(const Move &move);
    /// A point of the last frame's world, in that of `stage`: the ground may have turned since.
    static glm::dvec3 grabbedIn(const Stage &stage, const Pointer &pointer);

    Workspace &m_workspace;
    SceneView &m_view;
    Drag m_drag = Drag::None;
    bool m_hasMoved = false;
    Pointer m_pressed;
    QPointF m_last;
};

} // namespace tellurion
