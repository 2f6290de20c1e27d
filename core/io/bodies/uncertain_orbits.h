#pragma once

#include "core/orbits/bodies.h"

#include <QJsonObject>

/// Orbits that come with a covariance, as their files give them.
namespace tellurion {

class RowLog;

/// One of the numbers that an orbit was fitted for.
struct FittedParameter {
    /// Below 6 an element, in Covariance::Kind's order; from 6 on a member of NonGravitational.
    /// Empty for a force that is not modelled, which the covariance then leaves out.
    std::optional<std::size_t> place;
    double unit = 1; ///< in au, days and radians
};

/// The six elements in their order, with angles in degrees.
std::vector<FittedParameter> elementsInDegrees(Covariance::Kind kind);

/// A force parameter by JPL's name for it.
FittedParameter forceParameter(const QString &name, double unit = 1);

/// Sets the force parameters, matrix and digits from a file's matrix, which is by rows in the order
/// and units of `parameters`.
void setMatrix(Covariance &covariance, std::span<const FittedParameter> parameters,
               std::span<const double> given);

/// Puts a body on the nominal orbit, and gives it the covariance if that has a matrix. Returns the
/// problem, or empty text.
QString placeOnOrbit(Body &body, const Covariance &orbit);

/// Gives the last body of `log` the covariance in the member `orbit` of a reply of SBDB, if any.
void addSbdbCovariance(const QJsonObject &orbit, RowLog &log);

/// Adds the body of one of the Minor Planet Center's mpc_orb objects. Returns the problem, or empty
/// text.
QString addMpcOrb(const QJsonObject &orbit, RowLog &log);

} // namespace tellurion
