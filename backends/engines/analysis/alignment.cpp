#include "backends/engines/analysis/alignment.h"

#include "backends/engines/analysis/stable_sample.h"
#include "core/base/task.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <tbb/parallel_for.h>

namespace tellurion {
namespace {

using enum Alignment::Term;
using TermVector = Eigen::Matrix<double, Alignment::TermCount, 1>;
using TermMatrix = Eigen::Matrix<double, Alignment::TermCount, Alignment::TermCount>;
using SampleCells = std::vector<AlignmentSample::Cell>;

/// The stable ground is cut into districts of as many cells each. Leaving out one at a time shows
/// the fit's error, however the errors within a district are correlated.
constexpr int districtsASide = 5;
constexpr int districtCount = districtsASide * districtsASide;

Alignment::Terms termsOf(const AlignmentSample::Cell &cell)
{
    return {cell.rise.x, cell.rise.y, 1, cell.place.x, cell.place.y, cell.aroundHeight};
}

TermVector lessMean(const Alignment::Terms &terms, const Alignment::Terms &mean)
{
    TermVector centred = TermVector(terms.data());
    centred.tail<3>() -= TermVector(mean.data()).tail<3>();
    return centred;
}

std::vector<std::uint32_t> inOrderOfDistricts(const SampleCells &cells)
{
    std::vector<std::uint32_t> order(cells.size());
    std::iota(order.begin(), order.end(), 0);
    const auto start = [&](std::size_t district) {
        return order.begin() + std::ptrdiff_t(district * cells.size() / districtCount);
    };
    for (std::size_t end = districtsASide; end < districtCount; end += districtsASide)
        std::ranges::nth_element(
            start(end - districtsASide), start(end), order.end(), {},
            [&](std::uint32_t i) { return std::pair(cells[i].place.x, cells[i].place.y); });
    for (std::size_t end = 1; end < districtCount; ++end) {
        if (end % districtsASide != 0)
            std::ranges::nth_element(
                start(end - 1), start(end), start(end - end % districtsASide + districtsASide), {},
                [&](std::uint32_t i) { return std::pair(cells[i].place.y, cells[i].place.x); });
    }
    for (std::size_t district = 0; district < districtCount; ++district)
        std::sort(start(district), start(district + 1));
    return order;
}

struct NormalEquations {
    TermMatrix products = TermMatrix::Zero();
    TermVector right = TermVector::Zero();

    /// `chosen` is 1 for each term that is fitted, and else 0.
    TermVector solve(const TermVector &chosen) const
    {
        TermMatrix kept = chosen.asDiagonal() * products * chosen.asDiagonal();
        kept.diagonal() += 1e-10 * kept.diagonal() + (1 + 1e-12 - chosen.array()).matrix();
        return kept.ldlt().solve(chosen.cwiseProduct(right));
    }
};

/// The equations of one step, district by district.
class FitStep {
public:
    /// Cells have Tukey's weights, and none from a residual of `limit` on.
    FitStep(const SampleCells &cells, const std::vector<std::uint32_t> &order, const Alignment &fit,
            double limit)
    {
        tbb::parallel_for(0, districtCount, [&](int district) {
            NormalEquations sums;
            for (std::size_t i = district * cells.size() / districtCount;
                 i < (district + 1) * cells.size() / districtCount; ++i) {
                const AlignmentSample::Cell &cell = cells[order[i]];
                const double residual =
                    (cell.difference - fit.biasAt(cell.place.x, cell.place.y, cell.height)) / limit;
                if (!(std::abs(residual) < 1))
                    continue;
                const TermVector terms = lessMean(termsOf(cell), fit.mean);
                const TermVector weighted =
                    (1 - residual * residual) * (1 - residual * residual) * terms;
                sums.products.noalias() += weighted * terms.transpose();
                sums.right += double(cell.difference) * weighted;
            }
            m_districts[district] = sums;
        });
        for (const NormalEquations &district : m_districts) {
            all.products += district.products;
            all.right += district.right;
        }
    }

