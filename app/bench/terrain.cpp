#include "app/bench_case.h"
#include "app/invocation.h"
#include "core/base/error.h"
#include "core/geodata/generated_layers.h"
#include "core/geodata/raster.h"
#include "core/io/pyramids/pyramid_cache.h"
#include "core/io/pyramids/pyramid_file.h"
#include "core/settings/layer_settings.h"
#include "core/terrain/roughness.h"
#include "core/terrain/terrain_generator.h"
#include "operations/open.h"
#include "ui/render/gl_context.h"
#include "ui/render/renderer.h"

#include <QFile>
#include <QTemporaryDir>

#include <ctime>
#include <fstream>
#include <malloc.h>

namespace tellurion {
namespace {

/// A slow run ends early, and its number of frames shows that.
constexpr int longestRunMs = 5000;

struct TerrainRun {
    QString label;
    double maxPixelError = 1;
    bool isPolished = false; ///< as by default: with shadows, sky light and anti-aliasing
    bool flies = true;       ///< else it circles the whole grid
    bool movesSun = false;
    bool isByKernels = false; ///< whatever terrain.drawing says
};

/// The peak of the process's resident memory since this object was made.
class PeakMemory {
public:
    PeakMemory()
    {
        malloc_trim(0);
        QFile reset("/proc/self/clear_refs");
        if (reset.open(QIODevice::WriteOnly))
            reset.write("5");
    }

    static double megabytes()
    {
        QFile status("/proc/self/status");
        status.open(QIODevice::ReadOnly);
        return QString(status.readAll()).section("VmHWM:", 1).section("kB", 0, 0).toDouble()
               * 1024e-6;
    }
};

Scene sceneOver(const std::shared_ptr<const Terrain> &terrain, const TerrainRun &run)
{
    Scene scene;
    scene.add({.name = terrain->name(), .data = terrain});
    scene.settings.set(setting::terrainMaxPixelError, run.maxPixelError);
    scene.set(Scene::firstTerrainView, "terrain.shadows", run.isPolished ? "on" : "off");
    scene.set(Scene::firstTerrainView, "terrain.sky_light", run.isPolished ? "on" : "off");
    scene.set(Scene::firstTerrainView, "view.antialiasing", run.isPolished ? "on" : "off");
    scene.set(Scene::firstTerrainView, "view.overlays", "off");
    if (run.flies) {
        scene.set(Scene::firstTerrainView, "camera.mode", "ground");
        scene.set(Scene::firstTerrainView, "camera.eye_height", "2000");
        scene.set(Scene::firstTerrainView, "camera.elevation", "-20");
    }
    return scene;
}

/// North-east from a quarter of the way in, weaving 30° to either side, 11 cells a frame.
void moveCamera(Scene &scene, const Terrain &terrain, int frame)
{
    Camera &camera = scene.view(Scene::firstTerrainView).camera;
    camera.azimuthDegrees = 45 + 30 * std::sin(frame / 30.0);
    if (camera.mode != CameraMode::Ground)
        return;
    const GridPoint last{double(terrain.columns() - 1), double(terrain.rows() - 1)};
    camera.target =
        toMap(terrain.georeference(), {std::min(last.column / 4 + 8 * frame, last.column),
                                       std::max(last.row * 3 / 4 - 8 * frame, 0.0)});
}

template<typename Figure>
double quantileOf(const std::vector<FrameStatistics> &frames, double fraction, Figure figure)
{
    std::vector<double> values;
    for (const FrameStatistics &frame : frames)
        values.push_back(double(std::invoke(figure, frame)));
    std::sort(values.begin(), values.end());
    return values[std::size_t(std::lround(fraction * double(values.size() - 1)))];
}

/// The median time of each kernel and each of OpenGL's passes, and of the sums.
QJsonObject mediansOf(const std::vector<FrameStatistics> &frames)
{
    QJsonObject medians{
        {"frames", int(frames.size())},
        {"drawing", frames.back().drawing},
        {"compute_ms", quantileOf(frames, 0.5, &FrameStatistics::computeMs)},
        {"transfer_ms", quantileOf(frames, 0.5, &FrameStatistics::transferMs)},
        {"draw_ms", quantileOf(frames, 0.5, &FrameStatistics::drawMs)},
        {"host_ms", quantileOf(frames, 0.5, &FrameStatistics::hostMs)},
        {"frame_ms", quantileOf(frames, 0.5, &FrameStatistics::totalMs)},
        {"frame_95th_percentile_ms", quantileOf(frames, 0.95, &FrameStatistics::totalMs)},
        {"triangles", quantileOf(frames, 0.5, &FrameStatistics::triangles)},
        {"largest_error_px", quantileOf(frames, 1, &FrameStatistics::pixelError)}};
    for (const auto &[prefix, parts] :
         {std::pair("compute", &FrameStatistics::kernels), {"draw", &FrameStatistics::passes}}) {
        for (const KernelTime &part : frames.back().*parts) {
            const auto sumIn = [&, parts = parts](const FrameStatistics &frame) {
                double sum = 0;
                for (const KernelTime &time : frame.*parts)
                    sum += qstrcmp(time.kernel, part.kernel) == 0 ? time.milliseconds : 0;
                return sum;
            };
            medians.insert(QString("%1_%2_ms").arg(prefix, part.kernel),
                           quantileOf(frames, 0.5, sumIn));
        }
    }
    return medians;
}

class TerrainBench {
public:
    explicit TerrainBench(Invocation &invocation)
        : m_invocation(invocation),
          m_task(invocation.task()), m_cache{m_folder.path(),
                                             std::numeric_limits<std::int64_t>::max(), 0}
    {
        if (!m_folder.isValid())
            throw Error("cannot make a temporary folder: " + m_folder.errorString());
        invocation.glContext();
        const bool isSoftware = GlContext::isCurrentSoftware();
        m_side =
            invocation.integer("terrain-size", 1024, 65536).value_or(isSoftware ? 4096 : 32768);
        m_frames =
            int(invocation.integer("terrain-frames", 1, 100000).value_or(isSoftware ? 3 : 120));
        const auto rows = int(invocation.integer("terrain-rows", 9, 4320).value_or(1080));
        m_picture = {rows * 16 / 9, rows};
    }

