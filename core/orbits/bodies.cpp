#include "core/orbits/bodies.h"

#include "core/base/error.h"
#include "core/base/many_rows.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/ephemeris.h"
#include "core/orbits/satellite.h"

#include <QStringList>

#include <numeric>
#include <tbb/parallel_invoke.h>

namespace tellurion {

Body Bodies::row(std::size_t row) const
{
    const auto force = nonGravitational.find(row);
    const auto covariance = covariances.find(row);
    return {names.text(row),
            state(row),
            epochs[row],
            gms[row],
            absoluteMagnitudes[row],
            centers[row],
            areComets[row] != 0,
            magnitudeSlopes[row],
            identities[row],
            force == nonGravitational.end() ? std::nullopt : std::optional(force->second),
            covariance == covariances.end() ? nullptr : covariance->second,
            builtInRows.contains(row),
            motions.contains(row) ? motions.at(row) : nullptr};
}

void Bodies::add(const Body &body)
{
    const std::string name = body.name.toStdString();
    if (body.nonGravitational && body.nonGravitational->acts())
        nonGravitational[size()] = *body.nonGravitational;
    if (body.covariance)
        covariances[size()] = body.covariance;
    if (body.isBuiltIn)
        builtInRows.insert(size());
    if (body.motion)
        motions[size()] = body.motion;
    names.push_back(name);
    identities.push_back(body.identity.isKnown() ? body.identity : identityOfName(name, body.gm));
    positions.push_back(body.state.position);
    velocities.push_back(body.state.velocity);
    epochs.push_back(body.epoch);
    gms.push_back(body.gm);
    absoluteMagnitudes.push_back(body.absoluteMagnitude);
    magnitudeSlopes.push_back(body.magnitudeSlope);
    centers.push_back(body.center);
    areComets.push_back(body.isComet || identities.back().kind == Identity::Kind::Comet);
}

void Bodies::append(const Bodies &more, std::span<const std::uint32_t> rows)
{
    const std::size_t first = size();
    if (first + rows.size() > mostRows)
        throw Error(QString("the files hold more than %1 bodies, the limit.").arg(mostRows));
    const auto copy = [&](auto column) {
        return [&, column] {
            reserveLarge(this->*column, first + rows.size());
            for (const std::uint32_t row : rows)
                (this->*column).push_back((more.*column)[row]);
        };
    };
    const auto copyNames = [&] {
        const std::size_t usualBytes = more.names.bytes() / std::max<std::size_t>(more.size(), 1);
        names.reserve(first + rows.size(), names.bytes() + (usualBytes + 1) * rows.size());
        for (const std::uint32_t row : rows)
            names.push_back(more.names[row]);
    };
    tbb::parallel_invoke(copyNames, copy(&Bodies::identities), copy(&Bodies::positions),
                         copy(&Bodies::velocities), copy(&Bodies::epochs), copy(&Bodies::gms),
                         copy(&Bodies::absoluteMagnitudes), copy(&Bodies::magnitudeSlopes),
                         copy(&Bodies::centers), copy(&Bodies::areComets));
    std::vector<std::uint16_t> ownCenters;
    for (const QString &center : more.centerNames)
        ownCenters.push_back(centerIndex(center));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        centers[first + i] = ownCenters[centers[first + i]];
        if (const auto force = more.nonGravitational.find(rows[i]);
            force != more.nonGravitational.end())
            nonGravitational[first + i] = force->second;
        if (const auto covariance = more.covariances.find(rows[i]);
            covariance != more.covariances.end())
            covariances[first + i] = covariance->second;
        if (more.gms[rows[i]] > 0 && more.builtInRows.contains(rows[i]))
            builtInRows.insert(first + i);
        if (const auto motion = more.motions.find(rows[i]); motion != more.motions.end())
            motions[first + i] = motion->second;
    }
    isSynthetic |= more.isSynthetic;
}

void Bodies::append(const Bodies &more)
{
    std::vector<std::uint32_t> rows(more.size());
    std::iota(rows.begin(), rows.end(), 0);
    append(more, rows);
}

