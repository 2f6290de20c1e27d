#pragma once

#include "ui/models/models.h"
#include "ui/workspace/delay.h"

#include <QWidget>

namespace tellurion {

class Workspace;

/// A panel that shows something of the orbits as they are drawn. It is refreshed a few times a
/// second while they move, and never while it is hidden.
class FollowingPanel : public QWidget {
protected:
    explicit FollowingPanel(Workspace &workspace);

    Workspace &workspace() const { return m_workspace; }
    /// Null until a date is finished.
    const Snapshot *snapshot() const;
    BodyStyle bodyStyle() const;
    /// The body that bodies.selected names, if any.
    std::optional<BodyIndex> selected() const;

    /// Does nothing while the panel cannot be seen, and reports a device's failure.
    void refresh();
    virtual void showState() = 0;
    void paintEvent(QPaintEvent *) override;

private:
    Workspace &m_workspace;
    Delay m_timer{*this, 120, [this] { refresh(); }};
    bool m_isStale = true; ///< it missed a change while it was hidden
};

} // namespace tellurion
