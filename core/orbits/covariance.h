#pragma once

#include "core/orbits/state.h"
#include "core/orbits/time.h"

#include <QString>

#include <cstdint>
#include <span>
#include <vector>

namespace tellurion {

/// An orbit's uncertainty: a normal distribution of its file's own elements, at their own epoch.
/// Elements are heliocentric about sunGm, on the J2000 ecliptic, in au, days and radians.
struct Covariance {
    enum class Kind : std::uint8_t {
        Cometary,    ///< q, e, i, node, argument of perihelion, time of perihelion minus the epoch
        Keplerian,   ///< a, e, i, node, argument of perihelion, mean anomaly
        Equinoctial, ///< a, e sin ϖ, e cos ϖ, tan(i/2) sin node, tan(i/2) cos node, mean longitude
        Cartesian    ///< x, y, z, vx, vy, vz
    };
    static constexpr std::array kindNames{"cometary", "keplerian", "equinoctial", "cartesian"};
    static constexpr std::size_t elementCount = 6;
    static constexpr std::size_t mostParameters = elementCount + NonGravitational::members.size();

    Kind kind = Kind::Cometary;
    Time epoch;
    std::array<double, elementCount> elements{}; ///< of the nominal orbit
    NonGravitational force;                      ///< the same
    /// The parameters after the elements, as indices into NonGravitational::members.
    std::vector<std::size_t> forceParameters;
    std::vector<double> matrix; ///< size() × size(), by rows
    int digits = 16;            ///< the significant digits that the file gave the matrix

    std::size_t size() const { return elementCount + forceParameters.size(); }
    double at(std::size_t row, std::size_t column) const { return matrix[row * size() + column]; }
    /// The elements, and then the values of forceParameters.
    std::vector<double> nominal() const;

    /// F, size() × size() by rows, with F Fᵀ = matrix: nominal() + F z is a clone if z is standard
    /// normal. Throws Error, naming `body`, if the matrix is not finite, symmetric and positive
    /// semi-definite to within the rounding of its digits.
    std::vector<double> factor(const QString &body) const;

    /// The heliocentric state on ICRF axes that the first six of `parameters` give at the epoch.
    /// It is not finite if they describe no orbit.
    State stateOf(std::span<const double> parameters) const;

    bool operator==(const Covariance &) const = default;
};

} // namespace tellurion
