#include "core/io/bodies/hdf5_bodies.h"

#include "core/base/error.h"
#include "core/base/many_rows.h"
#include "core/io/bodies/conventions.h"
#include "core/io/bodies/hdf5_covariances.h"
#include "core/io/bodies/hdf5_motions.h"
#include "core/io/bodies/row_log.h"
#include "core/io/hdf5/hdf5.h"
#include "core/io/hdf5/hdf5_chunks.h"
#include "core/orbits/frames.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace tellurion {
namespace {

constexpr std::size_t designationLength = sizeof Identity::designation;

/// The datasets of one group, each checked to have a row for every body.
class BodyColumns {
public:
    explicit BodyColumns(hid_t group) : m_group(group)
    {
        const hdf5::Handle position = hdf5::open(group, "position");
        const std::vector<hsize_t> shape = hdf5::shapeOf(position);
        m_count = shape.size() == 2 ? shape[0] : 1;
        hdf5::elementCount(position, 3 * Bodies::mostRows);
        // Deflate shrinks by 1032 at most. More is a dataset that was declared but never filled.
        const double declaredBytes = 12 * double(m_count);
        if (declaredBytes > 1e6 && declaredBytes > 1100 * double(H5Dget_storage_size(position))
            && H5Pget_layout(hdf5::Handle(H5Dget_create_plist(position))) != H5D_VIRTUAL)
            throw Error(hdf5::describe(position)
                        + QString(" declares %1 bodies, but holds far fewer.").arg(m_count));
    }

    std::size_t count() const { return m_count; }

    /// Empty if there is no such dataset.
    template<typename Value = double>
    std::vector<Value> numbers(const char *name) const
    {
        constexpr bool isVector = std::is_same_v<Value, glm::dvec3>;
        if (!hdf5::hasChild(m_group, name))
            return {};
        const hdf5::Handle dataset = open(name, isVector ? 3 : 1);
        std::vector<Value> values = largeVector<Value>(m_count);
        if (m_count > 0)
            hdf5::readWhole(dataset,
                            hdf5::nativeType<std::conditional_t<isVector, double, Value>>(),
                            values.data());
        return values;
    }

    template<typename Value>
    std::vector<Value> inAuAndDays(const char *name, StateQuantity quantity) const
    {
        std::vector<Value> values = numbers<Value>(name);
        const double factor = values.empty() ? 1 : factorOf(name, quantity);
        if (factor != 1)
            forEachOfMany(values.size(), [&](std::size_t row) { values[row] *= factor; });
        return values;
    }

    double factorOf(const char *name, StateQuantity quantity) const
    {
        const hdf5::Handle dataset = hdf5::open(m_group, name);
        // On the group, "km, km/s" serves the position and then the velocity.
        const QString shared = hdf5::textAttribute(m_group, "units").value_or(QString());
        const QString fallback = quantity == StateQuantity::Velocity   ? shared.section(',', -1)
                                 : quantity == StateQuantity::Position ? shared.section(',', 0, 0)
                                                                       : QString();
        const QString unit = hdf5::textAttribute(dataset, "units").value_or(fallback);
        const auto factor = factorToAuAndDays(unit, quantity);
        if (!factor)
            throw Error(
                hdf5::describe(dataset) + ": the unit \"" + unit
                + "\" does not fit. Set its attribute units, from au, km or m and day or s.");
        return *factor;
    }

    TextColumn texts(const char *name) const
    {
        if (!hdf5::hasChild(m_group, name))
            return {};
        const hdf5::Handle dataset = open(name, 1);
        if (H5Tget_class(hdf5::Handle(H5Dget_type(dataset))) != H5T_INTEGER)
            return hdf5::readTextColumn(dataset, m_count);
        TextColumn texts;
        for (const std::int64_t number : hdf5::readArray<std::int64_t>(dataset, m_count))
            texts.push_back(std::to_string(number));
        return texts;
    }

private:
    hdf5::Handle open(const char *name, std::size_t width) const
    {
        hdf5::Handle dataset = hdf5::open(m_group, name);
        const std::vector<hsize_t> shape = hdf5::shapeOf(dataset);
        const bool fits = hdf5::elementCount(dataset, 3 * Bodies::mostRows) == m_count * width
                          && (width == 1 || (!shape.empty() && shape.back() == width));
        if (fits)
            return dataset;
        QStringList sides;
        for (const hsize_t side : shape)
            sides << QString::number(side);
        throw Error(hdf5::describe(dataset)
                    + QString(" has the shape (%1), but needs %2 for each of N bodies: (N%3).")
                          .arg(sides.join(", "), width == 1 ? "one value" : "a row",
                               width == 1 ? "" : ", 3"));
    }

