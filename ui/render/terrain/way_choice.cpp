#include "ui/render/terrain/way_choice.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/pyramids/pyramid_cache.h"
#include "core/stage/stage.h"
#include "core/terrain/terrain_generator.h"
#include "ui/render/gl_context.h"
#include "ui/render/gl_timer.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QSettings>
#include <QStandardPaths>

#include <list>

namespace tellurion {
namespace {

/// The likeliest first.
std::vector<GroundWay> waysAllowedBy(TerrainDrawing setting)
{
    std::vector<GroundWay> ways;
    if (setting != TerrainDrawing::OpenGl)
        ways.push_back(GroundWay::Kernels);
    if (setting == TerrainDrawing::Kernels)
        return ways;
    const QString only = qEnvironmentVariable("TELLURION_OPENGL_DRAWING");
    if (!only.isEmpty() && only != "pipeline" && only != "compute")
        throw Error("TELLURION_OPENGL_DRAWING is \"" + only + "\"; give pipeline or compute.");
    if (only != "compute")
        ways.push_back(GroundWay::Pipeline);
    if (only != "pipeline")
        ways.push_back(GroundWay::Compute);
    return ways;
}

/// One way of drawing mountains that fill the picture, with shadows, sky light and anti-aliasing.
class Trial {
public:
    Trial(GroundWay way, SharedDevice &device, const PlacedTerrain &placed)
        : way(way), m_device(device), m_placed(placed),
          m_drawer(GroundDrawer::create(way, device, m_timer)),
          m_selection(placed.terrain, m_drawer->drawing(), {device.device(), device.queue()},
                      placed.terrain->layout().tileCount, [] {})
    {
        m_drawer->picture().arrange({&placed, 1});
    }

    /// The least of a few frames, since the first builds the programs.
    double timeOf(QSize size, Task &task)
    {
        double least = INFINITY;
        for (int frame = 0; frame < 4; ++frame) {
            task.throwIfCancelled();
            QElapsedTimer clock;
            clock.start();
            draw(size, task);
            glFinish();
            least = std::min(least, double(clock.nsecsElapsed()) * 1e-6);
        }
        checkGl("drawing a test picture");
        return least;
    }

    GroundWay way;
    double milliseconds = 0;

private:
    void draw(QSize size, Task &task)
    {
        const Terrain &terrain = *m_placed.terrain;
        const GridPoint centre = centreOf(terrain.description());
        const glm::dvec3 target = m_placed.geometry.positionAtGrid(centre, terrain.minMetres());
        const double distance = glm::distance(target, m_placed.geometry.positionAtGrid({0, 0}, 0));
        TerrainCamera camera;
        camera.axes = {{1, 0, 0}, {0, 0.6, 0.8}, {0, -0.8, 0.6}};
        camera.eye = target + camera.axes[2] * distance;
        camera.focalPixels = 2.0 * size.height();
        camera.halfPicture = camera.windowHigh =
            glm::dvec2(size.width(), size.height()) / (2 * camera.focalPixels);
        camera.windowLow = -camera.windowHigh;
        m_selection.prepare(m_placed.geometry, {.camera = camera, .castsShadows = true}, task);

        GroundDrawer::Part part{.selection = &m_selection, .reliefs = {1}};
        part.light.toSun = {-0.6F, 0.6F, 0.53F};
        part.light.lampUp = {0, 0, 1};
        part.light.sunRadius = part.light.fullReliefRange = 0.005F;
        part.light.highest = float(terrain.maxMetres());
        part.light.skyLevels = 6;
        const GroundDrawer::Canvas canvas{{{}, size}, size, 4, 1, distance};
        m_drawer->reserve(size, canvas.samples, false);
        m_device.acquire(std::array{&m_drawer->prepare(canvas, {&part, 1})}, [&] {
            m_selection.select();
            m_drawer->compute(canvas, {part});
            m_device.queue().takeTimes();
        });
        m_drawer->draw(canvas, {part}, [](const GroundDrawer::Canvas &, GLuint) {});
    }

    SharedDevice &m_device;
    const PlacedTerrain &m_placed;
    GlTimer m_timer;
    std::unique_ptr<GroundDrawer> m_drawer;
    TerrainSelection m_selection;
};

GroundWay winnerOfTrials(const std::vector<GroundWay> &ways, SharedDevice &device, Task &task)
{
    constexpr int side = 1536;
    const auto terrain = loadTerrain(*generatedTerrain(side, side, 1), task, PyramidCache());
    const PlacedTerrain placed{0, terrain, TerrainGeometry(terrain->description())};
    constexpr QSize small(480, 270);
    constexpr QSize large(1920, 1080);
    constexpr double quickMs = 4;
    std::list<Trial> trials;
    for (const GroundWay way : ways) {
        try {
            Trial &trial = trials.emplace_back(way, device, placed);
            trial.milliseconds = trial.timeOf(small, task);
            // Kernels that are quick enough spare the user the seconds that shaders take to build.
            if (way == GroundWay::Kernels && trial.milliseconds < quickMs
                && trial.timeOf(large, task) < quickMs)
                return way;
        } catch (const Error &error) {
            trials.remove_if([&](const Trial &trial) { return trial.way == way; });
            if (trials.empty() && way == ways.back())
                throw;
            task.warn("⟦terrain.drawing⟧ passes over a way of drawing: " + error.message());
        }
    }
    const auto fastest = [&]() -> const Trial & {
        return *std::ranges::min_element(trials, {}, &Trial::milliseconds);
    };
    // The small picture is enough to tell the ways that are far behind.
    const double limitMs = 3 * fastest().milliseconds + 2;
    trials.remove_if([&](const Trial &trial) { return trial.milliseconds > limitMs; });
    if (constexpr double slowMs = 20; trials.size() > 1 && fastest().milliseconds < slowMs) {
        for (Trial &trial : trials)
            trial.milliseconds = trial.timeOf(large, task);
    }
    return fastest().way;
}

/// All that the outcome depends on.
QString keyOf(const std::vector<GroundWay> &ways, const SharedDevice &device)
{
    const DeviceInfo &info = device.device().info();
    QStringList facts{QCoreApplication::applicationVersion(),
                      GlContext::describeCurrent(),
                      info.id,
                      info.name,
                      info.driver,
                      transferName(device.transfer())};
    for (const GroundWay way : ways)
        facts << QString::number(int(way));
    return QCryptographicHash::hash(facts.join('\n').toUtf8(), QCryptographicHash::Md5).toHex();
}

} // namespace

GroundWay chooseWay(TerrainDrawing setting, SharedDevice &device, Task &task)
{
    const std::vector<GroundWay> ways = waysAllowedBy(setting);
    // Software OpenGL is far slower than any device's kernels, and takes long to build them.
    if (ways.size() == 1 || GlContext::isCurrentSoftware())
        return ways.front();
    return fastestWay(ways, device, task);
}

GroundWay fastestWay(const std::vector<GroundWay> &ways, SharedDevice &device, Task &task)
{
    QSettings cache(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)
                        + "/tellurion/drawing.ini",
                    QSettings::IniFormat);
    const QString key = keyOf(ways, device);
    auto way = GroundWay(cache.value(key, -1).toInt());
    if (std::ranges::count(ways, way) == 0) {
        way = winnerOfTrials(ways, device, task);
        cache.setValue(key, int(way));
    }
    return way;
}

} // namespace tellurion
