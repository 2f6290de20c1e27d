#include "app/propagation/request.h"

#include "app/invocation.h"
#include "core/base/error.h"
#include "core/io/load.h"
#include "core/session/session.h"

#include <QFileInfo>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tellurion {
namespace {

void checkPropagateFlags(const Invocation &invocation)
{
    if (invocation.operands().empty())
        throw UsageError("name at least one file of bodies, or sample:solar-system.");
    invocation.required("to");
    const QFileInfo output(invocation.required("output"));
    if (!QStringList{"csv", "h5", "hdf5", "slf"}.contains(output.suffix().toLower()))
        throw UsageError(QString("%1 should end in .csv, .h5 or .slf.").arg(output.filePath()));
    for (const char *flag : {"with", "within"}) {
        if (invocation.has(flag) && !invocation.has("encounters"))
            throw UsageError(QString("--%1 needs --encounters.").arg(flag));
    }
    if (invocation.has("encounters")
        && QFileInfo(invocation.text("encounters")).absoluteFilePath() == output.absoluteFilePath())
        throw UsageError("-o and --encounters name the same file.");
}

void readPart(const Invocation &invocation, PropagationRequest &request)
{
    const auto [part, count] = invocation.integerPair("part", '/').value_or(std::pair(0, 1));
    if (part < 0 || part >= count || count > 1'000'000) {
        throw UsageError(QString("--part %1 is no share: K/N counts from 0/N to N-1/N, and N is at "
                                 "most a million.")
                             .arg(invocation.text("part")));
    }
    request.part = int(part);
    request.partCount = int(count);
}

struct PropagationInput {
    Bodies bodies;
    Settings settings; ///< a session's, then those of --set
    std::optional<Time> sessionDate;
};

void addSession(PropagationInput &input, const QString &path, Task &task)
{
    const Scene scene = loadSession(path, task).scene;
    for (const Dataset &dataset : scene.datasets) {
        if (dataset.bodies)
            appendBodies(input.bodies, *dataset.bodies);
    }
    input.settings.overlay(scene.settings);
    input.sessionDate = scene.clock.now;
}

PropagationInput loadOperands(Invocation &invocation)
{
    PropagationInput input;
    for (const Operand &operand : invocation.operands()) {
        if (isSessionFile(operand.text)) {
            addSession(input, operand.text, invocation.task());
            continue;
        }
        LoadedFile file = loadFile({operand.text, operand.overrides, invocation.has("strict")},
                                   invocation.task());
        if (file.bodies.rows.empty())
            throw Error(operand.text + ": it holds no bodies, so there is nothing to propagate");
        appendBodies(input.bodies, std::move(file.bodies));
    }
    input.settings.overlay(invocation.settings());
    return input;
}

std::vector<std::size_t> chosenBodies(const Invocation &invocation, const SolarSystem &system)
{
    std::vector<std::size_t> chosen;
    if (!invocation.has("bodies")) {
        chosen.resize(system.bodyCount());
        std::iota(chosen.begin(), chosen.end(), 0);
        return chosen;
    }
    for (const QString &query : invocation.text("bodies").split(',', Qt::SkipEmptyParts)) {
        const std::size_t body = system.find(query);
        if (std::find(chosen.begin(), chosen.end(), body) == chosen.end())
            chosen.push_back(body);
    }
    if (chosen.empty())
        throw UsageError("--bodies needs at least one number, name or designation.");
    std::stable_partition(chosen.begin(), chosen.end(),
                          [&](std::size_t body) { return body < system.massiveCount(); });
    return chosen;
}

std::optional<std::size_t> chosenCenter(const Invocation &invocation, const SolarSystem &system)
{
    if (!invocation.has("center"))
        return invocation.has("elements") ? std::optional<std::size_t>(0) : std::nullopt;
    const QString name = invocation.text("center");
    if (QStringList{"barycenter", "barycentre", "ssb"}.contains(name, Qt::CaseInsensitive))
        return std::nullopt;
    return system.find(name);
}

/// Keeps this part's share of the chosen small bodies, and the centre, and numbers them anew.
void narrowSystem(PropagationRequest &request, const std::vector<std::size_t> &chosen)
{
    const SolarSystem &system = *request.system;
    const std::size_t massive = system.massiveCount();
    const auto firstSmall = std::find_if(chosen.begin(), chosen.end(),
                                         [&](std::size_t body) { return body >= massive; });
    const std::ptrdiff_t count = chosen.end() - firstSmall;
    std::vector<std::size_t> small(firstSmall + count * request.part / request.partCount,
                                   firstSmall + count * (request.part + 1) / request.partCount);
    request.written.assign(chosen.begin(), firstSmall);
    for (std::size_t i = 0; i < small.size(); ++i)
        request.written.push_back(massive + i);
    if (request.center && *request.center >= massive) {
        const auto place =
            std::size_t(std::find(small.begin(), small.end(), *request.center) - small.begin());
        if (place == small.size())
            small.push_back(*request.center);
        request.center = massive + place;
    }
    for (std::size_t &body : small)
        body -= massive;
    if (small.size() < system.smallBodies().size() || !std::is_sorted(small.begin(), small.end()))
        request.system = std::make_shared<SolarSystem>(system.withSmallBodies(small));
}

} // namespace

std::int64_t PropagationRequest::dateCount() const
{
    // Two instants that are whole days apart in UTC are not quite so in TDB.
    constexpr double slackDays = 10 / Time::secondsPerDay;
    if (!everyDays || from == to)
        return 1;
    const double span = std::abs(to.daysSince(from)) - std::min(slackDays, *everyDays / 100);
    return std::max<std::int64_t>(std::int64_t(std::ceil(span / *everyDays)), 1) + 1;
}

Time PropagationRequest::date(std::int64_t index) const
{
    if (!everyDays || index + 1 == dateCount())
        return to;
    return from.plusDays(std::copysign(double(index) * *everyDays, to.daysSince(from)));
}

PropagationRequest readPropagationRequest(Invocation &invocation)
{
    checkPropagateFlags(invocation);
    PropagationRequest request;
    readPart(invocation, request);
    request.to = invocation.time("to").value_or(Time());
    request.everyDays = invocation.number("every", 1e-6, 1e6);
    request.withElements = invocation.has("elements");
    const std::optional<Time> from = invocation.time("from");
    const double withinAu =
        invocation.number("within", 1e-9, 1e6).value_or(ApproachSearch().withinAu);
    if (from && !request.everyDays && !invocation.has("encounters"))
        invocation.task().warn("--from has no effect without --every or --encounters");

    PropagationInput input = loadOperands(invocation);
    request.integration = integrationFrom(input.settings);
    request.system = std::make_shared<SolarSystem>(
        std::move(input.bodies), forceModelFrom(input.settings), invocation.task());
    const SolarSystem &system = *request.system;
    request.from = from.value_or(input.sessionDate.value_or(system.epoch()));
    system.ephemeris().requireServed(request.from);
    system.ephemeris().requireServed(request.to);
    request.center = chosenCenter(invocation, system);
    if (invocation.has("encounters")) {
        const std::size_t with =
            system.find(invocation.has("with") ? invocation.text("with") : "Earth");
        if (with >= system.massiveCount()) {
            throw Error(
                QString("--with needs a massive body, and %1 has no GM. Give it one in a state "
                        "file, however small")
                    .arg(system.nameOf(with)));
        }
        request.search = ApproachSearch{request.from, request.to, with, withinAu};
    }
    narrowSystem(request, chosenBodies(invocation, system));
    return request;
}

} // namespace tellurion
