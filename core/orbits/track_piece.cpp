// The choice of a table's rows is the essentially non-oscillatory one of Harten, Engquist, Osher
// and Chakravarthy (1987). Difference lines are Krogh's modified divided differences (1974).
#include "core/orbits/track_piece.h"

#include "core/orbits/constants.h"
#include "core/orbits/frames.h"

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace tellurion {

namespace {

using Record = std::span<const double>;
constexpr std::size_t mostDifferences = 32;

/// Newton's form of the polynomial through some nodes. Adding one changes no earlier term.
class NewtonPolynomial {
public:
    /// The value and the slope.
    State at(double x) const
    {
        State sum;
        for (std::size_t k = m_count; k-- > 0;) {
            sum.velocity = sum.velocity * (x - m_nodes[k]) + sum.position;
            sum.position = sum.position * (x - m_nodes[k]) + m_terms[k];
        }
        return sum;
    }

    /// `slope` may be null.
    void add(double x, const double *value, const double *slope)
    {
        double product = 1;
        for (std::size_t k = 0; k < m_count; ++k)
            product *= x - m_nodes[k];
        append(x, (glm::make_vec3(value) - at(x).position) / product);
        if (slope)
            append(x, (glm::make_vec3(slope) - at(x).velocity) / product);
    }

private:
    void append(double x, const glm::dvec3 &term)
    {
        m_nodes.at(m_count) = x;
        m_terms[m_count++] = term;
    }

    std::array<double, 2 * TrackPiece::widestWindow> m_nodes{};
    std::array<glm::dvec3, 2 * TrackPiece::widestWindow> m_terms{};
    std::size_t m_count = 0;
};

std::size_t widthOf(const TrackPiece &piece)
{
    return piece.values.size() / piece.days.size();
}

Record recordOf(const TrackPiece &piece, std::size_t index)
{
    return Record(piece.values).subspan(index * widthOf(piece), widthOf(piece));
}

/// The row that starts the interval of `day`, of two rows or more.
std::size_t intervalOf(const TrackPiece &piece, double day)
{
    return std::upper_bound(piece.days.begin() + 1, piece.days.end() - 1, day) - piece.days.begin()
           - 1;
}

/// What a cubic may miss, from how far its ends turn, and how far they disagree with the chord.
double errorOfTwoRows(const TrackPiece &piece)
{
    const glm::dvec3 chord =
        glm::make_vec3(recordOf(piece, 1).data()) - glm::make_vec3(recordOf(piece, 0).data());
    if (widthOf(piece) == 3)
        return glm::length(chord);
    const double days = piece.days[1] - piece.days[0];
    const glm::dvec3 early = days * glm::make_vec3(&recordOf(piece, 0)[3]);
    const glm::dvec3 late = days * glm::make_vec3(&recordOf(piece, 1)[3]);
    const double mismatch = glm::distance(chord, (early + late) / 2.0);
    return mismatch * std::max(glm::distance(early, late), mismatch)
           / (32 * glm::length(chord) + 1e-30);
}

struct TableFit {
    State state;
    double errorAu = 0;
};

/// From the two rows around `day`, takes in the neighbour that changes the middle of the interval
/// less, for as long as those changes shrink. So a burn spoils no interval but its own.
TableFit fitTable(const TrackPiece &piece, double day)
{
    const bool hasVelocities = widthOf(piece) == 6;
    const std::size_t mostRows = hasVelocities ? 5 : 8;
    const auto with = [&](NewtonPolynomial polynomial, std::size_t row) {
        const Record record = recordOf(piece, row);
        polynomial.add(piece.days[row] - day, record.data(), hasVelocities ? &record[3] : nullptr);
        return polynomial;
    };
    std::size_t low = intervalOf(piece, day);
    std::size_t high = low + 1;
    const double middle = (piece.days[low] + piece.days[high]) / 2 - day;
    const double offCentre = 2 * middle / (piece.days[high] - piece.days[low]);
    NewtonPolynomial fit = middle > 0 ? with(with({}, low), high) : with(with({}, high), low);
    double error = piece.days.size() == 2 ? errorOfTwoRows(piece) : HUGE_VAL;
    const auto changeBy = [&](std::size_t row) {
        return row < piece.days.size()
                   ? glm::distance(with(fit, row).at(middle).position, fit.at(middle).position)
                   : HUGE_VAL;
    };
    while (high - low + 1 < mostRows) {
        const double before = changeBy(low - 1);
        const double after = changeBy(high + 1);
        if (!(std::min(before, after) < error))
            break;
        error = std::min(before, after);
        fit = with(fit, before < after ? --low : ++high);
    }
    return {fit.at(0), error * std::max(1 - offCentre * offCentre, 0.0)};
}

/// An even window has `day` between its middle rows, and an odd one is centred on the nearest row.
State fitWindow(const TrackPiece &piece, double day)
{
    const std::size_t count = std::min(piece.window, piece.days.size());
    const std::size_t before = intervalOf(piece, day);
    const std::size_t nearest =
        before + (day - piece.days[before] > piece.days[before + 1] - day ? 1 : 0);
    const std::size_t centre = count % 2 == 1 ? nearest : before + 1;
    const std::size_t first =
        std::min(centre - std::min(centre, count / 2), piece.days.size() - count);
    const bool isHermite = piece.form == TrackPiece::Form::Hermite;
    NewtonPolynomial positions;
    NewtonPolynomial velocities;
    // The nearest rows come first, so that the later terms are small.
    for (std::size_t low = nearest, end = nearest; end - low < count;) {
        const bool takesEarlier =
            low > first && end > low
            && (end == first + count || day - piece.days[low - 1] < piece.days[end] - day);
        const std::size_t row = takesEarlier ? --low : end++;
        const Record record = recordOf(piece, row);
        positions.add(piece.days[row] - day, record.data(), isHermite ? &record[3] : nullptr);
        if (!isHermite)
            velocities.add(piece.days[row] - day, &record[3], nullptr);
    }
    return isHermite ? positions.at(0) : State{positions.at(0).position, velocities.at(0).position};
}

/// A record is its middle, its half length, and a series for each of 3 or 6 components.
State sumChebyshev(Record record, std::size_t components, double seconds)
{
    const double x = (seconds - record[0]) / record[1];
    const std::size_t terms = (record.size() - 2) / components;
    // The value and the slope of T(k), and of T(k - 1), which for k = 0 equals T(1).
    glm::dvec2 now(1, 0);
    glm::dvec2 before(x, 1);
    State state;
    for (std::size_t k = 0; k < terms; ++k) {
        for (int axis = 0; axis < 3; ++axis) {
            const double term = record[2 + axis * terms + k];
            state.position[axis] += term * now.x;
            state.velocity[axis] += components == 6 ? record[2 + (3 + axis) * terms + k] * now.x
                                                    : term * now.y / record[1];
        }
        const glm::dvec2 next = 2 * x * now - before + glm::dvec2(0, 2 * now.x);
        before = now;
        now = next;
    }
    return state;
}

/// A record is a date; n steps back from it; position and velocity, axis by axis; n differences of
/// the acceleration for each axis; the highest order plus one; and the order of each axis.
State integrateDifferences(Record record, double seconds)
{
    const std::size_t n = (record.size() - 11) / 4;
    const double elapsed = seconds - record[0];
    const Record steps = record.subspan(1, n);
    const Record start = record.subspan(1 + n, 6);
    const Record differences = record.subspan(7 + n, 3 * n);
    const Record orders = record.last(3);

    // What a difference multiplies, in powers of the fraction of `elapsed`.
    std::array<double, mostDifferences + 1> basis{1};
    glm::dvec3 once(0);
    glm::dvec3 twice(0);
    for (std::size_t j = 0; double(j) < std::ranges::max(orders); ++j) {
        for (std::size_t k = j + 1; j > 0 && k-- > 0;)
            basis[k] =
                ((j > 1 ? steps[j - 2] * basis[k] : 0) + (k > 0 ? elapsed * basis[k - 1] : 0))
                / steps[j - 1];
        glm::dvec2 integrals(0);
        for (std::size_t k = 0; k <= j; ++k)
            integrals += basis[k] / double(k + 1) * glm::dvec2(1, 1 / double(k + 2));
        for (int axis = 0; axis < 3; ++axis) {
            const double difference = double(j) < orders[axis] ? differences[axis * n + j] : 0;
            once[axis] += difference * integrals.x;
            twice[axis] += difference * integrals.y;
        }
    }
    const glm::dvec3 velocity(start[1], start[3], start[5]);
    return {glm::dvec3(start[0], start[2], start[4]) + elapsed * (velocity + elapsed * twice),
            velocity + elapsed * once};
}

bool isWidthOf(TrackPiece::Form form, std::size_t width)
{
    switch (form) {
    case TrackPiece::Form::Table:
        return width == 3 || width == 6;
    case TrackPiece::Form::Lagrange:
    case TrackPiece::Form::Hermite:
        return width == 6;
    case TrackPiece::Form::Chebyshev:
        return width > 2 && width % 3 == 2;
    case TrackPiece::Form::ChebyshevVelocity:
        return width > 2 && width % 6 == 2;
    case TrackPiece::Form::Differences:
        return width > 11 && width % 4 == 3 && width <= 11 + 4 * mostDifferences;
    }
    return false;
}

bool isSoundRecord(const TrackPiece &piece, Record record)
{
    if (!std::ranges::all_of(record, [](double value) { return std::abs(value) < 1e100; }))
        return false;
    if (piece.form != TrackPiece::Form::Differences)
        return piece.hasRows() || record[1] > 0;
    const auto order = std::size_t(std::clamp(std::ranges::max(record.last(3)), 1.0, 1e3) + 0.999);
    return 11 + 4 * order <= record.size()
           && std::ranges::count(record.subspan(1, order - 1), 0.0) == 0;
}

} // namespace

QString TrackPiece::problem() const
{
    if (days.empty() || values.size() % days.size() != 0 || !isWidthOf(form, widthOf(*this)))
        return "its records do not have the length of their kind";
    if (!(span.first <= span.last && span.last.daysSince(span.first) < 1e9))
        return "its first and last dates are not in order";
    if (hasRows() && form != Form::Table && (window < 1 || window > widestWindow))
        return QString("it interpolates through %1 rows, and the limit is %2")
            .arg(window)
            .arg(widestWindow);
    for (std::size_t i = 0; i < days.size(); ++i) {
        if (!(std::abs(days[i]) < 1e9) || (i > 0 && days[i] <= days[i - 1]))
            return QString("the date of record %1 is not after the one before").arg(i + 1);
        if (!isSoundRecord(*this, recordOf(*this, i)))
            return QString("record %1 is damaged").arg(i + 1);
    }
    return {};
}

State TrackPiece::stateAt(Time time) const
{
    State state;
    if (hasRows() && days.size() == 1) {
        state.velocity = values.size() == 6 ? glm::make_vec3(&values[3]) : glm::dvec3(0);
        state.position = glm::make_vec3(values.data()) + (time.days() - days[0]) * state.velocity;
    } else if (hasRows()) {
        state = form == Form::Table ? fitTable(*this, time.days()).state
                                    : fitWindow(*this, time.days());
    } else {
        const Record record = recordOf(
            *this, std::lower_bound(days.begin(), days.end() - 1, time.days()) - days.begin());
        const double seconds = time.days() * Time::secondsPerDay;
        state = form == Form::Differences
                    ? integrateDifferences(record, seconds)
                    : sumChebyshev(record, form == Form::Chebyshev ? 3 : 6, seconds);
        state.position /= kilometresPerAu;
        state.velocity *= Time::secondsPerDay / kilometresPerAu;
    }
    return isEcliptic ? eclipticToIcrf(state) : state;
}

bool TrackPiece::isInDoubtAt(Time time) const
{
    if (isTrusted || !hasRows() || days.size() < 2)
        return false;
    const TimeSpan rows = rowsAround(time);
    if (std::min(time.daysSince(rows.first), rows.last.daysSince(time))
        < 1e-3 / Time::secondsPerDay)
        return false;
    const TableFit fit = fitTable(*this, time.days());
    const double apart =
        form == Form::Table
            ? 0
            : glm::distance(fit.state.position, fitWindow(*this, time.days()).position);
    return !(std::max(fit.errorAu, apart)
             <= 1 / kilometresPerAu + 1e-8 * glm::length(fit.state.position));
}

TimeSpan TrackPiece::rowsAround(Time time) const
{
    const std::size_t row = intervalOf(*this, time.days());
    return {Time::fromDays(days[row]), Time::fromDays(days[row + 1])};
}

} // namespace tellurion
