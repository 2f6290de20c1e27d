#pragma once

#include "core/scene/scene.h"
#include <QSizeF>

#include <QSize>

#include <span>

namespace tellurion {

/// What to export of a scene: one picture, or frames over which the date and the camera move.
struct Film {
    static constexpr int longestSide = 32000;
    static constexpr double usualDpi = 300;
    static constexpr double millimetresPerInch = 25.4;

    int view = Scene::firstTerrainView;
    QSize size{1920, 1080};
    bool isTransparent = false;

    int frames = 1;
    int framesPerSecond = 30;
    std::optional<Time> lastDate = {};   ///< of the last frame; the first has the scene's
    double turnDegrees = 0;              ///< about the camera's target
    std::optional<double> lastZoom = {}; ///< reached at an even rate
    bool visitsViewpoints = false;       ///< those of this view, in order, with their dates

    bool isForgiving = false;       ///< as in RenderRequest
    std::optional<double> dpi = {}; ///< of a picture that is meant for paper

    /// For a figure of several pictures: names of views or of layers, or dates. The words views,
    /// layers and steps stand for all that are open, shown or in a time axis.
    QStringList panels = {};
    int panelsAcross = 0; ///< 0 for what suits the page
    bool isPanel = false;

    /// Sets the size and the dpi. Throws UsageError if that takes too few or too many pixels.
    void setPaper(QSizeF millimetres, double dotsPerInch);

    static constexpr int usualFrames = 120;
    bool moves() const { return lastDate || turnDegrees != 0 || lastZoom || visitsViewpoints; }
    /// Makes a film in which nothing else moves run through the scene's time axes. One that visits
    /// viewpoints lasts as long as they say.
    void fitToScene(const Scene &scene, bool keepsFrames);
    /// The same picture in fewer pixels, to fit `room`.
    Film previewIn(QSize room) const;

    /// A part of it, with text of the same size.
    Film panelOf(QSize pixels) const;
    /// Throws Error if a frame's date is outside 1550 to 2650.
    void checkDates(const Scene &scene) const;
    /// Text and lines grow with the picture, so that a poster looks like a screen. On paper, text
    /// is 8 points high.
    double pixelScale() const;
};

/// A view's viewpoints in order, and the length of a film through them.
std::vector<Viewpoint> viewpointsOf(const Scene &scene, int view);
double secondsOf(std::span<const Viewpoint> stops);

/// The scene as frame `index` shows it. It depends on no other frame. Throws Error if the film
/// visits viewpoints and the view has fewer than two.
Scene sceneAtFrame(const Scene &scene, const Film &film, int index);

} // namespace tellurion
