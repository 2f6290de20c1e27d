#include "ui/render/terrain/shadow_cascades.h"

#include <glm/ext/matrix_clip_space.hpp>

#include <algorithm>

namespace tellurion {
namespace {

using Corners = std::array<glm::dvec3, 8>;

struct Extent {
    glm::dvec3 low{1e300};
    glm::dvec3 high{-1e300};

    /// Of points, along the columns of `axes`.
    static Extent of(const Corners &points, const glm::dmat3 &axes = glm::dmat3(1))
    {
        Extent extent;
        for (const glm::dvec3 &point : points)
            extent = {glm::min(extent.low, point * axes), glm::max(extent.high, point * axes)};
        return extent;
    }

    Extent within(const Extent &other) const
    {
        const glm::dvec3 commonLow = glm::max(low, other.low);
        return {commonLow, glm::max(glm::min(high, other.high), commonLow)};
    }

    Corners corners() const
    {
        Corners points;
        for (int i = 0; i < 8; ++i)
            points[i] = glm::mix(low, high, glm::bvec3(i & 1, i & 2, i & 4));
        return points;
    }
};

/// Right, up and towards the Sun, with right level so that a low Sun's map is not wasted on sky.
glm::dmat3 axesTowards(const glm::dvec3 &toSun)
{
    const glm::dvec3 level(-toSun.y, toSun.x, 0);
    const glm::dvec3 right =
        glm::length(level) > 1e-6 ? glm::normalize(level) : glm::dvec3(1, 0, 0);
    return {right, glm::cross(toSun, right), toSun};
}

ShadowCascade cascadeOver(const Extent &lit, const glm::dmat3 &axes, const TerrainAnchor &anchor,
                          int mapSize)
{
    // The margin holds the filter, and the lift of the points that are looked up.
    const glm::dvec3 size = lit.high - lit.low;
    const double side = std::max({size.x, size.y, 1e-3}) * (1 + 12.0 / mapSize);
    const glm::dvec3 centre = (lit.low + lit.high) / 2.0;
    const glm::dvec3 half(side / 2, side / 2, size.z / 2 + side / 100);

    ShadowCascade cascade;
    cascade.texelMetres = side / mapSize;
    cascade.toClip = glm::orthoLH_ZO(centre.x - half.x, centre.x + half.x, centre.y - half.y,
                                     centre.y + half.y, centre.z - half.z, centre.z + half.z)
                     * glm::dmat4(glm::transpose(axes));
    TerrainCamera &sun = cascade.sun;
    sun.eye = anchor.origin + anchor.axes * (axes * centre);
    sun.axes = anchor.axes * axes;
    sun.isParallel = true;
    sun.focalPixels = 1 / cascade.texelMetres;
    sun.halfPicture = sun.windowHigh = glm::dvec2(size) / 2.0 + 6 * cascade.texelMetres;
    sun.windowLow = -sun.windowHigh;
    sun.farDepthMetres = half.z;
    return cascade;
}

} // namespace

std::vector<ShadowCascade> fitCascades(const TerrainAnchor &anchor, const TerrainCamera &camera,
                                       const ShadowRequest &request)
{
    const glm::dmat3 toLocal = glm::inverse(anchor.axes);
    const glm::dvec3 eye = anchor.toLocal(camera.eye);
    const glm::dmat3 cameraAxes = toLocal * camera.axes;
    const glm::dmat3 sunAxes = axesTowards(glm::normalize(toLocal * request.toSun));
    const Extent ground{request.low, request.high};

    const Extent seen =
        Extent::of(Extent{ground.low - eye, ground.high - eye}.corners(), cameraAxes);
    const double nearest = std::max(-seen.high.z, 0.0);
    const double scale = std::max(nearest, request.detailDepthMetres);
    const double farthest = std::min({-seen.low.z, request.farDepthMetres, 1000 * scale});
    if (farthest <= nearest)
        return {};
    constexpr double depthRatio = 4;
    const int count = std::clamp(int(std::ceil(std::log(farthest / scale) / std::log(depthRatio))),
                                 1, mostCascades);

    std::vector<ShadowCascade> cascades;
    double start = nearest;
    for (int i = 1; i <= count; ++i) {
        const double end = scale * std::pow(farthest / scale, double(i) / count);
        Corners slice = Extent{{-camera.halfPicture, start}, {camera.halfPicture, end}}.corners();
        for (glm::dvec3 &point : slice)
            point = eye + cameraAxes * glm::dvec3(point.x, point.y, -1) * point.z;
        const Extent lit = Extent::of(Extent::of(slice).within(ground).corners(), sunAxes)
                               .within(Extent::of(slice, sunAxes));
        cascades.push_back(cascadeOver(lit, sunAxes, anchor, request.mapSize));
        cascades.back().endDepthMetres = start = end;
    }
    // Shadows fade before the last cascade ends, unless the terrain ends there too.
    if (farthest == -seen.low.z)
        cascades.back().endDepthMetres *= 2;
    return cascades;
}

ShadowMaps::ShadowMaps(int size)
    : m_texture(createGlTexture(GL_TEXTURE_2D_ARRAY)), m_framebuffer(createGlFramebuffer()),
      m_size(size)
{
    glTextureStorage3D(m_texture, 1, GL_DEPTH_COMPONENT32F, size, size, mostCascades);
    for (const auto &[name, value] : {std::pair(GL_TEXTURE_MIN_FILTER, GL_LINEAR),
                                      {GL_TEXTURE_MAG_FILTER, GL_LINEAR},
                                      {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER},
                                      {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER},
                                      {GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE},
                                      {GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL}}) {
        glTextureParameteri(m_texture, name, value);
    }
    glNamedFramebufferDrawBuffer(m_framebuffer, GL_NONE);
}

void ShadowMaps::begin(int cascade) const
{
    glNamedFramebufferTextureLayer(m_framebuffer, GL_DEPTH_ATTACHMENT, m_texture, 0, cascade);
    glBindFramebuffer(GL_FRAMEBUFFER, m_framebuffer);
    glViewport(0, 0, m_size, m_size);
    const float farthest = 0;
    glClearBufferfv(GL_DEPTH, 0, &farthest);
}

} // namespace tellurion
