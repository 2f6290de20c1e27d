#pragma once

#include <QString>

#include <memory>

namespace tellurion {

/// An OpenGL 4.5 core context with no window. Everything is drawn in one of these; widgets share
/// its textures and only copy them to the screen. Make and destroy it on the GUI thread.
class GlContext {
public:
    /// Call before the application object is made. With no display it picks Qt's offscreen
    /// platform.
    static void prepareApplication();
    static bool hasDisplay();
    /// Through Qt where there is a display, else through EGL; it is current on return.
    /// Throws Error if the machine has no OpenGL 4.5.
    static std::unique_ptr<GlContext> create();

    virtual ~GlContext() = default;
    virtual void makeCurrent() = 0;
    /// Lets another thread make it current.
    virtual void release() = 0;

    /// The renderer and version of the current context.
    static QString describeCurrent();
    /// Whether the current context draws on the CPU.
    static bool isCurrentSoftware();
};

} // namespace tellurion
