#pragma once

#include "core/base/task.h"
#include "core/terrain/terrain.h"
#include "tests/support/pictures.h"
#include "tests/support/test.h"
#include "ui/render/renderer.h"

namespace tellurion::test {

inline constexpr QRgb backdrop = 0xffff00ff;

/// A scene with a backdrop that no ground has, and its last picture.
struct Studio {
    explicit Studio(Renderer &renderer, int view = TerrainView) : renderer(renderer), view(view)
    {
        set({{"view.background", "#ff00ff"},
             {"view.overlays", "off"},
             {"view.antialiasing", "off"},
             {"terrain.shadows", "off"},
             {"terrain.drawing", drawingUnderTest()}});
    }

    int add(const std::shared_ptr<const Terrain> &terrain)
    {
        return scene.add({.name = terrain->name(), .data = terrain});
    }

    void set(const QList<std::pair<QString, QVariant>> &settings)
    {
        for (const auto &[key, value] : settings)
            scene.set(view, key, value.toString());
    }

    void lookAt(MapPoint point)
    {
        set({{"camera.target", QString("%1,%2").arg(point.x, 0, 'f', 9).arg(point.y, 0, 'f', 9)}});
    }

    const QImage &draw(Quality quality = Quality::Final, QRect tile = {})
    {
        drawn = renderer.render(
            scene, {.view = view, .size = size, .tile = tile, .quality = quality}, target, task);
        statistics = renderer.takeStatistics().back();
        picture = target.readOutput().convertToFormat(QImage::Format_ARGB32);
        return picture;
    }

    const TerrainGeometry &geometry(int index = 0) const
    {
        return drawn.stage.terrains[index].geometry;
    }

    QRgb colorAt(GridPoint point, double heightMetres, int terrain = 0) const
    {
        const QPointF place =
            drawn.projection.project(geometry(terrain).positionAtGrid(point, heightMetres)).value();
        return picture.pixel(int(place.x()), int(place.y()));
    }

    /// Counts the pixels whose ray, by `mustHit(eye, direction)`, cannot miss the ground, and those
    /// of them that show the backdrop.
    template<typename MustHit>
    std::pair<int, int> countLeaks(MustHit mustHit) const
    {
        std::pair<int, int> counts;
        for (int y = 0; y < size.height(); ++y) {
            for (int x = 0; x < size.width(); ++x) {
                if (mustHit(drawn.stage.eye.pose.origin,
                            glm::normalize(drawn.projection.rayThrough({x + 0.5, y + 0.5})))) {
                    ++counts.first;
                    counts.second += int(picture.pixel(x, y) == backdrop);
                }
            }
        }
        return counts;
    }

    std::pair<int, int> countLeaksInSphere(double radiusMetres) const
    {
        return countLeaks([&](const glm::dvec3 &eye, const glm::dvec3 &ray) {
            return glm::dot(eye, ray) < 0 && glm::length(glm::cross(eye, ray)) < radiusMetres;
        });
    }

    Renderer &renderer;
    int view;
    Scene scene;
    QSize size{320, 200};
    RenderTarget target;
    Task task;
    DrawnView drawn;
    FrameStatistics statistics;
    QImage picture;
};

} // namespace tellurion::test
