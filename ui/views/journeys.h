#pragma once

#include "core/sky/sky.h"
#include "ui/workspace/workspace.h"

/// Flights of the camera that menus, buttons and double clicks start.
namespace tellurion {

/// Back to the view's first camera.
void flyHome(Workspace &workspace, int view);
/// Saves the active view's camera and the date.
void addViewpoint(Workspace &workspace);
void flyToViewpoint(Workspace &workspace, const Viewpoint &viewpoint);
/// Until one terrain fills the view.
void flyToTerrain(Workspace &workspace, int view, int dataset);
/// Until a place on the ground is `distanceMetres` ahead.
void flyToGround(Workspace &workspace, int view, MapPoint point, double distanceMetres);
/// Stands at the scene's site in the orbit view, and turns to the selected body.
void standAtSite(Workspace &workspace);
/// The same, after making a place on a terrain that site.
void standOnGround(Workspace &workspace, MapPoint point);
/// Turns a camera that stands on the ground to a direction, or to the horizon above it.
void faceFromGround(Workspace &workspace, const Horizontal &direction);

} // namespace tellurion
