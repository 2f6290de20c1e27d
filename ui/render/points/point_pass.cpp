#include "ui/render/points/point_pass.h"

#include "backends/shared_device.h"
#include "core/base/latest.h"
#include "core/measure/grid_to_grid.h"
#include "core/settings/layer_settings.h"
#include "core/stage/map_camera.h"
#include "ui/render/orbits/screen.h"
#include "ui/render/render_pass.h"
#include "ui/render/render_target.h"
#include "ui/render/renderer.h"
#include "ui/render/values_legend.h"

namespace tellurion {
namespace {

using Subject = PointCloud::Subject;

/// On the smallest terrain that they can be matched with.
Subject subjectOf(const Stage &stage, const Dataset &dataset)
{
    const std::shared_ptr<const PointSet> points = dataset.as<PointSet>();
    const PlacedTerrain &placed =
        *std::ranges::min_element(stage.terrains, {}, [&](const PlacedTerrain &one) {
            return stage.terrains.size() == 1
                       ? std::pair(false, 0.0)
                       : std::pair(!GridToGrid::whyUnmatched(points->frame->description(),
                                                             one.terrain->description())
                                        .isEmpty(),
                                   one.geometry.boundingSphere(0, 0).radiusMetres);
        });
    return {points, dataset.settings[setting::layerColorBy], placed.terrain,
            placed.geometry.isCurved() ? TerrainFrame::Body : TerrainFrame::Map,
            !points->hasHeights || dataset.settings[setting::layerOnGround]};
}

PointScale scaleOf(const ValuesStyle &style)
{
    const auto scaled = [&](double value) { return style.isLog ? std::log(value) : value; };
    PointScale scale{float(scaled(style.low)),
                     float(ColorMap::size / (scaled(style.high) - scaled(style.low))),
                     int(style.isLog),
                     int(style.breaks().size()),
                     {}};
    std::ranges::copy(style.breaks(), scale.breaks);
    return scale;
}

/// Kernels draw each layer of points into a buffer of pixels, which a shader colours.
class PointPass : public RenderPass {
public:
    explicit PointPass(Renderer &renderer) : m_renderer(renderer), m_device(renderer.device()) {}

    void prepare(Frame &frame, std::vector<SharedBuffer *> &buffers) override
    {
        m_shown.clear();
        std::erase_if(m_clouds,
                      [&](const auto &entry) { return !frame.scene.dataset(entry.first.first); });
        for (auto &[key, latest] : m_clouds)
            latest.collect(frame.task);
        for (const Dataset *dataset : frame.scene.shownIn(frame.view)) {
            if (!dataset->as<PointSet>() || frame.stage.terrains.empty() || frame.stage.bodies)
                continue;
            const std::shared_ptr<const PointCloud> cloud = cloudOf(frame, *dataset);
            if (!cloud)
                continue;
            frame.clouds[m_shown.emplace_back(dataset->id)] = cloud;
            Drawn &drawn = m_drawn[{frame.view, dataset->id}];
            const PointSet::Column &column =
                cloud->subject().points->column(cloud->subject().column);
            drawn.style.emplace(column.quantity, column.range, dataset->settings);
            const std::size_t bytes = sizeof(std::uint32_t) * frame.projection.tile.width()
                                      * frame.projection.tile.height();
            drawn.bytes = bytes;
            buffers.push_back(&reserveShared(drawn.pixels, m_device, bytes,
                                             frame.quality == Quality::Final ? 0 : bytes / 4));
        }
        std::erase_if(m_drawn,
                      [&](const auto &entry) { return frame.outlives(entry.first, m_shown); });
    }

    void compute(Frame &frame) override
    {
        for (const int id : m_shown) {
            Drawn &drawn = m_drawn.at({frame.view, id});
            drawn.isWhole = drawn.picture.draw(
                m_device.device(), m_device.queue(), frame.clouds.at(id),
                pointCameraOf(frame.stage, frame.projection, frame.scene.dataset(id)->settings),
                scaleOf(*drawn.style), frame.quality == Quality::Final);
            m_device.queue().copy(drawn.picture.pixels(), 0, drawn.pixels->forKernels(), 0,
                                  drawn.bytes);
            frame.statistics.points += drawn.picture.drawnPoints();
            // A draft is followed by a full frame anyway.
            if (!drawn.isWhole && frame.quality == Quality::Live)
                m_renderer.models().wakeFor(frame.view)();
        }
    }

