#pragma once

#include "core/orbits/body_index.h"

#include <QList>
#include <QString>

namespace tellurion {

class Snapshot;

struct BodyFact {
    QString name;
    QString value; ///< with its unit
};

/// A body's osculating elements and state at a snapshot's date, about the Sun. Elements are on the
/// J2000 ecliptic, and the state on ICRF axes.
QList<BodyFact> factsOf(const Snapshot &snapshot, BodyIndex body);

} // namespace tellurion
