#include "core/io/hdf5_bodies.h"

#include "core/base/error.h"
#include "core/io/bodies/conventions.h"
#include "core/io/bodies/row_log.h"
#include "core/io/hdf5.h"
#include "core/orbits/body_name.h"
#include "core/orbits/frames.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace tellurion {
namespace {

constexpr std::size_t forceValueCount = 8;

/// The datasets of one group, each checked to have a row for every body.
class BodyColumns {
public:
    explicit BodyColumns(hid_t group) : m_group(group)
    {
        const hdf5::Handle position = hdf5::open(group, "position");
        const std::vector<hsize_t> shape = hdf5::shapeOf(position);
        m_count = shape.size() == 2 ? shape[0] : 1;
        hdf5::elementCount(position, 3 * maxBodies);
        // Deflate shrinks by 1032 at most. More is a dataset that was declared but never filled.
        const double declaredBytes = 12 * double(m_count);
        if (declaredBytes > 1e6 && declaredBytes > 1100 * double(H5Dget_storage_size(position))
            && H5Pget_layout(hdf5::Handle(H5Dget_create_plist(position))) != H5D_VIRTUAL)
            throw Error(hdf5::describe(position)
                        + QString(" declares %1 bodies, but holds far fewer.").arg(m_count));
    }

    std::size_t count() const { return m_count; }

    /// Empty if there is no such dataset.
    std::vector<double> numbers(const char *name, std::size_t width = 1) const
    {
        if (!hdf5::hasChild(m_group, name))
            return {};
        return hdf5::readArray<double>(open(name, width), m_count * width);
    }

    std::vector<double> inAuAndDays(const char *name, Quantity quantity) const
    {
        std::vector<double> values = numbers(name, quantity == Quantity::Gm ? 1 : 3);
        if (values.empty())
            return values;
        const hdf5::Handle dataset = hdf5::open(m_group, name);
        // On the group, "km, km/s" serves the position and then the velocity.
        const QString shared = hdf5::textAttribute(m_group, "units").value_or(QString());
        const QString fallback = quantity == Quantity::Velocity   ? shared.section(',', -1)
                                 : quantity == Quantity::Position ? shared.section(',', 0, 0)
                                                                  : QString();
        const QString unit = hdf5::textAttribute(dataset, "units").value_or(fallback);
        const auto factor = factorToAuAndDays(unit, quantity);
        if (!factor)
            throw Error(
                hdf5::describe(dataset) + ": the unit \"" + unit
                + "\" does not fit. Set its attribute units, from au, km or m and day or s.");
        for (double &value : values)
            value *= *factor;
        return values;
    }

    std::vector<QString> names() const
    {
        if (!hdf5::hasChild(m_group, "name"))
            return std::vector<QString>(m_count);
        const hdf5::Handle dataset = open("name", 1);
        if (H5Tget_class(hdf5::Handle(H5Dget_type(dataset))) != H5T_INTEGER)
            return hdf5::readTexts(dataset, m_count);
        std::vector<QString> texts;
        for (const std::int64_t number : hdf5::readArray<std::int64_t>(dataset, m_count))
            texts.push_back(QString::number(number));
        return texts;
    }

private:
    hdf5::Handle open(const char *name, std::size_t width) const
    {
        hdf5::Handle dataset = hdf5::open(m_group, name);
        const std::vector<hsize_t> shape = hdf5::shapeOf(dataset);
        const bool fits = hdf5::elementCount(dataset, 3 * maxBodies) == m_count * width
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
    epochs.assign(columns.count(),
                  exactEpoch(*date, hdf5::numberAttribute(group, "epoch_days_j2000")));
    return epochs;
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
    const auto rows =
        hdf5::readArray<std::uint64_t>(hdf5::open(group, "non_gravitational/row"), maxBodies);
    const auto values = hdf5::readArray<double>(hdf5::open(group, "non_gravitational/parameters"),
                                                forceValueCount * rows.size());
    for (std::size_t i = 0; i < values.size() / forceValueCount; ++i) {
        const double *v = &values[forceValueCount * i];
        forces[rows[i]] = {v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]};
    }
    return forces;
}

template<typename Number>
void writeColumn(hid_t group, const char *name, const Bodies &bodies, const QString &units,
                 auto valueOf)
{
    std::vector<Number> values;
    values.reserve(bodies.rows.size());
    for (const Body &body : bodies.rows)
        values.push_back(Number(valueOf(body)));
    hdf5::writeArray(group, name, values.data(), {values.size()}, units);
}

void writeVectors(hid_t group, const char *name, const Bodies &bodies, const QString &units,
                  glm::dvec3 State::*member)
{
    std::vector<double> values;
    values.reserve(3 * bodies.rows.size());
    for (const Body &body : bodies.rows) {
        const glm::dvec3 &vector = body.state.*member;
        values.insert(values.end(), {vector.x, vector.y, vector.z});
    }
    hdf5::writeArray(group, name, values.data(), {bodies.rows.size(), 3}, units);
}

void writeForces(hid_t group, const std::map<std::size_t, NonGravitational> &forces)
{
    std::vector<std::uint64_t> rows;
    std::vector<double> values;
    for (const auto &[row, f] : forces) {
        rows.push_back(row);
        values.insert(values.end(), {f.a1, f.a2, f.a3, f.alpha, f.r0Au, f.m, f.n, f.k});
    }
    const hdf5::Handle inner = hdf5::createGroup(group, "non_gravitational");
    hdf5::writeArray(inner, "row", rows.data(), {rows.size()}, "1");
    hdf5::setAttribute(hdf5::writeArray(inner, "parameters", values.data(),
                                        {rows.size(), forceValueCount},
                                        "au/day^2, au/day^2, au/day^2, 1, au, 1, 1, 1"),
                       "columns", "A1, A2, A3, alpha, r0, m, n, k");
}

} // namespace

