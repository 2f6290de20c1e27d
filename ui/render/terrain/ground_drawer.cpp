#include "ui/render/terrain/ground_drawer.h"

#include "ui/render/compute/gl_device.h"
#include "ui/render/gl_timer.h"
#include "ui/render/render_pass.h"
#include "ui/render/terrain/pipeline_rasteriser.h"

namespace tellurion {
namespace {

std::size_t patchBytesOf(const GroundPicture::Part &part)
{
    return part.selection ? part.selection->tileCount() * sizeof(TilePatches) : 0;
}

/// The fragments are what the device shares with OpenGL.
class KernelDrawer : public GroundDrawer {
public:
    explicit KernelDrawer(SharedDevice &device)
        : m_device(device),
          m_picture(device.device(), device.queue(),
                    std::make_unique<KernelRasteriser>(device.device(), device.queue()))
    {
    }

    QString name() const override { return m_device.device().info().backend + " kernels"; }
    DeviceQueue drawing() override { return {m_device.device(), m_device.queue()}; }
    GroundPicture &picture() override { return m_picture; }

    void reserve(QSize pixels, int samples, bool isResized) override
    {
        m_picture.reserve(pixels, samples);
        const std::size_t bytes = GroundPicture::fragmentBytes(pixels);
        reserveShared(m_fragments, m_device, bytes, isResized ? bytes / 4 : 0);
    }

    SharedBuffer &prepare(const Canvas &canvas, std::span<const Part>) override
    {
        m_fragments->setUsedBytes(GroundPicture::fragmentBytes(canvas.pixels.size()));
        return *m_fragments;
    }

    void compute(const Canvas &canvas, std::vector<Part> parts) override
    {
        for (Part &part : parts)
            part.patches = part.selection ? &part.selection->selector().patches() : nullptr;
        m_picture.draw(canvas, parts, m_fragments->forKernels());
    }

    void draw(const Canvas &canvas, std::vector<Part>, const Paint &paint) override
    {
        paint(canvas, m_fragments->glName());
    }

private:
    SharedDevice &m_device;
    GroundPicture m_picture;
    std::unique_ptr<SharedBuffer> m_fragments;
};

/// Only the selected patches are shared.
class ShaderDrawer : public GroundDrawer {
public:
    ShaderDrawer(SharedDevice &device, GlTimer &timer, bool usesPipeline)
        : m_selecting(device), m_usesPipeline(usesPipeline),
          m_gl(timer, usesPipeline ? PipelineRasteriser::definitions : ""),
          m_queue(m_gl.createQueue()), m_picture(m_gl, *m_queue, rasteriser(timer)),
          m_fragments(m_gl)
    {
    }

    QString name() const override { return m_usesPipeline ? "OpenGL pipeline" : "OpenGL compute"; }
    DeviceQueue drawing() override { return {m_gl, *m_queue}; }
    GroundPicture &picture() override { return m_picture; }

    void reserve(QSize pixels, int samples, bool) override
    {
        const QSize band =
            bandsOf({{{}, pixels}, pixels}, m_gl.info().largestBufferBytes).front().pixels.size();
        m_picture.reserve(band, samples);
        m_fragments.reserve(*m_queue, GroundPicture::fragmentBytes(band));
    }

    SharedBuffer &prepare(const Canvas &, std::span<const Part> parts) override
    {
        constexpr std::size_t spareBytes = 1024 * sizeof(TilePatches);
        std::size_t bytes = 0;
        for (const Part &part : parts)
            bytes += patchBytesOf(part);
        return reserveShared(m_selected, m_selecting, bytes, spareBytes);
    }

    void compute(const Canvas &, std::vector<Part> parts) override
    {
        std::size_t offset = 0;
        for (const Part &part : parts) {
            if (const std::size_t bytes = patchBytesOf(part); bytes > 0)
                m_selecting.queue().copy(part.selection->selector().patches(), 0,
                                         m_selected->forKernels(),
                                         std::exchange(offset, offset + bytes), bytes);
        }
    }

    void draw(const Canvas &canvas, std::vector<Part> parts, const Paint &paint) override
    {
        // Every pixel reads them, and a mapped buffer lies in the host's memory.
        std::size_t offset = 0;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (i == m_patches.size())
                m_patches.emplace_back(m_gl);
            const std::size_t bytes = patchBytesOf(parts[i]);
            m_patches[i].reserve(*m_queue, bytes);
            parts[i].patches = &*m_patches[i];
            glCopyNamedBufferSubData(m_selected->glName(), ShaderBuffer::nameOf(*m_patches[i]),
                                     GLintptr(std::exchange(offset, offset + bytes)), 0,
                                     GLsizeiptr(bytes));
        }
        for (const Canvas &band : bandsOf(canvas, m_gl.info().largestBufferBytes)) {
            m_fragments.reserve(*m_queue, GroundPicture::fragmentBytes(band.pixels.size()));
            m_picture.draw(band, parts, *m_fragments);
            paint(band, ShaderBuffer::nameOf(*m_fragments));
        }
    }

private:
    std::unique_ptr<Rasteriser> rasteriser(GlTimer &timer)
    {
        if (m_usesPipeline)
            return std::make_unique<PipelineRasteriser>(DeviceQueue{m_gl, *m_queue}, timer);
        return std::make_unique<KernelRasteriser>(m_gl, *m_queue);
    }

    SharedDevice &m_selecting;
    bool m_usesPipeline;
    GlDevice m_gl;
    std::unique_ptr<Queue> m_queue;
    GroundPicture m_picture;
    std::unique_ptr<SharedBuffer> m_selected; ///< the patches of all parts
    std::vector<GrowingBuffer> m_patches;     ///< of each
    GrowingBuffer m_fragments;
};

} // namespace

std::unique_ptr<GroundDrawer> GroundDrawer::create(GroundWay way, SharedDevice &device,
                                                   GlTimer &timer)
{
    if (way == GroundWay::Kernels)
        return std::make_unique<KernelDrawer>(device);
    return std::make_unique<ShaderDrawer>(device, timer, way == GroundWay::Pipeline);
}

std::vector<GroundDrawer::Canvas> GroundDrawer::bandsOf(const Canvas &canvas, std::size_t bytes)
{
    constexpr int rowsAtLeast = 64;
    const QRect &all = canvas.pixels;
    const std::size_t fitting = (bytes - GroundPicture::fragmentBytes({all.width(), 2 * apron}))
                                / GroundPicture::fragmentBytes({all.width(), rowsAtLeast});
    const int rows = int(std::clamp<std::size_t>(fitting, 1, 1024)) * rowsAtLeast;
    std::vector<Canvas> bands;
    for (int first = 0; first + 2 * apron < all.height(); first += rows)
        bands.emplace_back(canvas).pixels &=
            QRect(all.x(), all.y() + first, all.width(), rows + 2 * apron);
    return bands;
}

} // namespace tellurion