    hid_t m_group;
    std::size_t m_count = 0;
};

/// A Julian date is rounded to 40 µs, so the exact days are kept beside it. They lose to a Julian
/// date that a user has changed.
Time exactEpoch(double julianDate, std::optional<double> days)
{
    const Time rounded = Time::fromJulianDate(julianDate);
    return days && std::abs(*days - rounded.days()) < 1e-8 ? Time::fromDays(*days) : rounded;
}

std::vector<Time> readEpochs(hid_t group, const BodyColumns &columns)
{
    const std::vector<double> dates = columns.numbers("epoch_jd_tdb");
    const std::vector<double> days = columns.numbers("epoch_days_j2000");
    std::vector<Time> epochs;
    for (std::size_t i = 0; i < dates.size(); ++i)
        epochs.push_back(exactEpoch(dates[i], days.empty() ? std::optional<double>() : days[i]));
    if (!epochs.empty())
        return epochs;
    const auto date = hdf5::numberAttribute(group, "epoch_jd_tdb");
    if (!date)
        throw Error(hdf5::describe(group)
                    + " has no numeric attribute epoch_jd_tdb, the Julian date of the states.");
    return largeVector(columns.count(),
                       exactEpoch(*date, hdf5::numberAttribute(group, "epoch_days_j2000")));
}

std::vector<std::uint16_t> readCenters(hid_t group, const BodyColumns &columns, RowLog &log)
{
    const QString shared = hdf5::textAttribute(group, "center").value_or("barycenter");
    const std::vector<double> indices = columns.numbers("center_index");
    if (indices.empty())
        return std::vector<std::uint16_t>(columns.count(), log.center(shared));
    std::vector<std::uint16_t> known;
    for (const QString &name : hdf5::readTexts(hdf5::open(group, "centers"), 65535))
        known.push_back(log.center(name));
    std::vector<std::uint16_t> centers;
    for (const double index : indices) {
        if (!(index >= 0 && index < double(known.size())))
            throw Error(hdf5::describe(group) + ": center_index points outside centers.");
        centers.push_back(known[std::size_t(index)]);
    }
    return centers;
}

std::map<std::size_t, NonGravitational> readForces(hid_t group)
{
    std::map<std::size_t, NonGravitational> forces;
    if (!hdf5::hasChild(group, "non_gravitational"))
        return forces;
    const auto rows = hdf5::readArray<std::uint64_t>(hdf5::open(group, "non_gravitational/row"),
                                                     Bodies::mostRows);
    constexpr auto &members = NonGravitational::members;
    const auto values = hdf5::readArray<double>(hdf5::open(group, "non_gravitational/parameters"),
                                                members.size() * rows.size());
    // Format 1 has no column DT, and AMRAT is there only if a body has it.
    const std::size_t width = rows.empty() ? 0 : values.size() / rows.size();
    for (std::size_t i = 0; i < width * rows.size(); ++i)
        forces[rows[i / width]].*members[i % width] = values[i];
    return forces;
}

std::vector<Identity> readIdentities(hid_t group, const BodyColumns &columns)
{
    if (!hdf5::hasChild(group, "identity"))
        return {};
    const auto kinds = columns.numbers<std::uint8_t>("identity/kind");
    const auto numbers = columns.numbers<std::int32_t>("identity/number");
    const TextColumn designations = columns.texts("identity/designation");
    if (kinds.size() != numbers.size() || kinds.size() != designations.size())
        throw Error(hdf5::describe(group) + ": identity needs kind, number and designation.");
    std::vector<Identity> identities(kinds.size());
    for (std::size_t row = 0; row < kinds.size(); ++row) {
        if (kinds[row] > 0 && kinds[row] <= std::uint8_t(Identity::Kind::Satellite)) {
            identities[row] = {numbers[row], {}, Identity::Kind(kinds[row])};
            designations[row].copy(identities[row].designation.data(), designationLength);
        }
    }
    return identities;
}

template<typename Value>
bool varies(const std::vector<Value> &values)
{
    return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
}

template<typename Number>
hdf5::Handle writeColumn(hid_t group, const char *name, const std::vector<Number> &values,
                         const QString &units)
{
    return hdf5::writeArray(group, name, values.data(), {values.size()}, units);
}

template<typename Value>
auto mapped(const std::vector<Value> &values, auto function)
{
    std::vector<std::decay_t<std::invoke_result_t<decltype(function), const Value &>>> results(
        values.size());
    std::ranges::transform(values, results.begin(), function);
    return results;
}

/// Only where the names do not give them.
void writeIdentities(hid_t group, const Bodies &bodies)
{
    if (holdsForAllOfMany(bodies.size(), [&](std::size_t row) {
            return identityOfName(bodies.names[row], bodies.gms[row]) == bodies.identities[row];
        }))
        return;
    const hdf5::Handle inner = hdf5::createGroup(group, "identity");
    hdf5::setAttribute(
        writeColumn(
            inner, "kind",
            mapped(bodies.identities, [](const Identity &one) { return std::uint8_t(one.kind); }),
            "1"),
        "meanings", "0 none, 1 minor planet, 2 comet, 3 NAIF id");
    writeColumn(inner, "number", mapped(bodies.identities, std::mem_fn(&Identity::number)), "1");
    TextColumn designations;
    for (const Identity &one : bodies.identities)
        designations.push_back(
            {one.designation.data(), strnlen(one.designation.data(), designationLength)});
    hdf5::writeTexts(inner, "designation", designations);
}

void writeForces(hid_t group, const Bodies &bodies)
{
    const std::size_t width = bodies.storedForceCount();
    const bool isWhole = width == NonGravitational::members.size();
    std::vector<std::uint64_t> rows;
    std::vector<double> values;
    for (const auto &[row, force] : bodies.nonGravitational) {
        rows.push_back(row);
        for (const auto member : std::span(NonGravitational::members).first(width))
            values.push_back(force.*member);
    }
    const hdf5::Handle inner = hdf5::createGroup(group, "non_gravitational");
    writeColumn(inner, "row", rows, "1");
    hdf5::setAttribute(hdf5::writeArray(inner, "parameters", values.data(), {rows.size(), width},
                                        QString("au/day^2, au/day^2, au/day^2, 1, au, 1, 1, 1, day")
                                            + (isWhole ? ", m^2/kg" : "")),
                       "columns",
                       QString("A1, A2, A3, alpha, r0, m, n, k, DT") + (isWhole ? ", AMRAT" : ""));
}

/// Leaves out the rows that are no bodies.
void dropBrokenRows(Bodies &bodies, RowLog &log)
{
    const auto problemOf = [&](std::size_t row) -> QString {
        const double gm = bodies.gms[row];
        const bool isFinite =
            isFiniteState(bodies.state(row)) && std::isfinite(gm + bodies.epochs[row].days());
        return gm < 0     ? "gm is negative"
               : isFinite ? problemOfSpeed(bodies.state(row))
                          : "a number is not finite";
    };
    if (holdsForAllOfMany(bodies.size(), [&](std::size_t row) { return problemOf(row).isEmpty(); }))
        return;
    std::vector<std::uint32_t> sound;
    for (std::uint32_t row = 0; row < bodies.size(); ++row) {
        const QString problem = problemOf(row);
        if (problem.isEmpty())
            sound.push_back(row);
        else
            log.skip(row, problem);
    }
    bodies.append(std::exchange(bodies, {}), sound);
}

} // namespace

