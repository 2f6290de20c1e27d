// The modes that read heights at places: --at, with --sky, and --profile.
#include "app/measure/measure_arguments.h"
#include "app/measure/measure_modes.h"
#include "app/terminal.h"
#include "backends/engines/orbits/propagator.h"
#include "core/base/atomic_file.h"
#include "core/io/load.h"
#include "core/measure/point_reading.h"
#include "core/measure/profile.h"
#include "core/orbits/built_in_bodies.h"
#include "core/sky/sky.h"
#include "core/terrain/terrain.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace tellurion {
namespace {

/// The bodies of the files after the terrain. With none, an asteroid is looked for in the sample.
Bodies bodiesForSky(Invocation &invocation)
{
    std::vector<Operand> files(invocation.operands().begin() + 1, invocation.operands().end());
    if (files.empty() && !physicalData(invocation.text("sky")))
        files.push_back({"sample:solar-system", {}, {}});
    Bodies bodies;
    for (const Operand &file : files) {
        Bodies more = loadFile({file.text, file.overrides}, invocation.task()).bodies;
        if (more.rows.empty())
            throw Error(file.text + ": there are no bodies in it. --sky takes one terrain, first.");
        appendBodies(bodies, std::move(more));
    }
    return bodies;
}

State stateOfTarget(Invocation &invocation, const SolarSystem &system, std::size_t body, Time time)
{
    if (body < system.massiveCount())
        return system.ephemeris().state(body, time);
    // One body is quickest on the CPU.
    const std::shared_ptr<Device> device =
        invocation.deviceChoice() == "auto" ? openDevice("cpu", Precision::Fp64, invocation.task())
                                            : invocation.openDevice(Precision::Fp64);
    const BodyState found = trackBody(*device, system, body, {&time, 1},
                                      integrationFrom(invocation.settings()), invocation.task())
                                .front();
    if (found.hasEnded())
        throw Error(QString("%1 cannot be followed past %2: %3.")
                        .arg(system.nameOf(body), found.time.toUtcText(), found.status()));
    if (found.status() != "ok")
        invocation.task().warn(system.nameOf(body) + ": " + found.status());
    return found.state;
}

Results skyResults(Invocation &invocation, const Terrain &terrain, const PointReading &reading,
                   std::optional<Time> chosenTime)
{
    Task &task = invocation.task();
    const Site site =
        siteAt(terrain.description(), reading.point, reading.heightMetres.value_or(0));
    if (!reading.heightMetres)
        task.warn("There is no height here, so the observer is put at height 0.");
    const SolarSystem system(bodiesForSky(invocation), forceModelFrom(invocation.settings()), task);
    const std::size_t home = indexOf(site.body, system.ephemeris());
    const std::size_t target = system.find(invocation.text("sky"));
    if (target == home)
        throw Error(QString("%1 is not in the sky of %2: the terrain lies on it.")
                        .arg(system.nameOf(target), terrain.name()));
    const Time time = chosenTime.value_or(system.epoch());
    system.ephemeris().prepare(time, task);

    const SkyPlace place = observe(site, time, system.ephemeris().state(home, time),
                                   stateOfTarget(invocation, system, target, time));
    return {{"body", system.nameOf(target)},
            {"utc", time.toUtcText()},
            {"azimuth_deg", place.apparent.azimuthDegrees},
            {"altitude_deg", place.apparent.altitudeDegrees},
            {"ra_deg", place.rightAscensionDegrees},
            {"dec_deg", place.declinationDegrees},
            {"distance_au", place.distanceAu}};
}

QByteArray numbersAsCsv(const Results &results)
{
    QByteArrayList keys;
    QByteArrayList values;
    for (const auto &[key, value] : results) {
        if (value.isString())
            continue;
        keys << key.toUtf8();
        values << (value.isNull() ? "" : QByteArray::number(value.toDouble(), 'g', 12));
    }
    return keys.join(',') + '\n' + values.join(',') + '\n';
}

} // namespace

void measurePoint(Invocation &invocation)
{
    const MapPoint point = pointArgument(invocation, "at");
    const std::optional<Time> time = invocation.time("time");
    if (time && !invocation.has("sky"))
        throw UsageError("--time with --at needs --sky BODY.");
    const QString output = outputArgument(invocation, "o", {"csv", "json"});
    const auto terrain = openTerrain(measuredFile(invocation), invocation.task());

    const PointReading reading = readPoint(*terrain, point);
    Results results{{"x", point.x},
                    {"y", point.y},
                    {"height_m", orNull(reading.heightMetres)},
                    {"slope_deg", orNull(reading.slopeDegrees)},
                    {"aspect_deg", orNull(reading.aspectDegrees)}};
    if (reading.lonLatDegrees && !terrain->georeference().isDegrees) {
        results.emplace_back("longitude_deg", reading.lonLatDegrees->x);
        results.emplace_back("latitude_deg", reading.lonLatDegrees->y);
    }
    if (invocation.has("sky")) {
        const Results sky = skyResults(invocation, *terrain, reading, time);
        results.insert(results.end(), sky.begin(), sky.end());
    }
    if (!output.isEmpty())
        writeFile(output, output.endsWith("csv", Qt::CaseInsensitive)
                              ? numbersAsCsv(results)
                              : QJsonDocument(toJsonObject(results)).toJson());
    printResults(invocation, results);
}

void measureProfile(Invocation &invocation)
{
    const MapRegion ends = pointPairArgument(invocation, "profile").value();
    const QString output = outputArgument(invocation, "o", {"csv", "txt"});
    const auto terrain = openTerrain(measuredFile(invocation), invocation.task());
    const std::vector<ProfileSample> samples =
        sampleProfile(*terrain, {ends.first, ends.second}, invocation.task());
    if (!output.isEmpty())
        writeFile(output, profileCsv(samples));

    if (invocation.has("json")) {
        QJsonArray rows;
        for (const ProfileSample &sample : samples) {
            rows.append(toJsonObject({{"distance_m", sample.distanceMetres},
                                      {"x", sample.point.x},
                                      {"y", sample.point.y},
                                      {"height_m", orNull(sample.heightMetres)}}));
        }
        printResults(invocation, {{"length_m", samples.back().distanceMetres}, {"profile", rows}});
    } else if (output.isEmpty()) {
        print(QString::fromLatin1(profileCsv(samples).trimmed()));
    }
}

} // namespace tellurion
