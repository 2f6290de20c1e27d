#include "backends/engines/orbits/propagator.h"
#include "core/sky/figures.h"
#include "operations/ephemeris.h"
#include "operations/operation.h"
#include "operations/terrain/point_report.h"
#include "operations/visibility.h"

namespace tellurion {
namespace {

Result resultOf(Report ground, const QString &body, Time time, const SkyFigures &seen,
                double skylineDegrees)
{
    ground.insert(ground.end(),
                  {{"body", body},
                   {"utc", time.toUtcText()},
                   {"azimuth_deg", seen.azimuthDegrees},
                   {"altitude_deg", seen.altitudeDegrees},
                   {"ra_deg", seen.raDegrees},
                   {"dec_deg", seen.decDegrees},
                   {"distance_au", seen.distanceAu},
                   {"magnitude", seen.magnitude},
                   {"elongation_deg", seen.elongationDegrees},
                   {"phase_deg", seen.phaseDegrees},
                   {"skyline_deg", skylineDegrees},
                   {"is_above_skyline", std::isnan(skylineDegrees)
                                            ? QVariant()
                                            : QVariant(seen.altitudeDegrees > skylineDegrees)}});
    return {"Sighting", ground};
}

class ObserveOperation : public Operation {
public:
    ObserveOperation()
        : Operation({.name = "observe",
                     .label = "Body in the sky",
                     .summary = "Where a body is seen from a place, without refraction, and "
                                "whether it is above the skyline.",
                     .examples = {resultOf(reportOf(PointReading(), true), "", {}, {}, 0)},
                     .selector = "sky",
                     .precision = Precision::Fp64})
    {
        terrain(m_place.terrain);
        point({"at", "Place", "Where the observer stands."}, m_place.point).required();
        text({"sky", "Body", "Where this body is seen. Further files may hold it."}, m_body)
            .required()
            .shownAs("BODY");
        date({"time", "Date", "By default the epoch of the data."}, m_time).positional().orClock();
        far(m_place.far);
        bodies(m_input, "Files that may hold the body.");
        eyeHeight(m_place.observerHeightMetres);
        output({"output", "Output", "Write the figures to .csv or .json."}, m_output,
               {"csv", "json"});
    }

private:
    bool isSmall(const Call &) const override { return true; }

    Result run(Run &run) override
    {
        const Terrain &ground = *m_place.terrain;
        const PointReading reading = readPoint(ground, m_place.point);
        const Site site = siteOn(ground, m_place.point).site;
        const SolarSystem system(bodiesOrSample(m_input.bodies, {m_body}, run.task),
                                 systemOptionsFrom(m_input.settings), run.task);
        const BodyIndex target = bodyInSkyOf(ground, system, m_body);
        const QString name = system.nameOf(target);
        const Time time = m_time.value_or(system.epoch());
        const BodyState found = trackBody(run.device(), system, target, {&time, 1},
                                          integrationFrom(m_input.settings), run.task)
                                    .front();
        if (found.hasEnded())
            throw Error(QString("%1 cannot be followed past %2: %3.")
                            .arg(name, found.time.toUtcText(), textOf(found.status())));
        if (found.status() != BodyStatus::Ok)
            run.task.warn(name + ": " + textOf(found.status()));
        const SkyFigures seen = figuresOf(found.state, brightnessOf(system, target),
                                          observerAt(site, time, system.ephemeris()));
        const double skyline =
            reading.heightMetres ? skylineAt(m_place, {&seen.azimuthDegrees, 1}, run.analysis())[0]
                                 : NAN;
        Result result =
            resultOf(reportOf(reading, ground.georeference().isDegrees), name, time, seen, skyline);
        writeFigures(m_output, result.figures, run);
        return result;
    }

    HorizonRequest m_place;
    QString m_body;
    std::optional<Time> m_time;
    OpenedBodies m_input;
    QString m_output;
};

} // namespace

OperationMaker observeOperation()
{
    return makeOperation<ObserveOperation>;
}

} // namespace tellurion
