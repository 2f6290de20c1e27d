#pragma once

#include "ui/workspace/workspace.h"

#include <QSplitter>

namespace tellurion {

class SceneView;

/// The open views, two to a row. Where there are several, each has a bar that names it.
class ViewArea : public QSplitter {
    Q_OBJECT

public:
    explicit ViewArea(Workspace &workspace);

    /// It must be open.
    SceneView &view(int id) const;

Q_SIGNALS:
    void draftChanged(bool isAnyDraft);

private:
    class Pane;

    void followViews();

    Workspace &m_workspace;
    std::array<QSplitter *, 2> m_rows{new QSplitter, new QSplitter};
    std::map<int, Pane *> m_panes;
};

// Edits of the views. Each refuses, with a message, what cannot be done.
void splitView(Workspace &workspace, int view);
void closeView(Workspace &workspace, int view);
void linkView(Workspace &workspace, int view, bool isLinked);

} // namespace tellurion