void Bodies::completeColumns()
{
    while (names.size() < size())
        names.push_back({});
    gms.resize(size());
    absoluteMagnitudes.resize(size(), NAN);
    magnitudeSlopes.resize(size(), NAN);
    centers.resize(size(), barycenter);
    if (identities.empty()) {
        identities = largeVector<Identity>(size());
        forEachOfMany(size(), [&](std::size_t row) {
            identities[row] = identityOfName(names[row], gms[row]);
        });
    }
    for (std::size_t row = areComets.size(); row < size(); ++row)
        areComets.push_back(identities[row].kind == Identity::Kind::Comet
                            || startsLikeComet(names[row]));
}

std::uint16_t Bodies::centerIndex(const QString &name)
{
    static const QStringList barycenters{"barycenter",
                                         "barycentre",
                                         "barycentric",
                                         "ssb",
                                         "0",
                                         "solar system barycenter",
                                         "solar system barycentre"};
    static const QStringList suns{"sun", "heliocentric", "10"};
    const QString plain = name.simplified();
    if (barycenters.contains(QString(plain).replace('_', ' '), Qt::CaseInsensitive))
        return barycenter;
    if (suns.contains(plain, Qt::CaseInsensitive))
        return sun;
    const QString body = plain.compare("geocentric", Qt::CaseInsensitive) == 0 ? "Earth" : plain;
    const auto known = std::find(centerNames.begin(), centerNames.end(), body);
    const auto index = std::size_t(known - centerNames.begin());
    if (index == std::numeric_limits<std::uint16_t>::max())
        throw Error("the rows name more than 65,535 different centres.");
    if (known == centerNames.end())
        centerNames.push_back(body);
    return std::uint16_t(index);
}

std::optional<std::size_t> Bodies::ownSun(bool countsBuiltInRows) const
{
    for (std::size_t row = 0; row < size(); ++row) {
        if (gms[row] > 0 && builtInIndexOf(identities[row]) == SunIndex
            && (countsBuiltInRows || !builtInRows.contains(row)))
            return row;
    }
    return {};
}

Time Bodies::usualEpoch() const
{
    if (areSatellites(*this)) {
        std::vector<Time> sorted = epochs;
        std::ranges::sort(sorted);
        return sorted[sorted.size() / 2];
    }
    const std::optional<std::size_t> own = ownSun();
    const Time anchor = own ? epochs[*own] : builtInEpoch;
    const TimeSpan served = datesServedAbout(anchor);
    const bool hasSmall = std::find(gms.begin(), gms.end(), 0.0) != gms.end();
    std::map<Time, std::size_t> counts{{anchor, 0}};
    auto last = counts.begin();
    for (std::size_t row = 0; row < size(); ++row) {
        if ((gms[row] == 0) != hasSmall || !served.holds(epochs[row]))
            continue;
        if (last->first != epochs[row])
            last = counts.try_emplace(epochs[row]).first;
        ++last->second;
    }
    // Of epochs with as many rows, the nearest to the massive bodies' own.
    const auto rank = [&](const auto &entry) {
        return std::pair(entry.second, -std::abs(entry.first.daysSince(anchor)));
    };
    return std::ranges::max_element(counts, {}, rank)->first;
}

std::size_t Bodies::storedForceCount() const
{
    constexpr std::size_t last = NonGravitational::members.size() - 1;
    const auto hasLast = [](const auto &row) { return row.second.areaToMass != 0; };
    const auto fitsLast = [&](const auto &row) {
        return row.second->force.areaToMass != 0
               || std::ranges::count(row.second->forceParameters, last) > 0;
    };
    return std::ranges::any_of(nonGravitational, hasLast)
                   || std::ranges::any_of(covariances, fitsLast)
               ? last + 1
               : last;
}

Identity identityOfName(std::string_view name, double gm)
{
    if (const auto builtIn = gm > 0 ? builtInIndexNamed(name) : std::nullopt)
        return builtInIdentity(*builtIn);
    return parseName(name).identity;
}

bool isFiniteState(const State &state)
{
    const glm::dvec3 zeros = state.position * 0.0 + state.velocity * 0.0;
    return std::isfinite(zeros.x + zeros.y + zeros.z);
}

} // namespace tellurion
