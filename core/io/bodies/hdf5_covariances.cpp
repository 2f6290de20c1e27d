#include "core/io/bodies/hdf5_covariances.h"

#include "core/base/error.h"
#include "core/io/bodies/uncertain_orbits.h"
#include "core/orbits/frames.h"

namespace tellurion {
namespace {

constexpr std::size_t stateSize = Covariance::elementCount;

void readStateCovariances(hid_t dataset, Bodies &bodies, bool isEcliptic,
                          std::array<double, 2> factors)
{
    constexpr std::size_t area = stateSize * stateSize;
    if (hdf5::elementCount(dataset, area * Bodies::mostRows) != area * bodies.size())
        throw Error(hdf5::describe(dataset)
                    + " needs a matrix of position and velocity for each of N bodies: (N, 6, 6).");
    const auto values = hdf5::readArray<double>(dataset, area * bodies.size());
    std::vector<FittedParameter> parameters;
    for (std::size_t i = 0; i < stateSize; ++i)
        parameters.push_back({i, factors[i / 3]});
    for (std::size_t row = 0; row < bodies.size(); ++row) {
        const auto given = std::span(values).subspan(row * area, area);
        if (std::ranges::all_of(given, [](double value) { return std::isnan(value); }))
            continue;
        Covariance covariance;
        covariance.kind = Covariance::Kind::Cartesian;
        covariance.epoch = bodies.epochs[row];
        const auto [position, velocity] = icrfToEcliptic(bodies.state(row));
        covariance.elements = {position.x, position.y, position.z,
                               velocity.x, velocity.y, velocity.z};
        if (const auto force = bodies.nonGravitational.find(row);
            force != bodies.nonGravitational.end())
            covariance.force = force->second;
        setMatrix(covariance, parameters, given);
        const auto turn = [&](std::size_t first, std::size_t step) {
            double *start = &covariance.matrix[first];
            const glm::dvec3 turned =
                icrfToEcliptic(glm::dvec3(start[0], start[step], start[2 * step]));
            for (int axis = 0; axis < 3; ++axis)
                start[axis * step] = turned[axis];
        };
        for (std::size_t i = 0; !isEcliptic && i < 2 * stateSize; ++i)
            turn(3 * i, 1);
        for (std::size_t i = 0; !isEcliptic && i < 2 * stateSize; ++i)
            turn(i / stateSize * area / 2 + i % stateSize, stateSize);
        bodies.covariances[row] = std::make_shared<const Covariance>(std::move(covariance));
    }
}

void readFittedCovariances(hid_t group, Bodies &bodies)
{
    const auto rows = hdf5::readArray<std::uint64_t>(hdf5::open(group, "row"), bodies.size());
    const auto refuse = [&](const char *name) {
        throw Error(hdf5::describe(group) + ": " + name + " does not fit the other datasets.");
    };
    const auto read = [&](const char *name, std::size_t width) {
        auto values = hdf5::readArray<double>(hdf5::open(group, name), width * rows.size());
        if (values.size() != width * rows.size())
            refuse(name);
        return values;
    };
    // AMRAT, the last, is there only if a body has it.
    const bool isWhole =
        hdf5::elementCount(hdf5::open(group, "nominal"), Covariance::mostParameters * rows.size())
        == Covariance::mostParameters * rows.size();
    const std::size_t side = Covariance::mostParameters - (isWhole ? 0 : 1);
    const auto kinds = read("kind", 1);
    const auto epochs = read("epoch_days_j2000", 1);
    const auto digits = read("digits", 1);
    const auto nominal = read("nominal", side);
    const auto matrices = read("matrix", side * side);
    for (std::size_t k = 0; k < rows.size(); ++k) {
        if (rows[k] >= bodies.size())
            refuse("row");
        if (!(kinds[k] >= 0 && kinds[k] < Covariance::kindNames.size()))
            refuse("kind");
        if (!(digits[k] >= 0 && digits[k] < 100))
            refuse("digits");
        Covariance covariance;
        covariance.kind = Covariance::Kind(int(kinds[k]));
        covariance.epoch = Time::fromDays(epochs[k]);
        std::copy_n(&nominal[k * side], stateSize, covariance.elements.begin());
        const auto matrix = std::span(matrices).subspan(k * side * side, side * side);
        std::vector<FittedParameter> parameters(side);
        for (std::size_t i = 0; i < side; ++i) {
            if (i >= stateSize)
                covariance.force.*NonGravitational::members[i - stateSize] = nominal[k * side + i];
            if (i < stateSize || matrix[i * side + i] != 0)
                parameters[i].place = i;
        }
        setMatrix(covariance, parameters, matrix);
        covariance.digits = int(digits[k]);
        bodies.covariances[rows[k]] = std::make_shared<const Covariance>(std::move(covariance));
    }
}

} // namespace

void readCovariances(hid_t group, Bodies &bodies, bool isEcliptic, std::array<double, 2> factors)
{
    if (hdf5::hasChild(group, "uncertainty"))
        readFittedCovariances(hdf5::open(group, "uncertainty"), bodies);
    if (hdf5::hasChild(group, "covariance"))
        readStateCovariances(hdf5::open(group, "covariance"), bodies, isEcliptic, factors);
}

void writeCovariances(hid_t group, const Bodies &bodies)
{
    if (bodies.covariances.empty())
        return;
    const std::size_t side = stateSize + bodies.storedForceCount();
    std::vector<std::uint64_t> rows;
    std::vector<std::uint8_t> kinds;
    std::vector<std::uint8_t> digits;
    std::vector<double> epochs;
    std::vector<double> nominal;
    std::vector<double> matrices(bodies.covariances.size() * side * side);
    for (const auto &[row, covariance] : bodies.covariances) {
        const auto placeOf = [&own = covariance->forceParameters](std::size_t i) {
            return i < stateSize ? i : stateSize + own[i - stateSize];
        };
        for (std::size_t i = 0; i < covariance->size(); ++i) {
            for (std::size_t j = 0; j < covariance->size(); ++j)
                matrices[(rows.size() * side + placeOf(i)) * side + placeOf(j)] =
                    covariance->at(i, j);
        }
        rows.push_back(row);
        kinds.push_back(std::uint8_t(covariance->kind));
        digits.push_back(std::uint8_t(covariance->digits));
        epochs.push_back(covariance->epoch.days());
        nominal.insert(nominal.end(), covariance->elements.begin(), covariance->elements.end());
        for (const auto member : std::span(NonGravitational::members).first(side - stateSize))
            nominal.push_back(covariance->force.*member);
    }
    const hdf5::Handle inner = hdf5::createGroup(group, "uncertainty");
    const hsize_t count = rows.size();
    hdf5::writeArray(inner, "row", rows.data(), {count}, "1");
    hdf5::setAttribute(hdf5::writeArray(inner, "kind", kinds.data(), {count}, "1"), "meanings",
                       "0 cometary, 1 Keplerian, 2 equinoctial, 3 Cartesian");
    hdf5::writeArray(inner, "digits", digits.data(), {count}, "1");
    hdf5::writeArray(inner, "epoch_days_j2000", epochs.data(), {count}, "day");
    hdf5::setAttribute(
        hdf5::writeArray(inner, "nominal", nominal.data(), {count, side}, "au, day, rad"),
        "columns",
        QString("six elements, A1, A2, A3, alpha, r0, m, n, k, DT")
            + (side == Covariance::mostParameters ? ", AMRAT" : ""));
    hdf5::writeArray(inner, "matrix", matrices.data(), {count, side, side}, "au, day, rad");
}

} // namespace tellurion
