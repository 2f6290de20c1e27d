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
    enum class Kind {
        Display,  ///< through Qt, so that a window can show what it draws
        Headless, ///< straight from an EGL device
        Any       ///< the first of those that works
    };

    /// It is current on return.
    /// Throws Error if the machine has no OpenGL 4.5.
    static std::unique_ptr<GlContext> create(Kind kind);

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