    std::vector<QJsonObject> run()
    {
        if (m_invocation.has("terrain-turn"))
            return {turn()};
        std::vector<QJsonObject> results{prepare()};
        if (m_invocation.has("terrain-layers"))
            return withLayers(std::move(results));
        if (m_invocation.has("terrain-limits"))
            return dragLimit();
        const PeakMemory memory;
        StandaloneRenderer renderer = newRenderer();
        std::shared_ptr<const Terrain> terrain;
        results.push_back(openFirstPicture(renderer, terrain));
        for (const TerrainRun &flight : {TerrainRun{"flight at 3 px", 3},
                                         {"flight at 1 px", 1},
                                         {"flight at 3 px, shadows and anti-aliasing", 3, true},
                                         {"flight at 1 px, shadows and anti-aliasing", 1, true},
                                         {"the same, with the Sun moving", 1, true, true, true}})
            results.push_back(measure(renderer, terrain, flight));
        // A terrain that is opened anew has no tile on the device.
        terrain = open();
        results.push_back(
            measure(renderer, terrain, {"the same, with every tile still to read", 1, true}));
        results.push_back(
            {{"label", "host memory, opening and flying"}, {"peak_mb", PeakMemory::megabytes()}});

        StandaloneRenderer onCpu(openDevice("cpu", Precision::Any, m_task),
                                 m_invocation.transferChoice());
        results.push_back(
            measure(onCpu, terrain,
                    {.label = "baseline: CPU kernels, flight at 1 px", .isByKernels = true}));
        const std::int64_t side = std::min<std::int64_t>(m_side, 4096);
        const QString whole = QString("all of %1×%1").arg(side);
        terrain = loadTerrain(*generatedTerrain(side, side, 1), m_task, m_cache);
        m_frames = std::min(m_frames, 10);
        results.push_back(measure(renderer, terrain, {whole + " at 1 px", 1, false, false}));
        results.push_back(measure(renderer, terrain,
                                  {"baseline: " + whole + ", the whole mesh", 0, false, false}));
        return results;
    }

private:
    StandaloneRenderer newRenderer() const
    {
        return {m_invocation.openDevice(Precision::Any), m_invocation.transferChoice()};
    }