    void draw(Frame &frame) override
    {
        if (m_shown.empty())
            return;
        if (!m_program) {
            m_program.emplace(ShaderFiles{"orbit_rectangle.vert", "points.frag"});
            m_colors = createGlTexture2D(GL_RGBA32F, ColorMap::size, 1, GL_NEAREST);
        }
        const bool isFromAbove = isMap(frame.scene.view(frame.view));
        const Screen screen(frame);
        screen.use(*m_program);
        m_program->set("width", frame.projection.tile.width());
        m_program->set("lenience", isFromAbove ? 1.0F : 0.004F);
        glEnable(GL_BLEND);
        glDepthFunc(isFromAbove ? GL_ALWAYS : GL_GEQUAL);
        for (const int id : m_shown) {
            const Drawn &drawn = m_drawn.at({frame.view, id});
            const GlTexture pixels = createGlBufferTexture(GL_R32UI, drawn.pixels->glName());
            glTextureSubImage2D(m_colors, 0, 0, 0, ColorMap::size, 1, GL_RGB, GL_FLOAT,
                                drawn.style->colors.colors.data());
            const std::array<GLuint, 3> textures{pixels, frame.target.groundDepth(), m_colors};
            glBindTextures(0, textures.size(), textures.data());
            m_program->set("farDepth", screen.nearMetres / drawn.picture.farMetres());
            m_program->set("opacity", frame.scene.dataset(id)->settings[setting::layerOpacity]);
            screen.fill(*m_program, 0);
        }
        m_renderer.timer().lap("colorPoints");
    }

    void paint(Frame &frame, Overlay &overlay) override
    {
        for (const int id : m_shown) {
            paintValuesLegend(*m_drawn.at({frame.view, id}).style, id, frame, overlay);
            paintCaptions(frame.scene, m_renderer.models().results, id, overlay);
        }
    }

    bool isBusy() const override
    {
        return std::ranges::any_of(m_clouds,
                                   [](const auto &entry) { return entry.second.isBusy(); })
               || std::ranges::any_of(m_drawn,
                                      [](const auto &entry) { return !entry.second.isWhole; });
    }

private:
    struct Drawn {
        std::optional<ValuesStyle> style;
        PointPicture picture;
        std::unique_ptr<SharedBuffer> pixels;
        std::size_t bytes = 0;
        bool isWhole = false;
    };

    /// Null until they lie in the frame of this stage.
    std::shared_ptr<const PointCloud> cloudOf(Frame &frame, const Dataset &dataset)
    {
        const Subject subject = subjectOf(frame.stage, dataset);
        const auto place = [device = m_device.devicePointer()](const Subject &wanted, Task &task) {
            return std::make_shared<const PointCloud>(device, wanted, task);
        };
        const auto ground =
            std::ranges::find(frame.stage.terrains, subject.ground, &PlacedTerrain::terrain);
        auto &latest = m_clouds
                           .try_emplace({dataset.id, 2 * ground->dataset + int(subject.frame)},
                                        place, m_renderer.models().wakeFor())
                           .first->second;
        latest.ask(subject, Superseded::Cancel);
        if (frame.quality == Quality::Final)
            latest.wait(frame.task);
        if (!latest.isBusy() && !latest.answer()->result)
            frame.complain(latest.answer()->failure);
        return latest.answer()->result.value_or(nullptr);
    }

    Renderer &m_renderer;
    SharedDevice &m_device;
    /// By dataset, and by the terrain and frame that it lies in.
    std::map<std::pair<int, int>, Latest<Subject, std::shared_ptr<const PointCloud>>> m_clouds;
    std::map<std::pair<int, int>, Drawn> m_drawn; ///< by view and dataset
    std::vector<int> m_shown;
    std::optional<GlProgram> m_program;
    GlTexture m_colors;
};

} // namespace

PointCamera pointCameraOf(const Stage &stage, const Projection &projection, const Settings &layer)
{
    const QRect tile = projection.tileFromBottom();
    const PlacedTerrain &placed = stage.terrains.front();
    const Pose eye = projection.eyeIn(placed.pose);
    return {eye.origin,
            eye.rotation,
            projection.sizePixels() / 2.0,
            projection.focalPixels(),
            projection.nearMetres(),
            placed.exaggeration,
            {tile.x(), tile.y()},
            {tile.width(), tile.height()},
            projection.pixelScale,
            (2 + 2 * layer[setting::layerWidth]) * projection.pixelScale};
}

PassKind pointPass()
{
    return {.order = 22, .create = makePass<PointPass>};
}

} // namespace tellurion
