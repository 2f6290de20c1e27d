#include "core/orbits/covariance.h"

#include "core/base/error.h"
#include "core/orbits/constants.h"
#include "core/orbits/elements.h"
#include "core/orbits/frames.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

/// Jacobi's rotations (Golub and Van Loan, Matrix Computations, §8.5). Leaves the eigenvalues on
/// the diagonal of `matrix`, and returns the eigenvectors as columns.
std::vector<double> diagonalize(std::vector<double> &matrix, std::size_t n)
{
    constexpr int sweeps = 20; // convergence is quadratic, and takes under ten
    std::vector<double> vectors(n * n);
    for (std::size_t i = 0; i < n; ++i)
        vectors[i * n + i] = 1;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (std::size_t p = 0; p < n; ++p) {
            for (std::size_t q = p + 1; q < n; ++q) {
                if (std::abs(matrix[p * n + q]) < 1e-30)
                    continue;
                const double tau =
                    (matrix[q * n + q] - matrix[p * n + p]) / (2 * matrix[p * n + q]);
                const double tangent =
                    std::copysign(1.0, tau) / (std::abs(tau) + std::hypot(1, tau));
                const double cosine = 1 / std::hypot(1, tangent);
                const auto rotate = [&](double &a, double &b) {
                    std::tie(a, b) =
                        std::pair(cosine * (a - tangent * b), cosine * (tangent * a + b));
                };
                for (std::size_t k = 0; k < n; ++k) {
                    rotate(matrix[k * n + p], matrix[k * n + q]);
                    rotate(vectors[k * n + p], vectors[k * n + q]);
                }
                for (std::size_t k = 0; k < n; ++k)
                    rotate(matrix[p * n + k], matrix[q * n + k]);
            }
        }
    }
    return vectors;
}

} // namespace

std::vector<double> Covariance::nominal() const
{
    std::vector<double> values(elements.begin(), elements.end());
    for (const std::size_t parameter : forceParameters)
        values.push_back(force.*NonGravitational::members[parameter]);
    return values;
}

std::vector<double> Covariance::factor(const QString &body) const
{
    const auto refuse = [&](const QString &fault) {
        throw Error(
            QString("the covariance of %1 %2. Download the orbit again, with all its digits.")
                .arg(body, fault));
    };
    const std::size_t n = size();
    if (matrix.size() != n * n
        || !std::ranges::all_of(matrix, [](double x) { return std::isfinite(x); }))
        refuse("lacks some of its numbers");
    std::vector<double> sigmas;
    for (std::size_t i = 0; i < n; ++i) {
        if (at(i, i) < 0)
            refuse(QString("is not positive semi-definite: variance %1 is negative").arg(i + 1));
        sigmas.push_back(std::sqrt(at(i, i)));
    }

    // Variances span forty orders of magnitude, so the work is done on the correlations. Rounding
    // moves each of those by up to one unit of the last digit, and an eigenvalue by n times that.
    // Orbit fits invert a matrix, which leaves no more than about 12 digits sound.
    const double rounding = std::pow(10.0, 1 - std::clamp(digits, 4, 12));
    std::vector<double> correlations(n * n);
    for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = 0; j < n; ++j) {
            const double scale = sigmas[i] * sigmas[j];
            if (std::abs(at(i, j) - at(j, i)) > std::max(rounding, 1e-6) * scale)
                refuse(QString("is not symmetric in row %1, column %2").arg(i + 1).arg(j + 1));
            if (scale == 0 && at(i, j) != 0)
                refuse("is not positive semi-definite: a parameter with no variance is correlated");
            correlations[i * n + j] = scale > 0 ? (at(i, j) + at(j, i)) / (2 * scale) : 0;
        }
    }
    std::vector<double> root = diagonalize(correlations, n);
    for (std::size_t j = 0; j < n; ++j) {
        const double eigenvalue = correlations[j * n + j];
        if (!(eigenvalue >= -double(n) * rounding))
            refuse(
                QString("is not positive semi-definite: its correlations have the eigenvalue %1, "
                        "which rounding to %2 digits does not explain")
                    .arg(eigenvalue, 0, 'g', 2)
                    .arg(digits));
        for (std::size_t i = 0; i < n; ++i)
            root[i * n + j] *= sigmas[i] * std::sqrt(std::max(eigenvalue, 0.0));
    }
    return root;
}

State Covariance::stateOf(std::span<const double> parameters) const
{
    const std::span<const double> p = parameters;
    if (kind == Kind::Cartesian)
        return eclipticToIcrf(State{{p[0], p[1], p[2]}, {p[3], p[4], p[5]}});
    Elements orbit{p[0], p[1], p[2], p[3], p[4], -p[5]};
    double meanAnomaly = p[5];
    if (kind == Kind::Equinoctial) {
        const double perihelionLongitude = std::atan2(p[1], p[2]);
        orbit.eccentricity = std::hypot(p[1], p[2]);
        orbit.inclination = 2 * std::atan(std::hypot(p[3], p[4]));
        orbit.node = std::atan2(p[3], p[4]);
        orbit.argumentOfPerihelion = perihelionLongitude - orbit.node;
        meanAnomaly -= perihelionLongitude;
    }
    if (kind != Kind::Cometary) {
        orbit.perihelionAu = p[0] * (1 - orbit.eccentricity);
        orbit.setMeanAnomaly(meanAnomaly, sunGm);
    }
    return eclipticToIcrf(stateFromElements(orbit, sunGm));
}

} // namespace tellurion