bool holdsBodies(hid_t group)
{
    return H5Iget_type(group) != H5I_DATASET && hdf5::hasChild(group, "position")
           && hdf5::hasChild(group, "velocity");
}

Bodies readBodies(hid_t group, Task &task, bool isStrict, bool keepsLostRows)
{
    RowLog log(hdf5::describe(group), task, isStrict, "index");
    const BodyColumns columns(group);
    Bodies &read = log.bodies();
    read.positions = columns.inAuAndDays<glm::dvec3>("position", StateQuantity::Position);
    read.velocities = columns.inAuAndDays<glm::dvec3>("velocity", StateQuantity::Velocity);
    read.gms = columns.inAuAndDays<double>("gm", StateQuantity::Gm);
    read.absoluteMagnitudes = columns.numbers<float>("absolute_magnitude");
    read.magnitudeSlopes = columns.numbers<float>("magnitude_slope");
    read.areComets = columns.numbers<std::uint8_t>("is_comet");
    read.names = columns.texts("name");
    read.identities = readIdentities(group, columns);
    read.epochs = readEpochs(group, columns);
    read.centers = readCenters(group, columns, log);
    read.nonGravitational = readForces(group);
    read.nonGravitational.erase(read.nonGravitational.lower_bound(read.size()),
                                read.nonGravitational.end());
    if (hdf5::hasChild(group, "built_in_rows")) {
        for (const std::uint64_t row :
             hdf5::readArray<std::uint64_t>(hdf5::open(group, "built_in_rows"), Bodies::mostRows)) {
            if (row < read.size())
                read.builtInRows.insert(row);
        }
    }
    read.completeColumns();
    const auto frame = hdf5::textAttribute(group, "frame");
    const auto isEcliptic = isEclipticFrame(frame.value_or("icrf"));
    if (!isEcliptic)
        throw Error(hdf5::describe(group) + ": the frame is \"" + frame.value_or(QString())
                    + "\", not icrf or ecliptic.");

    for (std::size_t row = 0; *isEcliptic && row < read.size(); ++row) {
        read.positions[row] = eclipticToIcrf(read.positions[row]);
        read.velocities[row] = eclipticToIcrf(read.velocities[row]);
    }
    readCovariances(group, read, *isEcliptic,
                    {columns.factorOf("position", StateQuantity::Position),
                     columns.factorOf("velocity", StateQuantity::Velocity)});
    readMotions(group, read);
    if (!keepsLostRows)
        dropBrokenRows(read, log);
    Bodies bodies = log.finish();
    bodies.isSynthetic = hdf5::numberAttribute(group, "synthetic").value_or(0) != 0;
    const bool hasCenter =
        hdf5::hasAttribute(group, "center") || hdf5::hasChild(group, "center_index");
    log.warnOfAssumedOrigin(bodies, !hasCenter, !frame, "attributes");
    return bodies;
}