    std::shared_ptr<const Terrain> open() const
    {
        if (m_invocation.has("terrain-file"))
            return openPyramid(
                hdf5::open(hdf5::openFile(m_invocation.text("terrain-file")), "terrain"));
        return loadTerrain(*generatedTerrain(m_side, m_side, 1), m_task, m_cache);
    }

    QJsonObject turn()
    {
        const PeakMemory memory;
        Scene scene;
        scene.add(onlyDataset(openFile({m_invocation.text("terrain-turn")}, m_task), {"terrain"},
                              m_task));
        scene.set(Scene::firstTerrainView, "camera.zoom", "2");
        scene.apply(Scene::firstTerrainView, m_invocation.settings());
        StandaloneRenderer renderer = newRenderer();
        QJsonObject result =
            timeFrames(renderer, scene, "a turn at zoom 2", m_frames, [&](int frame) {
                scene.view(Scene::firstTerrainView).camera.azimuthDegrees =
                    360.0 * frame / m_frames;
            });
        result.insert("peak_mb", PeakMemory::megabytes());
        return result;
    }

    static double bytesReadSoFar()
    {
        std::string name;
        double bytes = NAN;
        std::ifstream("/proc/self/io") >> name >> bytes;
        return bytes;
    }

    /// The terrain's own heights are the values.
    std::vector<QJsonObject> dragLimit()
    {
        const std::shared_ptr<const Terrain> terrain = open();
        Scene scene;
        scene.add({.name = "ground", .data = terrain});
        const int id =
            scene.add({.name = "values",
                       .data = std::make_shared<const Values>(terrain, Quantity(), m_keep)});
        scene.apply(Scene::firstTerrainView, m_invocation.settings());
        StandaloneRenderer renderer = newRenderer();
        const QJsonObject still =
            timeFrames(renderer, scene, "baseline: all the values, unchanged", 3, [](int) {});
        const double before = bytesReadSoFar();
        QJsonObject dragged =
            timeFrames(renderer, scene, "a colour limit is dragged", 3, [&](int frame) {
                scene.dataset(id)->settings.set(
                    setting::layerColorRange,
                    Interval(terrain->minMetres(), terrain->maxMetres() - frame));
            });
        dragged.insert("read_kb", std::floor((bytesReadSoFar() - before) / 1000));
        return {still, dragged};
    }

