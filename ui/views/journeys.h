#pragma once

#include "ui/workspace.h"

/// Flights of the camera that menus, buttons and double clicks start.
namespace tellurion {

/// Back to the view's first camera.
void flyHome(Workspace &workspace, int view);
void flyToViewpoint(Workspace &workspace, const Viewpoint &viewpoint);
/// Until one terrain fills the view.
void flyToTerrain(Workspace &workspace, int view, int dataset);
/// Until a place on the ground is `distanceMetres` ahead.
void flyToGround(Workspace &workspace, int view, MapPoint point, double distanceMetres);
/// Stands on the ground in the orbit view, under the sky of the scene's date.
void standOnGround(Workspace &workspace, MapPoint point);

} // namespace tellurion