bool holdsBodies(hid_t group)
{
    return H5Iget_type(group) != H5I_DATASET && hdf5::hasChild(group, "position")
           && hdf5::hasChild(group, "velocity");
}

Bodies readBodies(hid_t group, Task &task, bool isStrict)
{
    RowLog log(hdf5::describe(group), task, isStrict, "index");
    const BodyColumns columns(group);
    const std::vector<double> positions = columns.inAuAndDays("position", Quantity::Position);
    const std::vector<double> velocities = columns.inAuAndDays("velocity", Quantity::Velocity);
    const std::vector<double> gms = columns.inAuAndDays("gm", Quantity::Gm);
    const std::vector<double> magnitudes = columns.numbers("absolute_magnitude");
    const std::vector<double> comets = columns.numbers("is_comet");
    const std::vector<QString> names = columns.names();
    const std::vector<Time> epochs = readEpochs(group, columns);
    const std::vector<std::uint16_t> centers = readCenters(group, columns, log);
    const auto forces = readForces(group);
    const auto frame = hdf5::textAttribute(group, "frame");
    const auto isEcliptic = isEclipticFrame(frame.value_or("icrf"));
    if (!isEcliptic)
        throw Error(hdf5::describe(group) + ": the frame is \"" + frame.value_or(QString())
                    + "\", not icrf or ecliptic.");

    log.bodies().rows.reserve(columns.count());
    for (std::size_t i = 0; i < columns.count(); ++i) {
        Body body{names[i],
                  {{positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]},
                   {velocities[3 * i], velocities[3 * i + 1], velocities[3 * i + 2]}},
                  epochs[i]};
        if (*isEcliptic)
            body.state = eclipticToIcrf(body.state);
        body.gm = gms.empty() ? 0 : gms[i];
        body.center = centers[i];
        body.isComet = comets.empty()
                           ? body.name.contains('/') && BodyName::parse(body.name).isComet
                           : comets[i] != 0;
        if (!magnitudes.empty())
            body.absoluteMagnitude = float(magnitudes[i]);
        if (!isFiniteState(body.state) || !std::isfinite(body.gm + body.epoch.days())
            || body.gm < 0) {
            log.skip(i, body.gm < 0 ? "gm is negative" : "a number is not finite");
            continue;
        }
        if (const auto force = forces.find(i); force != forces.end())
            log.bodies().nonGravitational[log.bodies().rows.size()] = force->second;
        log.add(std::move(body));
    }

    Bodies bodies = log.finish();
    bodies.isSynthetic = hdf5::numberAttribute(group, "synthetic").value_or(0) != 0;
    const bool hasCenter =
        hdf5::hasAttribute(group, "center") || hdf5::hasChild(group, "center_index");
    if ((!hasCenter || !frame) && !holdsOwnSun(bodies))
        log.warn(QString("the states are taken to be %1%2%3; the attributes center and frame "
                         "override this.")
                     .arg(hasCenter ? "" : "about the barycenter",
                          hasCenter || frame ? "" : " and ", frame ? "" : "on ICRF axes"));
    return bodies;
}

void writeBodies(hid_t group, const Bodies &bodies)
{
    const std::vector<Body> &rows = bodies.rows;
    const Body first = rows.empty() ? Body() : rows.front();
    const auto any = [&](auto predicate) {
        return std::any_of(rows.begin(), rows.end(), predicate);
    };
    writeVectors(group, "position", bodies, "au", &State::position);
    writeVectors(group, "velocity", bodies, "au/day", &State::velocity);
    hdf5::setAttribute(group, "frame", "icrf");
    hdf5::setAttribute(group, "epoch_jd_tdb", first.epoch.julianDate());
    hdf5::setAttribute(group, "epoch_days_j2000", first.epoch.days());
    if (bodies.isSynthetic)
        hdf5::setIntegerAttribute(group, "synthetic", 1);

    if (any([&](const Body &body) { return body.epoch != first.epoch; })) {
        writeColumn<double>(group, "epoch_jd_tdb", bodies, "day",
                            [](const Body &body) { return body.epoch.julianDate(); });
        writeColumn<double>(group, "epoch_days_j2000", bodies, "day",
                            [](const Body &body) { return body.epoch.days(); });
    }
    if (any([&](const Body &body) { return body.center != first.center; })) {
        hdf5::writeTexts(group, "centers", bodies.centers);
        writeColumn<std::uint16_t>(group, "center_index", bodies, "1", std::mem_fn(&Body::center));
    } else {
        hdf5::setAttribute(group, "center", bodies.centers.at(first.center));
    }
    writeColumn<double>(group, "gm", bodies, "au^3/day^2", std::mem_fn(&Body::gm));
    writeColumn<std::uint8_t>(group, "is_comet", bodies, "1", std::mem_fn(&Body::isComet));
    if (any([](const Body &body) { return !std::isnan(body.absoluteMagnitude); }))
        writeColumn<float>(group, "absolute_magnitude", bodies, "mag",
                           std::mem_fn(&Body::absoluteMagnitude));
    if (any([](const Body &body) { return !body.name.isEmpty(); })) {
        std::vector<QString> names;
        names.reserve(rows.size());
        for (const Body &body : rows)
            names.push_back(body.name);
        hdf5::writeTexts(group, "name", names);
    }
    if (!bodies.nonGravitational.empty())
        writeForces(group, bodies.nonGravitational);
}

void writeBodiesFile(const QString &path, const Bodies &bodies)
{
    hdf5::NewFile file(path, "bodies");
    writeBodies(hdf5::createGroup(file.root(), "bodies"), bodies);
    file.commit();
}

} // namespace tellurion