void writeBodies(hid_t group, const Bodies &bodies)
{
    const Body first = bodies.empty() ? Body() : bodies.row(0);
    hdf5::writeDataset(group, "position", H5T_NATIVE_DOUBLE, bodies.positions.data(),
                       {bodies.size(), 3}, "au");
    hdf5::writeDataset(group, "velocity", H5T_NATIVE_DOUBLE, bodies.velocities.data(),
                       {bodies.size(), 3}, "au/day");
    hdf5::setAttribute(group, "frame", "icrf");
    hdf5::setAttribute(group, "epoch_jd_tdb", first.epoch.julianDate());
    hdf5::setAttribute(group, "epoch_days_j2000", first.epoch.days());
    if (bodies.isSynthetic)
        hdf5::setIntegerAttribute(group, "synthetic", 1);
    if (varies(bodies.epochs)) {
        writeColumn(group, "epoch_jd_tdb", mapped(bodies.epochs, std::mem_fn(&Time::julianDate)),
                    "day");
        writeColumn(group, "epoch_days_j2000", mapped(bodies.epochs, std::mem_fn(&Time::days)),
                    "day");
    }
    if (varies(bodies.centers)) {
        hdf5::writeTexts(group, "centers", bodies.centerNames);
        writeColumn(group, "center_index", bodies.centers, "1");
    } else {
        hdf5::setAttribute(group, "center", bodies.centerNames.at(first.center));
    }
    writeColumn(group, "gm", bodies.gms, "au^3/day^2");
    writeColumn(group, "is_comet", bodies.areComets, "1");
    const auto isKnown = [](float value) { return !std::isnan(value); };
    if (std::ranges::any_of(bodies.absoluteMagnitudes, isKnown))
        writeColumn(group, "absolute_magnitude", bodies.absoluteMagnitudes, "mag");
    if (std::ranges::any_of(bodies.magnitudeSlopes, isKnown))
        writeColumn(group, "magnitude_slope", bodies.magnitudeSlopes, "1");
    if (bodies.names.bytes() > 0)
        hdf5::writeTexts(group, "name", bodies.names);
    writeIdentities(group, bodies);
    if (!bodies.nonGravitational.empty())
        writeForces(group, bodies);
    if (const auto &rows = bodies.builtInRows; !rows.empty())
        writeColumn(group, "built_in_rows", std::vector<std::uint64_t>(rows.begin(), rows.end()),
                    "1");
    writeCovariances(group, bodies);
    writeMotions(group, bodies);
}

void writeBodiesFile(const QString &path, const Bodies &bodies)
{
    hdf5::NewFile file(path, "bodies");
    writeBodies(hdf5::createGroup(file.root(), "bodies"), bodies);
    file.commit();
}

} // namespace tellurion
