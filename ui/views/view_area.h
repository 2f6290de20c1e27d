#pragma once

#include "ui/workspace/workspace.h"

#include <QSplitter>

namespace tellurion {

class SceneView;

/// The views side by side. A line above marks the active one, which is always shown.
class ViewArea : public QSplitter {
    Q_OBJECT

public:
    explicit ViewArea(Workspace &workspace, QWidget *parent = nullptr);

    SceneView &view(int index) const { return *m_views.at(index); }
    /// Checked while its view is shown.
    QAction *toggle(int index) const { return m_toggles.at(index); }
    /// Shows the views that have data of their own, and the active one.
    void showViewsWithContent();

Q_SIGNALS:
    void draftChanged(bool isAnyDraft);

private:
    void addView(int index);
    void showView(int index, bool isShown);
    void markActive();

    Workspace &m_workspace;
    std::array<SceneView *, ViewCount> m_views{};
    std::array<QAction *, ViewCount> m_toggles{};
    std::array<QWidget *, ViewCount> m_marks{};
};

} // namespace tellurion
