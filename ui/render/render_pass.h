#pragma once

#include "backends/shared_device.h"
#include "ui/render/frame.h"

namespace tellurion {

class Overlay;
class Renderer;

/// Draws one kind of layer, for every view. It lives as long as its Renderer, so a switch of device
/// makes a new one. Every call, the destructor too, comes on the GUI thread with GL current.
/// Each step runs for all kinds before the next begins, also in views that show none of this kind.
/// Failures throw Error. Only at Quality::Final may a step wait for a file, a build or a worker.
class RenderPass {
public:
    virtual ~RenderPass() = default;

    /// Uploads what has arrived, and appends the shared buffers that compute() will use.
    virtual void prepare(Frame &frame, std::vector<SharedBuffer *> &buffers) = 0;
    /// Launches short kernels on the device's queue, with those buffers acquired. No GL calls.
    virtual void compute(Frame &) {}
    /// Draws what lies behind all terrain, whose edges are blended over it. It starts as draw()
    /// does.
    virtual void drawBackdrop(Frame &) {}
    /// Starts with the scene framebuffer and an empty vertex array bound, depth test GL_GREATER and
    /// depth writes on, and blending off but set to premultiplied "over". Need not restore them.
    /// It ends each of its passes with a lap of Renderer::timer().
    virtual void draw(Frame &) {}
    /// Not called while view.overlays is off.
    virtual void paint(Frame &frame, Overlay &overlay) = 0;
    /// Once the frame's drawing has ended, before the next frame begins: fills in figures that must
    /// be read back, such as the triangles.
    virtual void count(FrameStatistics &) {}

    /// Whether a job of its own is still busy for a frame that was asked for.
    virtual bool isBusy() const { return false; }
};

/// ui/render/FOLDER/some_layer.cpp defines `PassKind somePass()`.
struct PassKind {
    int order = 0; ///< of each step: analysis 10, terrain 20, orbits 30
    /// Whether its kernels run on Renderer::fp64Device() and not on Renderer::device().
    bool needsFp64 = false;
    std::unique_ptr<RenderPass> (*create)(Renderer &renderer) = nullptr;
};

template<typename Pass>
std::unique_ptr<RenderPass> makePass(Renderer &renderer)
{
    return std::make_unique<Pass>(renderer);
}

std::vector<PassKind> allPassKinds();

/// Readies `buffer` for kernels to write so many bytes. A new one has `spare` more.
inline SharedBuffer &reserveShared(std::unique_ptr<SharedBuffer> &buffer, SharedDevice &device,
                                   std::size_t bytes, std::size_t spare = 0)
{
    if (!buffer || buffer->bytes() < bytes) {
        buffer.reset();
        buffer = device.createBuffer(bytes + spare);
    }
    buffer->setUsedBytes(bytes);
    return *buffer;
}

} // namespace tellurion
