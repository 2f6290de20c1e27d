#pragma once

#include "ui/workspace/workspace.h"

class QWidget;

/// Correcting where a dataset comes from, and how it is read.
namespace tellurion {

/// Shows what was assumed about a dataset, or that its linked file has gone, each with a button
/// that corrects it.
void offerCorrections(Workspace &workspace, QWidget *parent, const Dataset &dataset);

/// Asks for the unit, cell size, missing value and CRS of a terrain and reads it again; or, for a
/// dataset with no data, asks where its file is.
void askForCorrection(Workspace &workspace, QWidget *parent, int dataset);

/// Reads a dataset's file again, with another value of one option.
void readAgain(Workspace &workspace, QWidget *parent, const Dataset &dataset, const QString &option,
               const QString &value);

} // namespace tellurion
