#pragma once

#include "backends/engines/terrain/ground_picture.h"
#include "backends/shared_device.h"
#include "ui/render/gl.h"

namespace tellurion {

class GlTimer;

/// What rasterises and lights the ground. In every way, the user's device selects the patches.
enum class GroundWay {
    Kernels, ///< that device does both
    Compute, ///< the same kernels do, as OpenGL's compute shaders
    Pipeline ///< OpenGL's graphics pipeline rasterises, and those shaders light
};

/// Takes terrains to fragments in a GL buffer, in one way. Its steps are those of a RenderPass.
class GroundDrawer {
public:
    using Canvas = GroundPicture::Canvas;
    using Part = GroundPicture::Part;
    /// The pixels of a canvas that are painted have this many more all round.
    static constexpr int apron = 1;

    static std::unique_ptr<GroundDrawer> create(GroundWay way, SharedDevice &device,
                                                GlTimer &timer);
    virtual ~GroundDrawer() = default;

    /// For the user: "cuda kernels", "OpenGL compute" or "OpenGL pipeline".
    virtual QString name() const = 0;
    /// Where the terrains' tiles must be.
    virtual DeviceQueue drawing() = 0;
    virtual GroundPicture &picture() = 0;

    /// Makes room for a canvas of this size, so that no later frame stalls. `isResized` asks for
    /// some to spare.
    virtual void reserve(QSize pixels, int samples, bool isResized) = 0;
    /// Returns the buffer that compute() needs acquired. The parts need no patches yet.
    virtual SharedBuffer &prepare(const Canvas &canvas, std::span<const Part> parts) = 0;
    /// Once the parts' selections are queued.
    virtual void compute(const Canvas &canvas, std::vector<Part> parts) = 0;
    /// Calls `paint` with the fragments of the canvas, or of each of some bands that cover it.
    using Paint = std::function<void(const Canvas &, GLuint fragments)>;
    virtual void draw(const Canvas &canvas, std::vector<Part> parts, const Paint &paint) = 0;

    /// Parts of a canvas, each with its apron, whose fragments take at most so many bytes. They
    /// start a multiple of 64 rows apart, which keeps their offsets aligned for any driver.
    static std::vector<Canvas> bandsOf(const Canvas &canvas, std::size_t bytes);
};

} // namespace tellurion
