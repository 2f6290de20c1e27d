#pragma once

#include "core/geodata/vectors.h"
#include "core/sky/rotation.h"
#include "operations/risk.h"
#include "ui/widgets/plot.h"

/// An encounter as a row, a plot and a layer.
namespace tellurion {

QStringList encounterTitles();
QStringList encounterCells(const Encounter &encounter);

/// The first clones on the b-plane, and the planet's disc. `isNear` shows only what is near that.
PlotData bPlanePlot(const Encounter &encounter, bool isNear);

/// A point for each impact that was kept.
Vectors corridorVectors(const Encounter &encounter, RotatingBody body);

} // namespace tellurion