    /// By the jackknife. With `others`, that of the difference between two fits.
    TermMatrix covariance(const TermVector &chosen,
                          const TermVector &others = TermVector::Zero()) const
    {
        const TermVector whole = all.solve(chosen) - all.solve(others);
        TermMatrix sum = TermMatrix::Zero();
        for (const NormalEquations &district : m_districts) {
            const NormalEquations rest{all.products - district.products,
                                       all.right - district.right};
            const TermVector change = rest.solve(chosen) - rest.solve(others) - whole;
            sum += change * change.transpose();
        }
        return sum * (districtCount - 1) / districtCount;
    }

    bool slopesFaceEnoughWays() const
    {
        const double weight = all.products(One, One);
        const Eigen::Vector2d mean = all.products.block<2, 1>(East, One) / weight;
        const Eigen::Matrix2d scatter =
            all.products.topLeftCorner<2, 2>() / weight - mean * mean.transpose();
        const double trace = scatter.trace();
        return trace > 1e-6
               && scatter(0, 0) * scatter(1, 1) - scatter(0, 1) * scatter(0, 1)
                      > 1e-3 * trace * trace;
    }

    /// Drops the tilt or the bias, the weaker first, until what is left is plain to see. A bias
    /// must make differences covary with height by more than `falseCovariance`.
    TermVector shownTerms(TermVector chosen, double nmad, double falseCovariance) const
    {
        const TermMatrix spread = all.products / all.products(One, One);
        const double leastSquare = std::pow(std::max(0.05 * nmad, 1e-3), 2);
        while (chosen[Column] + chosen[Height] > 0) {
            const TermVector found = all.solve(chosen);
            const TermMatrix errors = covariance(chosen);
            const Eigen::Vector2d tilt = found.segment<2>(Column);
            const Eigen::Matrix2d tiltErrors =
                errors.block<2, 2>(Column, Column) + 1e-24 * Eigen::Matrix2d::Identity();
            // Chance passes each of these limits about once in 250 fits.
            double ofTilt = tilt.dot(tiltErrors.ldlt().solve(tilt)) / 15;
            double ofBias = found[Height] * found[Height] / (errors(Height, Height) + 1e-24) / 10;
            if (!(tilt.dot(spread.block<2, 2>(Column, Column) * tilt) > leastSquare))
                ofTilt = 0;
            const double covaried = std::abs(found[Height]) * spread(Height, Height);
            if (!(covaried > falseCovariance && covaried * std::abs(found[Height]) > leastSquare))
                ofBias = 0;
            ofTilt = chosen[Column] > 0 ? ofTilt : INFINITY;
            ofBias = chosen[Height] > 0 ? ofBias : INFINITY;
            if (std::min(ofTilt, ofBias) >= 1)
                break;
            if (ofTilt < ofBias)
                chosen[Column] = chosen[Row] = 0;
            else
                chosen[Height] = 0;
        }
        return chosen;
    }

