#include "ui/render/orbits/shadows.h"

#include "core/sky/rotation.h"
#include "ui/render/orbits/planets.h"
#include "ui/render/orbits/screen.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

constexpr double shadedDotStrength = 0.3;

/// A likeness: twilight in the Moon's shadow, and in the Earth's the red that its air bends in.
glm::vec3 umbraLightOf(const Eclipse &eclipse)
{
    return eclipse.shaded == RotatingBody::Moon ? glm::vec3(0.2, 0.035, 0.01)
                                                : glm::vec3(0.008, 0.011, 0.02);
}

/// Takes `origin` to `image`.
glm::dmat4 affineMap(const glm::dmat3 &linear, const glm::dvec3 &origin, const glm::dvec3 &image)
{
    glm::dmat4 map(linear);
    map[3] = glm::dvec4(image - linear * origin, 1);
    return map;
}

} // namespace

void setEclipse(const GlProgram &program, const Eclipse &eclipse)
{
    const Figure figure = figureOf(eclipse.shaded);
    const auto inRadii = [&](const Ball &ball) {
        return glm::vec4(glm::dvec4(ball.centre, ball.radius) / figure.equatorialRadiusMetres);
    };
    program.set("eclipsedSun", inRadii(eclipse.sun));
    program.set("caster", inRadii(eclipse.caster));
    program.set("shadedShape", glm::vec3(1, 1, 1 - figure.flattening));
    program.set("shadedMetres", figure.equatorialRadiusMetres);
    program.set("umbraLight", umbraLightOf(eclipse));
}

glm::vec3 lightIn(const Eclipse &eclipse, const glm::dvec3 &placeMetres)
{
    return glm::mix(umbraLightOf(eclipse), glm::vec3(1), float(eclipse.sunShareAt(placeMetres)));
}

glm::dmat4 worldToBodyOf(const Stage &stage, const PlacedTerrain &placed)
{
    const glm::dmat3 toLayer = glm::transpose(placed.pose.rotation);
    if (placed.geometry.isCurved())
        return affineMap(toLayer, placed.pose.origin, {});
    const Terrain &terrain = *placed.terrain;
    const TerrainGeometry onBody(terrain.description(), TerrainFrame::Body);
    const GridPoint target = placed.locate(stage.anchor.pose.origin).grid;
    const GridPoint point{std::clamp(target.column, 0.0, double(terrain.columns() - 1)),
                          std::clamp(target.row, 0.0, double(terrain.rows() - 1))};
    return affineMap(onBody.cellAxes(point) * glm::inverse(placed.geometry.cellAxes(point))
                         * toLayer,
                     placed.pose.toWorld(placed.geometry.positionAtGrid(point, 0)),
                     onBody.positionAtGrid(point, 0));
}

EarthShadow EarthShadow::of(std::span<const Planet> planets)
{
    EarthShadow shadow{{planets[0].world, planets[0].looks.radiusMetres}, {}};
    for (const Planet &planet : planets) {
        if (planet.looks.rotating == RotatingBody::Earth)
            shadow.earth = {planet.world, planet.looks.radiusMetres};
    }
    return shadow;
}

double EarthShadow::strengthAt(const glm::dvec3 &world) const
{
    return earth.radius > 0 ? std::lerp(shadedDotStrength, 1.0, sunShareAt(world, sun, earth)) : 1;
}

void EarthShadow::setUniforms(const GlProgram &program, const Screen &screen) const
{
    const glm::dvec3 axis = (earth.centre - sun.centre) * screen.eye.rotation;
    program.set("earth", glm::vec4(screen.seen(earth.centre), earth.radius));
    program.set("shadowAxis",
                glm::vec4(glm::dvec4(axis, sun.radius) / std::max(glm::length(axis), 1.0)));
    program.set("shadedStrength", shadedDotStrength);
    program.set("paper", screen.isDark ? 0.0F : 1.0F);
}

} // namespace tellurion
