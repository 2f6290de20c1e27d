#pragma once

#include "core/scene/scene.h"

#include <QUndoStack>

namespace tellurion {

/// The edits of a scene, each with its name. It keeps whole scenes, which share their data.
class History : public QUndoStack {
public:
    /// `restore` is given the scene that undo or redo leads to.
    History(const Scene &present, std::function<void(Scene)> restore);

    /// Notes that `before` has become the present scene. Edits with the same key are one, until
    /// endDrag().
    void record(const QString &label, Scene before, const QString &dragKey);
    void endDrag() { ++m_drags; }

private:
    class Edit;

    const Scene &m_present;
    std::function<void(Scene)> m_restore;
    int m_drags = 0;
};

} // namespace tellurion
