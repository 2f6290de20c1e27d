#include "ui/export/film.h"

#include "core/base/error.h"
#include "core/orbits/ephemeris.h"

#include <glm/common.hpp>

#include <cmath>

namespace tellurion {
namespace {

void visitViewpoints(Scene &scene, int view, double fraction)
{
    std::vector<Viewpoint> stops = scene.viewpoints;
    std::erase_if(stops, [&](const Viewpoint &stop) { return stop.view != view; });
    if (stops.size() < 2) {
        throw Error(QString("a film through viewpoints needs two or more, and the %1 view has %2. "
                            "Save them in the window's Viewpoints menu.")
                        .arg(scene.view(view).name)
                        .arg(stops.size()));
    }
    const double along = fraction * double(stops.size() - 1);
    const std::size_t leg = std::min(std::size_t(along), stops.size() - 2);
    const double eased = glm::smoothstep(0.0, 1.0, along - double(leg));
    const Viewpoint &from = stops[leg];
    const Viewpoint &to = stops[leg + 1];
    scene.view(view).camera = (eased > 0 ? to : from).camera;
    if (eased > 0 && eased < 1)
        scene.view(view).flight = Flight{from.camera, eased};
    scene.clock.now = Time::fromDays(std::lerp(from.time.days(), to.time.days(), eased));
}

} // namespace

void Film::runThroughSteps(const Scene &scene, bool keepsFrames)
{
    if (const std::vector<Time> steps = scene.stepDates(); !steps.empty() && !moves()) {
        lastDate = steps.back();
        frames = keepsFrames ? frames : usualFrames;
    }
}

void Film::checkDates(const Scene &scene) const
{
    const bool showsOrbits = scene.view(view).showsOrbits();
    if (!showsOrbits && scene.settings[setting::sunMode] != SunMode::Date)
        return;
    Time anchor = builtInEpoch;
    const auto catalogues = scene.catalogues();
    for (auto last = catalogues.rbegin(); last != catalogues.rend(); ++last) {
        if (const std::optional<std::size_t> sun = (*last)->ownSun(); sun && showsOrbits)
            anchor = (*last)->epochs[*sun];
    }
    const TimeSpan served = datesServedAbout(anchor);
    requireServed(served, sceneAtFrame(scene, *this, 0).clock.now);
    requireServed(served, sceneAtFrame(scene, *this, frames - 1).clock.now);
    for (const Viewpoint &viewpoint : scene.viewpoints) {
        if (visitsViewpoints && !lastDate && viewpoint.view == view)
            requireServed(served, viewpoint.time);
    }
}

void Film::setPaper(QSizeF millimetres, double dotsPerInch)
{
    const QSizeF pixels = millimetres * (dotsPerInch / millimetresPerInch);
    if (!(std::min(pixels.width(), pixels.height()) >= 1
          && std::max(pixels.width(), pixels.height()) <= longestSide))
        throw UsageError(QString("%1×%2 mm at %3 dpi is %4×%5 pixels; a side takes 1 to %6.")
                             .arg(millimetres.width())
                             .arg(millimetres.height())
                             .arg(dotsPerInch)
                             .arg(pixels.width(), 0, 'f', 0)
                             .arg(pixels.height(), 0, 'f', 0)
                             .arg(longestSide));
    size = pixels.toSize();
    dpi = dotsPerInch;
}

double Film::pixelScale() const
{
    // The overlay's 12 pixels are then 8/72 of an inch.
    constexpr double dpiAtScaleOne = 108;
    if (dpi)
        return *dpi / dpiAtScaleOne;
    return std::max(1.0, std::sqrt(size.width() / 1600.0 * size.height() / 900.0));
}

Scene sceneAtFrame(const Scene &scene, const Film &film, int index)
{
    const double fraction = film.frames > 1 ? double(index) / (film.frames - 1) : 0;
    Scene shown = scene;
    shown.clock.isPlaying = false;
    shown.view(film.view).flight.reset();
    if (film.visitsViewpoints)
        visitViewpoints(shown, film.view, fraction);
    if (film.lastDate)
        shown.clock.now =
            Time::fromDays(std::lerp(scene.clock.now.days(), film.lastDate->days(), fraction));

    Camera &camera = shown.view(film.view).camera;
    if (film.turnDegrees != 0) {
        // Whole turns stop one frame short, so that the film loops.
        const bool loops = std::fmod(film.turnDegrees, 360) == 0;
        const double turned = film.turnDegrees * (loops ? double(index) / film.frames : fraction);
        camera.azimuthDegrees = std::fmod(camera.azimuthDegrees + turned, 360);
    }
    if (film.lastZoom)
        camera.zoom *= std::pow(*film.lastZoom / camera.zoom, fraction);
    return shown;
}

} // namespace tellurion
