#include "core/stage/pinned_bodies.h"

#include "core/base/error.h"
#include "core/orbits/elements.h"
#include "core/settings/orbit_view_settings.h"
#include "core/settings/setting_keys.h"

namespace tellurion {
namespace {

std::vector<BodyIndex> bodiesOfSmallFiles(const SolarSystem &system, const BodyStyle &style)
{
    constexpr std::size_t mostPinned = 12;
    if (system.smallCount() > mostPinned || style.isFiltered() || style.isAtSemiMajorAxis)
        return {};
    std::vector<BodyIndex> bodies = system.listedBodies();
    std::erase_if(bodies, [&](BodyIndex body) {
        return body.isMassive() && isMajorBody(system, body.massive());
    });
    return bodies.size() > mostPinned ? std::vector<BodyIndex>() : bodies;
}

} // namespace

bool isMajorBody(const SolarSystem &system, std::size_t massive)
{
    // Between Pluto's share of the Sun's mass and that of Ceres.
    constexpr double leastMajorMass = 2e-9;
    return system.massive()[massive].gm > leastMajorMass * system.massive()[0].gm;
}

std::vector<BodyIndex> pinnedBodies(const SolarSystem &system, const Settings &settings,
                                    QStringList &problems)
{
    const std::optional<QString> names = settings[setting::bodiesPinned];
    if (!names)
        return bodiesOfSmallFiles(system, bodyStyleFrom(settings));
    std::vector<BodyIndex> bodies;
    for (const QString &given : names->split(',')) {
        const QString name = given.trimmed();
        if (name.isEmpty() || name == "none")
            continue;
        try {
            for (const BodyIndex body : system.findAll(name)) {
                if (std::ranges::count(bodies, body) == 0)
                    bodies.push_back(body);
            }
        } catch (const Error &error) {
            problems << "⟦bodies.pinned⟧: " + error.message();
        }
    }
    return bodies;
}

QString pinnedText(const SolarSystem &system, std::span<const BodyIndex> bodies)
{
    QStringList names;
    for (const BodyIndex body : bodies) {
        const QString query = system.queryFor(body);
        names << (query.contains(',') ? system.numberSignOf(body) : query);
    }
    return names.isEmpty() ? "none" : names.join(',');
}

double reachOfOrbitsAu(const SolarSystem &system, std::span<const BodyIndex> bodies,
                       const std::function<glm::dvec3(BodyIndex)> &positionAu)
{
    constexpr double farthestWholeAu = 60;
    double reachAu = 1.02;
    for (const BodyIndex body : bodies) {
        if (body.isSun())
            continue;
        const Elements orbit = elementsFromState(system.body(body).state, system.massive()[0].gm);
        const double aphelionAu = orbit.semiMajorAxisAu() * (1 + orbit.eccentricity);
        const bool isWhole = orbit.eccentricity < 1 && aphelionAu < farthestWholeAu;
        reachAu = std::max(reachAu, isWhole ? aphelionAu : glm::length(positionAu(body)));
    }
    return reachAu;
}

} // namespace tellurion
