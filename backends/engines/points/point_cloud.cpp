#include "backends/engines/points/point_cloud.h"

#include "core/base/many_rows.h"
#include "core/base/task.h"
#include "core/measure/points_on_grid.h"

#include <glm/gtc/bitfield.hpp>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

namespace tellurion {
namespace {

constexpr std::size_t chunkPoints = 8192;
constexpr int pointLanes = 256;

/// Along Morton's curve, and shuffled within each chunk.
std::vector<std::uint32_t> orderOfChunks(const PointSet &points)
{
    const MapBounds &box = points.bounds;
    const double scale = 65535 / std::max({box.east - box.west, box.north - box.south, 1e-9});
    std::vector<std::uint64_t> keys(points.size());
    forEachOfMany(keys.size(), [&](std::size_t i) {
        keys[i] =
            std::uint64_t(glm::bitfieldInterleave(std::uint16_t((points.x[i] - box.west) * scale),
                                                  std::uint16_t((points.y[i] - box.south) * scale)))
                << 32
            | i;
    });
    tbb::parallel_sort(keys);
    std::vector<std::uint32_t> order(keys.begin(), keys.end());
    tbb::parallel_for(std::size_t(0), order.size(), chunkPoints, [&](std::size_t first) {
        std::ranges::shuffle(
            std::span(order).subspan(first, std::min(chunkPoints, order.size() - first)),
            std::minstd_rand(1));
    });
    return order;
}

} // namespace

PointCloud::Chunk PointCloud::chunkOf(std::span<const glm::dvec4> places,
                                      std::span<CloudPoint> points)
{
    glm::dvec4 low(HUGE_VAL);
    glm::dvec4 high(-HUGE_VAL);
    for (const glm::dvec4 &place : places) {
        if (!std::isnan(place.x + place.w))
            std::tie(low, high) = std::pair(glm::min(low, place), glm::max(high, place));
    }
    const glm::dvec3 centre = (low + high) / 2.0;
    std::ranges::transform(places, points.begin(), [&](const glm::dvec4 &place) {
        return CloudPoint{float(place.x - centre.x), float(place.y - centre.y),
                          float(place.z - centre.z), float(place.w)};
    });
    const double across = glm::length(glm::dvec3(high - low));
    return {centre, across / 2, low.w, high.w, across / std::sqrt(double(places.size()))};
}

PointCloud::PointCloud(std::shared_ptr<Device> device, Subject subject, Task &task)
    : m_device(std::move(device)), m_subject(std::move(subject)),
      m_geometry(m_subject.ground->description(), m_subject.frame)
{
    const PointSet &set = *m_subject.points;
    const Terrain &ground = *m_subject.ground;
    const std::vector<float> &colors = set.column(m_subject.column).values;
    task.report("Placing " + set.name, 0);
    const PointsOnGrid onGrid(set, ground.description(), task);
    if (!onGrid.refusal.isEmpty() && !m_subject.isOnGround)
        task.warn(onGrid.refusal + " They are drawn as they are.");
    const auto onDatum = [&](MapPoint point) {
        const glm::dvec3 found = onGrid.find(point);
        return std::isnan(found.x)
                   ? found
                   : m_geometry.onDatum({found.x, found.y}).value_or(glm::dvec3(NAN));
    };
    const PlaceFunction inWorld =
        m_geometry.isCurved()
            ? interpolatedFor(set, onDatum, [](const glm::dvec3 &) { return glm::dvec3(0.02); })
            : onDatum;

    m_points = m_device->allocate(set.size() * sizeof(CloudPoint));
    m_values = m_device->allocate(set.size() * sizeof(float));
    m_order = orderOfChunks(set);
    m_chunks.resize((set.size() - 1) / chunkPoints + 1);
    const std::unique_ptr<Queue> queue = m_device->createQueue();
    std::vector<CloudPoint> points;
    std::vector<float> values;
    for (std::size_t start = 0; start < set.size(); start += points.size()) {
        task.report("Placing " + set.name, double(start) / double(set.size()));
        points.resize(std::min(512 * chunkPoints, set.size() - start));
        values.resize(points.size());
        tbb::parallel_for(std::size_t(0), points.size(), chunkPoints, [&](std::size_t first) {
            std::vector<glm::dvec4> places(std::min(chunkPoints, points.size() - first));
            // Apart from the arithmetic, so that many of these reads are under way at once.
            for (std::size_t i = 0; i < places.size(); ++i) {
                const std::uint32_t row = m_order[start + first + i];
                places[i] = {set.x[row], set.y[row], 0, set.columns[0].values[row]};
                values[first + i] = colors[row];
            }
            for (glm::dvec4 &place : places) {
                const glm::dvec3 found = onGrid.find({place.x, place.y});
                place = {
                    inWorld({place.x, place.y}),
                    !m_subject.isOnGround ? place.w + found.z
                    : std::isnan(found.x)
                        ? NAN
                        : ground.heightAtGrid({found.x, found.y}).value_or(ground.minMetres())};
            }
            m_chunks[(start + first) / chunkPoints] =
                chunkOf(places, std::span(points).subspan(first));
        });
        queue->write(*m_points, start * sizeof(CloudPoint), points.data(),
                     points.size() * sizeof(CloudPoint));
        queue->write(*m_values, start * sizeof(float), values.data(),
                     values.size() * sizeof(float));
    }
    queue->finish();
    m_device->prepare("drawPoints");
}

PointCloud::Sight PointCloud::sightOf(const PointCamera &camera) const
{
    const glm::dmat3 axes(camera.axes[0], camera.axes[1], -camera.axes[2]);
    const double polarScale =
        m_geometry.isCurved() ? 1 / (1 - m_geometry.figure().eccentricitySquared()) : 0;
    // A few points are plain to see however close they lie.
    const double least = m_order.size() <= 3000 ? camera.diameterPixels
                         : m_order.size() <= 1'000'000
                             ? std::min(2 * camera.pointPixels, camera.diameterPixels)
                             : 1;
    Sight sight{{{},
                 {float(camera.middle.x), float(camera.middle.y)},
                 float(camera.focalPixels),
                 float(camera.nearMetres),
                 float(camera.exaggeration),
                 float(polarScale),
                 {camera.corner.x, camera.corner.y},
                 {camera.size.x, camera.size.y},
                 float(std::max(least, 1.0)),
                 float(std::clamp(camera.diameterPixels, 1.0, 200.0))},
                {},
                {}};
    std::copy_n(&axes[0][0], 9, sight.view.axes);

    const glm::dvec2 low =
        (glm::dvec2(camera.corner) - camera.diameterPixels - camera.middle) / camera.focalPixels;
    const glm::dvec2 high =
        (glm::dvec2(camera.corner + camera.size) + camera.diameterPixels - camera.middle)
        / camera.focalPixels;
    std::vector<double> distances;
    for (std::size_t i = 0; i < m_chunks.size(); ++i) {
        const Chunk &chunk = m_chunks[i];
        if (!(chunk.lowMetres <= chunk.highMetres))
            continue;
        const glm::dvec3 up = polarScale > 0
                                  ? chunk.centre / std::max(glm::length(chunk.centre), 1.0)
                                  : glm::dvec3(0, 0, 1);
        const double lift = camera.exaggeration * (chunk.lowMetres + chunk.highMetres) / 2;
        const double bend =
            polarScale > 0
                ? std::min(0.01 + 2 * chunk.radiusMetres / m_geometry.radiusMetres(), 2.0)
                : 0;
        const double radius = chunk.radiusMetres
                              + camera.exaggeration * (chunk.highMetres - chunk.lowMetres) / 2
                              + bend * std::abs(lift);
        const glm::dvec3 middle = (chunk.centre + up * lift - camera.eye) * axes;
        sight.farMetres = std::max(sight.farMetres, middle.z + 1.01 * radius + 1e-6 * middle.z);
        const glm::dvec2 across(middle);
        if (middle.z < -radius
            || glm::any(
                glm::lessThan(across - low * middle.z, -radius * glm::sqrt(1.0 + low * low)))
            || glm::any(
                glm::greaterThan(across - high * middle.z, radius * glm::sqrt(1.0 + high * high))))
            continue;
        const glm::dvec3 seen = (chunk.centre - camera.eye) * axes;
        sight.runs.push_back({unsigned(i * chunkPoints),
                              unsigned(std::min(chunkPoints, m_order.size() - i * chunkPoints)),
                              {float(seen.x), float(seen.y), float(seen.z)},
                              0,
                              {float(chunk.centre.x), float(chunk.centre.y), float(chunk.centre.z)},
                              float(chunk.spacingMetres)});
        distances.push_back(seen.z);
        sight.areasPixels.push_back(2
                                    * std::pow(chunk.radiusMetres * camera.focalPixels
                                                   / std::max(middle.z - radius, camera.nearMetres),
                                               2));
    }
    for (std::size_t i = 0; i < distances.size(); ++i)
        sight.runs[i].behind = float(sight.farMetres - distances[i]);
    return sight;
}

void PointCloud::draw(Queue &queue, const PointView &view, const PointScale &scale,
                      const std::vector<PointRun> &runs, Buffer &scratch, Buffer &pixels) const
{
    // No launch is long enough for a display's watchdog.
    constexpr std::size_t runsAtOnce = 4096;
    if (!runs.empty())
        queue.write(scratch, runs);
    for (std::size_t first = 0; first < runs.size(); first += runsAtOnce)
        queue.launch({"drawPoints", std::min(runsAtOnce, runs.size() - first), pointLanes, false,
                      first, runs.size()},
                     {*m_points, *m_values, scratch, view, scale, pixels});
}

std::optional<std::size_t> PointCloud::pick(PointCamera camera, glm::ivec2 pixel,
                                            double reachPixels) const
{
    camera.corner = pixel - int(reachPixels) - 1;
    camera.size = glm::ivec2(2 * int(reachPixels) + 3);
    Sight sight = sightOf(camera);
    if (sight.runs.empty())
        return {};
    std::tie(sight.view.corner[0], sight.view.corner[1]) = std::pair(pixel.x, pixel.y);
    const std::unique_ptr<Buffer> runs = m_device->allocate(sight.runs.size() * sizeof(PointRun));
    const std::unique_ptr<Buffer> found = m_device->allocate(sizeof(std::uint32_t));
    const std::unique_ptr<Queue> queue = m_device->createQueue();
    queue->write(*runs, sight.runs);
    const auto search = [&](double reach, std::uint32_t nearness) {
        queue->zero(*found, 0, found->bytes());
        queue->launch({"pickPoint", sight.runs.size(), pointLanes},
                      {*m_points, *m_values, *runs, sight.view, float(reach), nearness, *found});
        return queue->read<std::uint32_t>(*found, 1).front();
    };
    for (const double reach : {0.25, reachPixels}) {
        if (const std::uint32_t nearness = search(reach, 0); nearness != 0)
            return m_order[search(reach, nearness)];
    }
    return {};
}

bool PointPicture::draw(Device &device, Queue &queue,
                        const std::shared_ptr<const PointCloud> &cloud, const PointCamera &camera,
                        const PointScale &scale, bool drawsAll)
{
    constexpr double pointsForEachPixel = 4;
    const DeviceInfo &info = device.info();
    double budget = !info.isGpu ? 3e5 * info.computeUnits : info.isIntegrated ? 6e6 : 3e7;
    const bool isNew = cloud != m_cloud || camera != m_camera
                       || std::memcmp(&scale, &m_scale, sizeof scale)
                              != 0; // NOLINT(*-suspicious-memory-comparison)
    if (isNew) {
        const auto reserve = [&](std::unique_ptr<Buffer> &buffer, std::size_t bytes) {
            if (!buffer || buffer->bytes() < bytes)
                queue.finish(), buffer = device.allocate(bytes);
        };
        const std::size_t bytes = sizeof(std::uint32_t) * camera.size.x * camera.size.y;
        reserve(m_pixels, bytes);
        reserve(m_runs, cloud->chunkCount() * sizeof(PointRun));
        queue.zero(*m_pixels, 0, bytes);
        std::tie(m_cloud, m_camera, m_scale, m_left) =
            std::tuple(cloud, camera, scale, cloud->sightOf(camera));
    } else {
        budget *= 4;
    }

    double left = 0;
    for (const PointRun &run : m_left.runs)
        left += run.count;
    const auto wantedOf = [&](std::size_t i) {
        return std::min<double>(m_left.runs[i].count,
                                isNew ? 16 + pointsForEachPixel * m_left.areasPixels[i] : HUGE_VAL);
    };
    double wanted = 0;
    for (std::size_t i = 0; i < m_left.runs.size(); ++i)
        wanted += wantedOf(i);
    std::vector<PointRun> runs = m_left.runs;
    m_drawnPoints = 0;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        if (!drawsAll && left > budget)
            runs[i].count = unsigned(std::ceil(wantedOf(i) * std::min(budget / wanted, 1.0)));
        m_left.runs[i].first += runs[i].count;
        m_left.runs[i].count -= runs[i].count;
        m_drawnPoints += runs[i].count;
    }
    std::erase_if(runs, [](const PointRun &run) { return run.count == 0; });
    cloud->draw(queue, m_left.view, scale, runs, *m_runs, *m_pixels);
    return double(m_drawnPoints) == left;
}

} // namespace tellurion