    std::vector<QJsonObject> withLayers(std::vector<QJsonObject> results)
    {
        const std::shared_ptr<const Terrain> terrain = open();
        const GridDescription &grid = terrain->description();
        const auto openImage = [&] {
            return std::make_shared<const Image>(m_keep(*generatedImage(grid)), false, m_keep);
        };
        QElapsedTimer timer;
        timer.start();
        const PeakMemory preparing;
        openImage();
        results.push_back({{"label", "prepare an image of that size"},
                           {"time_s", double(timer.elapsed()) / 1000},
                           {"peak_mb", PeakMemory::megabytes()}});

        const PeakMemory memory;
        StandaloneRenderer renderer = newRenderer();
        results.push_back(
            measure(renderer, terrain, {"baseline: flight at the defaults, bare", 1, true}));
        m_layers = {openImage(),
                    std::make_shared<const Vectors>(generatedOutlines(grid, 100'000, 50))};
        results.push_back(
            measure(renderer, terrain,
                    {"the same, with the image and 100,000 outlines of 50 points", 1, true}));
        results.push_back(
            {{"label", "host memory, opening and flying"}, {"peak_mb", PeakMemory::megabytes()}});
        return results;
    }

    QJsonObject prepare() const
    {
        QElapsedTimer timer;
        timer.start();
        const auto terrain = open();
        QJsonObject result{
            {"label", QString("prepare %1×%2").arg(terrain->columns()).arg(terrain->rows())},
            {"time_s", double(timer.elapsed()) / 1000}};
        const auto errors = medianPatchErrors(*terrain);
        for (std::size_t i = 0; i < errors.size(); ++i)
            result.insert(QString("median_patch_error_level_%1_m").arg(i + 1), errors[i]);
        return result;
    }

    /// With every tile of the picture loaded, and the shaders and kernels built on the way.
    QJsonObject openFirstPicture(Renderer &renderer, std::shared_ptr<const Terrain> &terrain)
    {
        QElapsedTimer timer;
        timer.start();
        terrain = open();
        Scene scene = sceneOver(terrain, {"", 1, true, false});
        scene.apply(Scene::firstTerrainView, m_invocation.settings());
        renderer.render(scene, {.size = m_picture}, m_target, m_task);
        renderer.takeStatistics();
        return {{"label", "open to the first whole picture"},
                {"time_s", double(timer.elapsed()) / 1000}};
    }

    QJsonObject measure(Renderer &renderer, const std::shared_ptr<const Terrain> &terrain,
                        const TerrainRun &run)
    {
        Scene scene = sceneOver(terrain, run);
        for (const Data &layer : m_layers)
            scene.add({.name = "layer", .data = layer});
        scene.apply(Scene::firstTerrainView, m_invocation.settings());
        if (run.isByKernels)
            scene.set(Scene::firstTerrainView, "terrain.drawing", "kernels");
        return timeFrames(renderer, scene, run.label, 3, [&](int frame) {
            moveCamera(scene, *terrain, frame);
            if (run.movesSun) {
                scene.settings.set(setting::sunAzimuth, 90.0 + frame % 120 * 1.5);
                scene.settings.set(setting::sunElevation,
                                   5 + 40 * std::abs(std::sin(frame / 38.0)));
            }
        });
    }

    /// Each frame waits for its tiles, and those waits count. `move` changes the scene for a frame.
    QJsonObject timeFrames(Renderer &renderer, const Scene &scene, const QString &label,
                           int fewestFrames, const std::function<void(int)> &move)
    {
        std::vector<double> ticks;
        QElapsedTimer timer;
        for (int frame = -1;
             frame < m_frames && (frame < fewestFrames || !timer.hasExpired(longestRunMs));
             ++frame) {
            m_task.report(label, double(frame + 1) / m_frames);
            move(frame);
            const std::clock_t start = std::clock();
            renderer.render(scene, {.size = m_picture}, m_target, m_task);
            if (frame >= 0) {
                ticks.push_back(double(std::clock() - start));
            } else {
                renderer.takeStatistics();
                timer.start();
            }
        }
        QJsonObject result = mediansOf(renderer.takeStatistics());
        result.insert("cpu_s", medianOf(ticks) / CLOCKS_PER_SEC);
        result.insert("label", label);
        result.insert("device", renderer.device().device().info().id);
        return result;
    }

    Invocation &m_invocation;
    Task &m_task;
    QTemporaryDir m_folder;
    PyramidCache m_cache;
    GridKeeper m_keep = [this](GridSource &source) { return loadTerrain(source, m_task, m_cache); };
    std::int64_t m_side = 0;
    int m_frames = 0;
    QSize m_picture;
    std::vector<Data> m_layers;
    RenderTarget m_target;
};

} // namespace

BenchCase terrainBench()
{
    return {
        "terrain",
        "Fly 2 km above generated mountains; times are medians.",
        {{{"terrain-size"}, "N", "Samples along a side: 32768, or 4096 without a GPU."},
         {{"terrain-file"}, "FILE", "A terrain from generate or import to fly over instead."},
         {{"terrain-layers"}, "", "Fly with an image of that size and 100,000 outlines instead."},
         {{"terrain-limits"}, "", "Drag a colour limit of values of that size instead."},
         {{"terrain-turn"}, "FILE", "Turn once round any terrain instead, at zoom 2."},
         {{"terrain-rows"}, "N", "The height of the 16:9 frames, in pixels: 1080."},
         {{"terrain-frames"}, "N", "The most frames of each flight: 120, or 3 without a GPU."}},
        [](Invocation &invocation) { return TerrainBench(invocation).run(); }};
}

} // namespace tellurion