    NormalEquations all;

private:
    std::array<NormalEquations, districtCount> m_districts;
};

/// Of the residuals of about `most` cells, or of those that slope.
RobustSpread spreadOf(const SampleCells &cells, const Alignment &fit, std::size_t most,
                      bool onSlopes)
{
    std::vector<float> residuals;
    for (std::size_t i = 0; i < cells.size(); i += cells.size() / most + 1) {
        const AlignmentSample::Cell &cell = cells[i];
        if (!std::isnan(cell.difference) && (!onSlopes || cell.rise != glm::vec2(0)))
            residuals.push_back(
                float(cell.difference - fit.biasAt(cell.place.x, cell.place.y, cell.height)));
    }
    return onSlopes && residuals.size() < leastStableCells / 2
               ? spreadOf(cells, fit, most, false)
               : RobustSpread::of(std::move(residuals));
}

void keepErrors(const FitStep &step, const TermVector &chosen, const TermVector &every,
                Alignment &fit)
{
    const TermMatrix errors = step.covariance(chosen);
    const TermMatrix untakenErrors = step.covariance(every, chosen);
    TermVector::Map(fit.untaken.data()) = step.all.solve(every) - step.all.solve(chosen);
    for (int i = 0; i < Alignment::TermCount; ++i) {
        TermVector::Map(fit.covariance[i].data()) = errors.col(i);
        TermVector::Map(fit.untakenCovariance[i].data()) = untakenErrors.col(i);
    }
}

/// Takes a fit that has only its sample's figures to where it settles.
class Fitter {
public:
    Fitter(AlignmentSample &sample, bool shifts, Alignment &fit)
        : m_sample(sample), m_shifts(shifts),
          m_fit(fit), m_every{shifts ? 1.0 : 0.0, shifts ? 1.0 : 0.0, 1, 1, 1, 1}
    {
        for (const AlignmentSample::Cell &cell : sample.cells())
            m_rounding += (cell.aroundHeight - cell.height) * (cell.aroundHeight - fit.mean[Height])
                          / 2 / double(sample.cells().size());
    }

    /// Says why if no shift is found.
    QString settle(Task &task)
    {
        constexpr int mostSteps = 40;
        constexpr int stepsOfChoosing = 12;
        TermVector chosen = m_every;
        glm::dvec2 lastMove(0);
        double gain = 1;
        for (int i = 0; i < mostSteps; ++i) {
            task.report("Aligning", double(i) / mostSteps);
            const FitStep step = nextStep();
            if (!(step.all.products(One, One) > double(leastStableCells) / 4))
                break;
            if (m_shifts && !step.slopesFaceEnoughWays())
                return "does not slope enough ways";
            // The base's own errors look like a bias with height, and so does the rounding of
            // summits and valleys by resampling.
            if (i < stepsOfChoosing)
                chosen = step.shownTerms(m_every, m_nmad, m_nmad * m_nmad + std::abs(m_rounding));
            const TermVector found = step.all.solve(chosen);
            const Eigen::Vector3d turn = (found - TermVector(m_fit.factors.data())).tail<3>();
            std::copy(&found[One], found.data() + TermCount, &m_fit.factors[One]);
            m_fit.hasTilt = chosen[Column] > 0;
            m_fit.hasHeightBias = chosen[Height] > 0;
            keepErrors(step, chosen, m_every, m_fit);
            // Voids change their rims at whole cells, about which full steps could swing for ever.
            gain /= i > 2 && glm::dot(glm::dvec2(found[East], found[North]), lastMove) < 0 ? 2 : 1;
            lastMove = gain * glm::dvec2(found[East], found[North]);
            m_sample.shiftTo(m_fit.shiftMetres += lastMove);

            const double turnMetres =
                std::sqrt(turn.dot(step.all.products.bottomRightCorner<3, 3>() * turn)
                          / step.all.products(One, One));
            const double shiftError =
                std::sqrt(m_fit.covariance[East][East] + m_fit.covariance[North][North]);
            if (i > 0
                && glm::length(lastMove)
                       < std::max(0.001 * m_sample.cellMetres(), 0.05 * shiftError)
                && !(gain * turnMetres > 0.005 * m_nmad + 1e-5))
                return !m_shifts || (shiftError < 2 * m_sample.cellMetres() && comesBack(chosen))
                           ? ""
                           : "is too little, or too unlike in the two,";
        }
        return "gives no steady fit, and so fails";
    }

private:
    FitStep nextStep()
    {
        constexpr std::size_t cellsForWeights = 20000;
        const SampleCells &cells = m_sample.cells();
        if (m_order.size() != cells.size())
            m_order = inOrderOfDistricts(cells);
        const RobustSpread spread = spreadOf(cells, m_fit, cellsForWeights, m_shifts);
        m_nmad = spread.nmad;
        Alignment centred = m_fit;
        centred.factors[One] += spread.median;
        // Whole metres can have an NMAD of 0.
        return {cells, m_order, centred,
                std::max({4.685 * spread.nmad, spread.magnitude95 / 4, 1e-3})};
    }

