#pragma once

#include "ui/workspace/workspace.h"

#include <QOpenGLWidget>

namespace tellurion {

/// Shows one view of the workspace's scene. The renderer draws in its own context; this widget
/// copies the result to the screen. It draws only when something has changed.
class SceneView : public QOpenGLWidget {
    Q_OBJECT

public:
    SceneView(Workspace &workspace, int view);
    ~SceneView() override;

    int view() const { return m_view; }
    /// What lies at a place in the widget, by the depth of the last frame.
    Pointer pointerAt(QPointF position) const;
    /// Whether a frame, or one of full quality, is still to come.
    bool isPending() const { return m_isStale || m_isDraft; }
    /// Whether the last frame was drawn in lower quality, to keep up.
    bool isDraft() const { return m_isDraft; }

Q_SIGNALS:
    void draftChanged();

protected:
    void paintGL() override;
    void resizeGL(int width, int height) override;

private:
    void requestFrame();
    void drawAtRest();
    void drawFrame();
    void copyToScreen();
    RenderRequest nextRequest() const;
    void learnFrom(const RenderRequest &request, double milliseconds);
    void report(Notice::Kind kind, const QString &text);
    /// Listeners change widgets and the scene, which must not happen while painting.
    void afterPainting(const std::function<void()> &call);

    Workspace &m_workspace;
    int m_view;
    std::unique_ptr<RenderTarget> m_target = std::make_unique<RenderTarget>();
    GLsync m_drawn = nullptr;
    bool m_isStale = true;
    QStringList m_problems; ///< of the last frame, which are not told again

    bool m_isSoftware;
    double m_lastFullFrameMs = 0;
    bool m_isDraft = false;
    double m_fullFrameMs = 0;
    double m_draftResolution = 0.6;
    Delay m_moving; ///< runs until the view has been left alone for a moment
};

} // namespace tellurion
