#include "ui/export/film.h"

#include "core/base/error.h"
#include "core/orbits/ephemeris.h"

#include <glm/common.hpp>

#include <cmath>

namespace tellurion {
namespace {

/// The overlay's 12 pixels are then 8/72 of an inch.
constexpr double dpiAtScaleOne = 108;

void visitViewpoints(Scene &scene, int view, double fraction)
{
    const std::vector<Viewpoint> stops = viewpointsOf(scene, view);
    if (stops.size() < 2) {
        throw Error(QString("a film through viewpoints needs two or more, and the %1 view has %2. "
                            "Add them in the window's Film dock.")
                        .arg(scene.view(view).name)
                        .arg(stops.size()));
    }
    const double seconds = fraction * secondsOf(stops);
    const auto departure = [&](std::size_t stop) {
        return secondsOf(std::span(stops).first(stop + 1));
    };
    std::size_t leg = 0;
    while (leg + 2 < stops.size() && seconds >= departure(leg + 1))
        ++leg;
    const double eased = fraction == 1 ? 1
                                       : glm::smoothstep(0.0, stops[leg + 1].travelSeconds,
                                                         seconds - departure(leg));
    const Viewpoint &from = stops[leg];
    const Viewpoint &to = stops[leg + 1];
    scene.view(view).camera = (eased > 0 ? to : from).camera;
    if (eased > 0 && eased < 1)
        scene.view(view).flight = Flight{from.camera, eased};
    scene.clock.now = Time::fromDays(std::lerp(from.time.days(), to.time.days(), eased));
}

} // namespace

std::vector<Viewpoint> viewpointsOf(const Scene &scene, int view)
{
    std::vector<Viewpoint> stops = scene.viewpoints;
    std::erase_if(stops, [&](const Viewpoint &stop) { return stop.view != view; });
    return stops;
}

double secondsOf(std::span<const Viewpoint> stops)
{
    double seconds = 0;
    for (const Viewpoint &stop : stops)
        seconds += stop.holdSeconds + (&stop == stops.data() ? 0 : stop.travelSeconds);
    return seconds;
}

Film Film::previewIn(QSize room) const
{
    Film small = *this;
    small.size = size.scaled(room, Qt::KeepAspectRatio).expandedTo({1, 1});
    small.dpi = pixelScale() * dpiAtScaleOne * small.size.width() / size.width();
    return small;
}

Film Film::panelOf(QSize pixels) const
{
    return {.size = pixels,
            .isTransparent = isTransparent,
            .isForgiving = isForgiving,
            .dpi = pixelScale() * dpiAtScaleOne,
            .isPanel = true};
}

void Film::fitToScene(const Scene &scene, bool keepsFrames)
{
    if (visitsViewpoints && !keepsFrames)
        frames = std::max(2, qRound(secondsOf(viewpointsOf(scene, view)) * framesPerSecond));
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
