#include "app/invocation.h"
#include "app/propagation/request.h"
#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/io/encounter_csv.h"
#include "core/io/state_writer.h"
#include "core/orbits/frames.h"

namespace tellurion {
namespace {

StateFileOptions stateFileOptions(const PropagationRequest &request)
{
    const SolarSystem &system = *request.system;
    StateFileOptions options{
        .part = request.part, .partCount = request.partCount, .isSynthetic = system.isSynthetic()};
    if (request.center)
        options.center = system.nameOf(*request.center);
    for (std::size_t body = 0; request.withElements && body < system.massiveCount(); ++body) {
        if (!request.center || body == *request.center)
            options.elementsGm += system.body(body).gm;
    }
    if (request.withElements && options.elementsGm == 0)
        throw UsageError(
            QString("--elements needs a massive centre, and %1 has no GM.").arg(options.center));
    for (std::size_t row = 0; row < request.written.size(); ++row) {
        const auto force =
            system.nonGravitational().find(request.written[row] - system.massiveCount());
        if (force != system.nonGravitational().end())
            options.nonGravitational[row] = force->second;
    }
    return options;
}

/// Says once what became of each body that is not "ok", up to a few of each kind.
class StatusWarnings {
public:
    void note(const SolarSystem &system, std::size_t body, const BodyState &state)
    {
        std::map<std::size_t, QString> &bodies = m_byStatus[state.status()];
        QString text = system.nameOf(body);
        if (const std::optional<std::size_t> struck = state.struckBody()) {
            text +=
                QString(state.time == system.body(body).epoch ? " starts inside %1" : " strikes %1")
                    .arg(system.nameOf(*struck));
        }
        bodies.try_emplace(body, state.hasEnded() ? text + " at " + state.time.toUtcText() : text);
    }

    void report(Task &task) const
    {
        for (const auto &[status, bodies] : m_byStatus) {
            QStringList examples;
            for (auto body = bodies.begin(); body != bodies.end() && examples.size() < 5; ++body)
                examples << body->second;
            task.warn(QString("%1 the status \"%2\": %3%4")
                          .arg(bodies.size() == 1 ? "1 body has"
                                                  : QString("%1 bodies have").arg(bodies.size()),
                               status, examples.join("; "), bodies.size() > 5 ? "; ..." : ""));
        }
    }

private:
    std::map<QString, std::map<std::size_t, QString>> m_byStatus;
};

/// After an impact a body rests where it struck, and so moves with the body that it struck.
State stateOrRestingPlace(const Ephemeris &ephemeris, const BodyState &body, Time time)
{
    const std::optional<std::size_t> struck = body.struckBody();
    if (!struck || !ephemeris.serves(body.time))
        return body.state;
    State state = ephemeris.state(*struck, time);
    state.position += body.state.position - ephemeris.state(*struck, body.time).position;
    return state;
}

void writeStates(const PropagationRequest &request, Propagator &propagator, StateWriter &writer,
                 Task &task)
{
    const SolarSystem &system = *request.system;
    const std::size_t massive = system.massiveCount();
    std::vector<Body> rows;
    rows.reserve(request.written.size());
    for (const std::size_t body : request.written) {
        rows.push_back(system.body(body));
        rows.back().name = system.nameOf(body);
    }
    std::vector<QString> statuses(rows.size(), "ok");
    StatusWarnings warnings;
    for (std::int64_t index = 0; index < request.dateCount(); ++index) {
        const Time time = request.date(index);
        const std::vector<BodyState> small = propagator.statesAt(time, task);
        task.report("Writing states", double(index) / double(request.dateCount()));
        const auto stateOf = [&](std::size_t body) {
            return body < massive
                       ? system.ephemeris().state(body, time)
                       : stateOrRestingPlace(system.ephemeris(), small[body - massive], time);
        };
        const State origin = request.center ? stateOf(*request.center) : State();
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const std::size_t body = request.written[row];
            rows[row].state = stateOf(body) - origin;
            if (body >= massive)
                statuses[row] = small[body - massive].status();
            if (statuses[row] != u"ok")
                warnings.note(system, body, small[body - massive]);
        }
        writer.write(time, rows, statuses);
    }
    warnings.report(task);
}

void runPropagate(Invocation &invocation)
{
    Task &task = invocation.task();
    const PropagationRequest request = readPropagationRequest(invocation);
    const auto writer = openStateWriter(invocation.text("output"), stateFileOptions(request));
    std::optional<AtomicFile> encounters;
    if (request.search)
        encounters.emplace(invocation.text("encounters"));

    const std::shared_ptr<Device> device = invocation.openDevice(Precision::Fp64);
    const std::unique_ptr<Queue> queue = device->createQueue();
    Propagator propagator(*device, *queue, request.system, request.integration, task);
    if (!request.search && request.dateCount() == 1)
        propagator.setCheckpointBytes(0);
    if (request.search && encounters) {
        std::vector<Approach> approaches = propagator.findApproaches(*request.search, task);
        // A small body that is only the centre comes after those that are written.
        std::erase_if(approaches, [&](const Approach &approach) {
            return request.written.empty() || approach.body > request.written.back();
        });
        writeFile(encounters->temporaryPath(), encounterCsv(*request.system, approaches));
    }
    writeStates(request, propagator, *writer, task);
    writer->commit();
    if (encounters)
        encounters->commit();
}

} // namespace

Command propagateCommand()
{
    return {
        .name = "propagate",
        .arguments = "FILE... --to T -o OUT.csv|OUT.h5|OUT.slf",
        .summary = "Integrate bodies to a date, and write their states and close approaches.",
        .flags =
            {{{"o", "output"}, "OUT", "The states: .csv, .h5 or .slf."},
             {{"to"}, "T", "The last date: ISO 8601 in UTC, or JD2461041.5 in TDB."},
             {{"from"},
              "T",
              "The first date of --every and --encounters. By default the session's date, else the "
              "data's epoch."},
             {{"every"}, "DAYS", "Write states at this interval, and at the last date."},
             {{"bodies"}, "BODY,...", "Write only these, by number, name or designation."},
             {{"part"}, "K/N", "Take the Kth of N shares of the small bodies, counting from 0."},
             {{"center"},
              "BODY",
              "The origin. The default is the barycenter, or the Sun with --elements."},
             {{"elements"}, "", "Also write osculating J2000 ecliptic elements."},
             {{"strict"}, "", "Fail on a row that cannot be read."},
             {{"encounters"}, "E.csv", "Write the small bodies' close approaches and impacts."},
             {{"with"}, "BODY", "The massive body that is approached. The default is the Earth."},
             {{"within"}, "AU", "The greatest distance of an approach. The default is 0.05."}},
        .readsFiles = true,
        .runsKernels = true,
        .run = runPropagate};
}

} // namespace tellurion
