#include "ui/render/gl_context.h"

#include "core/base/error.h"
#include "ui/render/gl.h"

#include <QDir>
#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QThread>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <xcb/xcb.h>

namespace tellurion {
namespace {

class DisplayContext : public GlContext {
public:
    static std::unique_ptr<GlContext> tryCreate()
    {
        auto created = std::make_unique<DisplayContext>();
        QOpenGLContext &context = created->m_context;
        created->m_surface.create();
        context.setShareContext(QOpenGLContext::globalShareContext());
        if (!context.create() || context.format().version() < qMakePair(4, 5)
            || !context.makeCurrent(&created->m_surface))
            return nullptr;
        return created;
    }

    void makeCurrent() override
    {
        if (!m_context.thread())
            m_context.moveToThread(QThread::currentThread());
        if (QOpenGLContext::currentContext() != &m_context)
            m_context.makeCurrent(&m_surface);
    }

    void release() override
    {
        m_context.doneCurrent();
        m_context.moveToThread(nullptr);
    }

private:
    QOffscreenSurface m_surface;
    QOpenGLContext m_context;
};

/// Qt gives no context without a display, so this one comes straight from an EGL device.
class HeadlessContext : public GlContext {
public:
    static std::unique_ptr<GlContext> tryCreate()
    {
        const auto queryDevices =
            reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
        std::array<EGLDeviceEXT, 32> devices{};
        EGLint count = 0;
        if (!queryDevices || !queryDevices(devices.size(), devices.data(), &count))
            return nullptr;
        // Drivers list their GPUs before Mesa's software device.
        for (EGLint i = 0; i < count; ++i) {
            auto created = std::make_unique<HeadlessContext>();
            if (created->open(devices.at(i)))
                return created;
        }
        return nullptr;
    }

    ~HeadlessContext() override
    {
        if (m_context == EGL_NO_CONTEXT)
            return;
        bind(EGL_NO_CONTEXT);
        eglDestroyContext(m_display, m_context);
    }

    void makeCurrent() override { bind(m_context); }
    void release() override { bind(EGL_NO_CONTEXT); }

private:
    bool bind(EGLContext context) const
    {
        return eglMakeCurrent(m_display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    }

    bool open(EGLDeviceEXT device)
    {
        m_display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
        if (!eglInitialize(m_display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API))
            return false;
        const std::array<EGLint, 7> attributes = {EGL_CONTEXT_MAJOR_VERSION,
                                                  4,
                                                  EGL_CONTEXT_MINOR_VERSION,
                                                  5,
                                                  EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                                  EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                                  EGL_NONE};
        m_context =
            eglCreateContext(m_display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
        return m_context != EGL_NO_CONTEXT && bind(m_context);
    }

    EGLDisplay m_display = EGL_NO_DISPLAY;
    EGLContext m_context = EGL_NO_CONTEXT;
};

QString glText(GLenum name)
{
    return QString::fromUtf8(reinterpret_cast<const char *>(glGetString(name)));
}

} // namespace

void GlContext::prepareApplication()
{
    if (!hasDisplay()) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        return;
    }
    QSurfaceFormat format;
    format.setVersion(4, 5);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
    // Without this, floating a dock gives its widgets a context that shares nothing.
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
}

bool GlContext::hasDisplay()
{
    // Qt ends the process if it cannot connect, and batch jobs often inherit a dead DISPLAY.
    static const bool answers = [] {
        const QDir runtime(qEnvironmentVariable("XDG_RUNTIME_DIR"));
        if (const QString socket = qEnvironmentVariable("WAYLAND_DISPLAY");
            !socket.isEmpty() && runtime.exists(socket))
            return true;
        xcb_connection_t *connection = xcb_connect(nullptr, nullptr);
        const bool isOpen = xcb_connection_has_error(connection) == 0;
        // A server that loses its last client starts afresh, and meanwhile refuses Qt.
        if (!isOpen)
            xcb_disconnect(connection);
        return isOpen;
    }();
    return qgetenv("QT_QPA_PLATFORM") != "offscreen" && answers;
}

std::unique_ptr<GlContext> GlContext::create(Kind kind)
{
    std::unique_ptr<GlContext> context =
        kind != Kind::Headless ? DisplayContext::tryCreate() : nullptr;
    if (!context && kind != Kind::Display)
        context = HeadlessContext::tryCreate();
    if (!context) {
        throw Error("OpenGL 4.5 is not available. Install your graphics driver, or Mesa "
                    "(libgl1-mesa-dri) and set LIBGL_ALWAYS_SOFTWARE=1 to draw on the CPU.");
    }
    // OpenGL allows a driver to have none.
    if (glLimit(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS) < 2)
        throw Error(describeCurrent()
                    + " has no storage blocks in vertex shaders. Update the driver, or set "
                      "LIBGL_ALWAYS_SOFTWARE=1 to draw on the CPU.");
    return context;
}

QString GlContext::describeCurrent()
{
    return glText(GL_RENDERER) + ", OpenGL " + glText(GL_VERSION);
}

bool GlContext::isCurrentSoftware()
{
    return glText(GL_RENDERER).contains("llvmpipe");
}

} // namespace tellurion
