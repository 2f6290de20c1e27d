#include "ui/render/orbits/sky.h"

#include "core/terrain/terrain.h"
#include "ui/render/orbits/body_colors.h"
#include "ui/render/orbits/shadows.h"
#include "ui/render/overlay.h"

namespace tellurion {
namespace {

struct SkyColors {
    double sunAltitudeDegrees;
    QRgb zenith;
    QRgb horizon;
    QRgb sunside;
};

constexpr std::array<SkyColors, 7> skyColors{{{-18, 0x04060d, 0x0b101d, 0x0b101d},
                                              {-12, 0x060a1a, 0x111a33, 0x232c4a},
                                              {-6, 0x0e1c42, 0x35406b, 0xb0644a},
                                              {-1, 0x244278, 0x8a84a3, 0xff9848},
                                              {4, 0x3563a6, 0xbfb9bd, 0xffcb85},
                                              {12, 0x3770bf, 0xb5cde3, 0xf2ead8},
                                              {35, 0x2f6cc4, 0xb4d2ee, 0xd8e7f5}}};

/// Dusk overhead, and a sunset all round.
constexpr SkyColors totalityColors{0, 0x08122e, 0x7d6258, 0x7d6258};

Sky skyOverLoneTerrain(const Stage &stage)
{
    if (!stage.anchor.isOnGround || !stage.anchor.terrain)
        return {};
    const PlacedTerrain &placed = stage.terrains[*stage.anchor.terrain];
    if (rotatingBodyNamed(placed.terrain->georeference().body) != RotatingBody::Earth)
        return {};
    Sky sky{1, stage.anchor.pose.rotation[2], placed.pose.rotation * placed.toSun};
    if (placed.eclipse)
        sky.sunShare = placed.eclipse->sunShareAt(worldToBodyOf(stage, placed)
                                                  * glm::dvec4(stage.eye.pose.origin, 1));
    return sky;
}

} // namespace

Sky Sky::of(const Frame &frame, std::span<const Planet> planets)
{
    const bool hasAir =
        frame.settings[setting::bodiesAtmosphere] && !frame.settings[setting::viewBackground];
    if (planets.empty())
        return hasAir ? skyOverLoneTerrain(frame.stage) : Sky();
    for (const Planet &planet : planets) {
        if (planet.looks.rotating != RotatingBody::Earth)
            continue;
        const glm::dvec3 &eye = frame.projection.eye.pose.origin;
        const glm::dvec3 fixed = (eye - planet.world) * planet.axes;
        const double sunShare = planet.eclipse ? planet.eclipse->sunShareAt(fixed) : 1;
        if (!hasAir)
            return {.sunShare = sunShare};
        const double radii = std::max(glm::length(planet.inRadii(eye)), 1.0);
        const auto below = planet.figure().locate(fixed);
        const double heightKm = below.heightMetres / 1000;
        const glm::dmat3 local =
            localAxes(glm::radians(below.lonLatDegrees.x), glm::radians(below.lonLatDegrees.y));
        return {
            1 - glm::smoothstep(std::log(12.0), std::log(120.0), std::log(std::max(heightKm, 1.0))),
            planet.axes * local[2], planet.toSun, std::sqrt(1 - 1 / (radii * radii)), sunShare};
    }
    return {};
}

double Sky::sunAltitudeDegrees() const
{
    return glm::degrees(std::asin(std::clamp(glm::dot(up, toSun), -1.0, 1.0)));
}

void Sky::setUniforms(const GlProgram &program, const Screen &screen) const
{
    const double altitude = sunAltitudeDegrees();
    const auto *above =
        std::find_if(skyColors.begin() + 1, skyColors.end() - 1,
                     [&](const SkyColors &colors) { return colors.sunAltitudeDegrees > altitude; });
    const SkyColors *below = above - 1;
    const auto fraction =
        static_cast<float>(std::clamp((altitude - below->sunAltitudeDegrees)
                                          / (above->sunAltitudeDegrees - below->sunAltitudeDegrees),
                                      0.0, 1.0));
    const auto blend = [&](QRgb SkyColors::*color) {
        const glm::vec3 usual =
            glm::mix(channelsOf(below->*color), channelsOf(above->*color), fraction);
        return glm::mix(glm::min(usual, channelsOf(totalityColors.*color)), usual,
                        static_cast<float>(daylight()));
    };
    program.set("zenithColor", blend(&SkyColors::zenith));
    program.set("horizonColor", blend(&SkyColors::horizon));
    program.set("sunsideColor", blend(&SkyColors::sunside));
    program.set("skyUp", glm::vec3(up * screen.eye.rotation));
    program.set("skySun", glm::vec3(toSun * screen.eye.rotation));
    program.set("horizonDip", horizonDip);
    program.set("skyOpacity", opacity);
}

std::vector<QRectF> paintCompass(const Frame &frame, Overlay &overlay)
{
    constexpr double farMetres = 1e9;
    constexpr double tickPoints = 6;
    const QStringList names{"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
    const Projection &projection = frame.projection;
    const double degreePoints = glm::radians(projection.focalPixels() / projection.pixelScale);
    const int stepDegrees = degreePoints > 60   ? 1
                            : degreePoints > 24 ? 5
                            : degreePoints > 4  ? 15
                                                : 45;
    std::vector<QRectF> taken;
    for (int azimuth = 0; azimuth < 360; azimuth += stepDegrees) {
        const double radians = glm::radians(static_cast<double>(azimuth));
        const glm::dvec3 direction =
            frame.stage.anchor.pose.rotation * glm::dvec3(std::sin(radians), std::cos(radians), 0);
        std::optional<QPointF> place =
            projection.project(projection.eye.pose.origin + direction * farMetres);
        if (!place || place->x() < 0 || place->x() > overlay.size().width() || place->y() < 0)
            continue;
        // With the horizon below the picture, the bearings stay along its lower edge.
        place->setY(std::min(place->y(), overlay.size().height() - 2 * Overlay::margin));
        const QPointF foot = *place + QPointF(0, tickPoints);
        overlay.paint(QRectF(*place, foot).adjusted(-2, -2, 2, 2),
                      [&](QPainter &painter) { painter.drawLine(*place, foot); });
        const QString text = azimuth % 45 == 0 ? names[azimuth / 45] : QString("%1°").arg(azimuth);
        overlay.text(foot, Qt::AlignHCenter | Qt::AlignTop, text);
        taken.push_back(overlay.textBounds(foot, Qt::AlignHCenter | Qt::AlignTop, text));
    }
    return taken;
}

} // namespace tellurion
