#pragma once

#include "core/settings/settings.h"

/// The typed names of the settings. The *_settings.cpp tables say what each one is.
namespace tellurion {

// Each lists the choices of its setting, in order.
enum class BodyPlace { Position, SemiMajorAxis };
enum class ColorBy { Height, Slope, Aspect, Level, None };
enum class TerrainDrawing { Auto, Kernels, OpenGl };
enum class SunMode { Fixed, Date };
enum class CameraMode { Orbit, Ground, Map };
enum class Stereo { Off, Anaglyph, SideBySide };

/// What fits the view, a place on a terrain, or a body's name.
using CameraTarget = std::variant<std::monostate, MapPoint, QString>;

namespace setting {

inline constexpr Setting<Word> orbitsIntegrator{"orbits.integrator"};
inline constexpr Setting<double> orbitsStepDays{"orbits.step_days"};
inline constexpr Setting<bool> orbitsRelativity{"orbits.relativity"};
inline constexpr Setting<bool> orbitsMassiveAsteroids{"orbits.massive_asteroids"};
inline constexpr Setting<bool> orbitsKeepDuplicates{"orbits.keep_duplicates"};

inline constexpr Setting<Word> bodiesColor{"bodies.color"};
inline constexpr Setting<std::optional<Interval>> bodiesColorRange{"bodies.color_range"};
inline constexpr Setting<double> bodiesBrightness{"bodies.brightness"};
inline constexpr Setting<BodyPlace> bodiesPlace{"bodies.place"};
inline constexpr Setting<Subset> bodiesClasses{"bodies.classes"};
inline constexpr Setting<std::optional<Interval>> bodiesARange{"bodies.a_range"};
inline constexpr Setting<std::optional<Interval>> bodiesERange{"bodies.e_range"};
inline constexpr Setting<std::optional<Interval>> bodiesIRange{"bodies.i_range"};
inline constexpr Setting<std::optional<Interval>> bodiesMagnitudeRange{"bodies.magnitude_range"};
inline constexpr Setting<std::optional<QString>> bodiesSelected{"bodies.selected"};
inline constexpr Setting<std::optional<QString>> bodiesPinned{"bodies.pinned"};
inline constexpr Setting<std::optional<double>> bodiesTrailDays{"bodies.trail_days"};
inline constexpr Setting<bool> bodiesOrbitLines{"bodies.orbit_lines"};
inline constexpr Setting<bool> bodiesGroundTracks{"bodies.ground_tracks"};
inline constexpr Setting<bool> bodiesLabels{"bodies.labels"};
inline constexpr Setting<bool> bodiesAtmosphere{"bodies.atmosphere"};

inline constexpr Setting<double> terrainMaxPixelError{"terrain.max_pixel_error"};
inline constexpr Setting<double> terrainExaggeration{"terrain.exaggeration"};
inline constexpr Setting<ColorBy> terrainColorBy{"terrain.color_by"};
inline constexpr Setting<Word> terrainColorMap{"terrain.color_map"};
inline constexpr Setting<std::optional<Interval>> terrainColorRange{"terrain.color_range"};
inline constexpr Setting<std::optional<double>> terrainSeaLevel{"terrain.sea_level"};
inline constexpr Setting<std::optional<double>> terrainContours{"terrain.contours"};
inline constexpr Setting<std::optional<double>> terrainShading{"terrain.shading"};
inline constexpr Setting<bool> terrainShadows{"terrain.shadows"};
inline constexpr Setting<double> terrainTileMemory{"terrain.tile_memory"};
inline constexpr Setting<TerrainDrawing> terrainDrawing{"terrain.drawing"};

inline constexpr Setting<Word> layerColorMap{"layer.color_map"};
inline constexpr Setting<std::optional<Interval>> layerColorRange{"layer.color_range"};
inline constexpr Setting<std::optional<QString>> layerTitle{"layer.title"};

inline constexpr Setting<SunMode> sunMode{"sun.mode"};
inline constexpr Setting<double> sunAzimuth{"sun.azimuth"};
inline constexpr Setting<double> sunElevation{"sun.elevation"};

inline constexpr Setting<CameraTarget> cameraTarget{"camera.target"};
inline constexpr Setting<CameraMode> cameraMode{"camera.mode"};
inline constexpr Setting<double> cameraAzimuth{"camera.azimuth"};
inline constexpr Setting<std::optional<double>> cameraElevation{"camera.elevation"};
inline constexpr Setting<CameraTarget> cameraPlace{"camera.place"};
inline constexpr Setting<std::optional<double>> cameraDistance{"camera.distance"};
inline constexpr Setting<double> cameraZoom{"camera.zoom"};
inline constexpr Setting<double> cameraFieldOfView{"camera.field_of_view"};
inline constexpr Setting<glm::dvec3> cameraOffset{"camera.offset"};
inline constexpr Setting<double> cameraEyeHeight{"camera.eye_height"};
inline constexpr Setting<std::optional<QString>> cameraFrame{"camera.frame"};
inline constexpr Setting<std::optional<Points>> cameraExtent{"camera.extent"};

inline constexpr Setting<std::optional<Rgb>> viewBackground{"view.background"};
inline constexpr Setting<std::optional<QString>> viewTitle{"view.title"};
inline constexpr Setting<bool> viewOverlays{"view.overlays"};
inline constexpr Setting<bool> viewAntialiasing{"view.antialiasing"};
inline constexpr Setting<Stereo> viewStereo{"view.stereo"};

inline constexpr Setting<double> riskCloud{"risk.cloud"};
inline constexpr Setting<bool> riskCorridor{"risk.corridor"};

inline constexpr Setting<std::optional<QString>> skySite{"sky.site"};
inline constexpr Setting<double> skyLimit{"sky.limit"};
inline constexpr Setting<bool> skyStars{"sky.stars"};
inline constexpr Setting<bool> skyGrid{"sky.grid"};
inline constexpr Setting<Word> skyStep{"sky.step"};

} // namespace setting
} // namespace tellurion