    /// Whether the fit answers a push. It does not where the slopes are only the base's noise.
    bool comesBack(const TermVector &chosen)
    {
        const glm::dvec2 push = m_sample.cellMetres() * glm::dvec2(0.8, 0.6);
        m_sample.shiftTo(m_fit.shiftMetres + push);
        const TermVector found = nextStep().all.solve(chosen);
        m_sample.shiftTo(m_fit.shiftMetres);
        return -glm::dot(glm::dvec2(found[East], found[North]), push) > 0.1 * glm::dot(push, push);
    }

    AlignmentSample &m_sample;
    bool m_shifts;
    Alignment &m_fit;
    TermVector m_every;
    double m_rounding =
        0; ///< the most that bilinear resampling makes differences covary with height
    double m_nmad = 0;
    std::vector<std::uint32_t> m_order;
};

} // namespace

double Alignment::biasAt(double column, double row, double height) const
{
    return factors[One] + factors[Column] * (column - mean[Column])
           + factors[Row] * (row - mean[Row]) + factors[Height] * (height - mean[Height]);
}

double Alignment::varianceOn(const Terms &ground) const
{
    const TermVector terms = lessMean(ground, mean);
    const auto varianceBy = [&](const std::array<Terms, TermCount> &matrix) {
        double sum = 0;
        for (int i = 0; i < TermCount; ++i)
            sum += terms[i] * terms.dot(TermVector(matrix[i].data()));
        return sum;
    };
    // A term that was too faint to take may be there all the same.
    const double missed = terms.dot(TermVector(untaken.data()));
    return varianceBy(covariance) + std::max(missed * missed - varianceBy(untakenCovariance), 0.0);
}

Alignment align(const Analysis &analysis, const ChangeGround &ground, const Terrain &other,
                ResamplingPlanner &planner, bool isWanted)
{
    analysis.task.report("Reading stable ground", 0);
    const std::size_t enoughCells = isWanted ? 400000 : 100000;
    StableSample sample(analysis, ground, other, planner, enoughCells);
    const WaterLevels water = sample.water();
    Alignment fit = fitAlignment(sample, enoughCells, analysis.task);
    fit.water = water;
    return fit;
}

Alignment fitAlignment(AlignmentSample &sample, std::size_t enoughCells, Task &task)
{
    Alignment plain;
    TermVector sum = TermVector::Zero();
    for (const AlignmentSample::Cell &cell : sample.cells())
        sum += std::isnan(cell.difference) ? TermVector::Zero().eval()
                                           : TermVector(termsOf(cell).data());
    plain.cells = std::size_t(sum[One]);
    plain.before = plain.after = spreadOf(sample.cells(), plain, SIZE_MAX, false);
    if (plain.cells < leastStableCells)
        return plain;
    TermVector::Map(plain.mean.data()) = sum / sum[One];
    const RobustSpread onSlopes = spreadOf(sample.cells(), plain, enoughCells / 10, true);

    Alignment fit = plain;
    QString why = Fitter(sample, true, fit).settle(task);
    if (why.isEmpty()
        && spreadOf(sample.cells(), fit, enoughCells / 10, false).nmad
               > 1.05 * plain.before.nmad + 1e-3 * sample.cellMetres())
        why = "fits worse after the best shift, and so fails";
    if (!why.isEmpty()) {
        fit = plain;
        fit.whyUnshifted = why;
        sample.shiftTo({0, 0});
        Fitter(sample, false, fit).settle(task);
    }
    fit.after = spreadOf(sample.cells(), fit, SIZE_MAX, false);
    fit.factors[One] += std::exchange(fit.after.median, 0);
    fit.spreadRatio = spreadOf(sample.cells(), fit, enoughCells / 10, true).nmad / onSlopes.nmad;
    return fit;
}

} // namespace tellurion
