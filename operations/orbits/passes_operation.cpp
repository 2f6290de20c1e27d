#include "core/base/error.h"
#include "core/base/task.h"
#include "core/orbits/satellite.h"
#include "core/scene/scene.h"
#include "core/settings/setting_keys.h"
#include "core/stage/site_choice.h"
#include "operations/ephemeris.h"
#include "operations/operation.h"
#include "operations/passes.h"
#include "operations/propagate.h"

namespace tellurion {

namespace {

class PassesOperation : public Operation {
public:
    PassesOperation()
        : Operation({.name = "passes",
                     .label = "Passes",
                     .summary = "List when bodies rise, culminate and set at a site, above its "
                                "skyline if it is on a terrain.",
                     .examples = {{"Table"}},
                     .precision = Precision::Fp64})
    {
        bodies(m_input, "Files of bodies, and perhaps the site's terrain and its surroundings.")
            .positional()
            .alsoTaking("terrain");
        text({"site", "Site",
              "An observatory's MPC code or name, LON,LAT,HEIGHT_M, or X,Y on a terrain."},
             m_site)
            .required()
            .shownAs("SITE")
            .hasDefaultInPython = true;
        date({"from", "From", "The first date."}, m_span.first)
            .required()
            .orClock()
            .hasDefaultInPython = true;
        date({"to", "To", "The last date."}, m_span.last).required().orClock(1).hasDefaultInPython =
            true;
        names({"bodies", "Bodies",
               "These, the Sun, the Moon and planets included, in place of the files' bodies."},
              m_bodies);
        number({"above", "Above", "The least altitude of a body's centre, without refraction."},
               m_aboveDegrees, "°", {-90, 90});
        datasets({"terrain", "Terrain", "The terrain that the site is on, and its surroundings."},
                 {"terrain"}, m_ground)
            .offered(Offer::NotInCommands);
        output({"output", "Output", "Write the table to .csv or .h5."}, m_output, {"csv", "h5"});
    }

private:
    bool isSmall(const Call &call) const override
    {
        return m_bodies || !mayNeedGpu(call.operands, yearsUntil(m_span.last), 1);
    }

    /// Python and JSON may drop the zeros before a code.
    QString site() const
    {
        return m_site.toUInt() > 0 || m_site == "0" ? m_site.rightJustified(3, '0') : m_site;
    }

    void check(const Environment &) const override
    {
        constexpr double mostDays = 3660;
        if (const double days = m_span.last.daysSince(m_span.first); days <= 0 || days > mostDays)
            throw UsageError("⟦to⟧ must be after ⟦from⟧, by ten years at most.");
        if (!terrainPointIn(m_site) && siteNamed(site()).isCentre())
            throw UsageError("nothing rises at the Earth's centre. Give a ⟦site⟧ on the ground.");
    }

    /// The site's terrain and its surroundings are chosen as in the window.
    void placeSite(PassRequest &request, Run &run) const
    {
        Scene scene;
        scene.datasets = m_ground;
        for (const TerrainPointer &ground : m_input.terrains)
            scene.add({.name = ground->name(), .data = ground});
        scene.settings.set(setting::skySite.key, site());
        const SiteChoice choice = SiteChoice::of(scene);
        if (const auto point = terrainPointIn(m_site);
            point && !choice.terrain && !scene.datasets.empty())
            siteOn(*scene.datasets.front().terrain(), *point); // says that it lies outside
        request.site = choice.resolve().site;
        request.skyline =
            skylineOfSite(choice, choice.surroundingsIn(scene), run.device(), run.task);
        if (!request.skyline && !scene.datasets.empty())
            run.task.warn("no terrain has a height at the site, so its horizon is taken as level");
    }

    Result run(Run &run) override
    {
        const auto system = std::make_shared<SolarSystem>(
            bodiesOrSample(m_input.bodies, m_bodies.value_or(QStringList()), run.task),
            systemOptionsFrom(m_input.settings), run.task);
        PassRequest request{system,
                            integrationFrom(m_input.settings),
                            m_bodies ? findBodies(*system, *m_bodies) : system->listedBodies(),
                            {},
                            m_span,
                            m_aboveDegrees};
        system->ephemeris().requireServed(m_span.first);
        system->ephemeris().requireServed(m_span.last);
        Device &device = run.device(request.work());
        placeSite(request, run);
        const BodyIndex home =
            BodyIndex::ofMassive(indexOf(request.site.body, system->ephemeris()));
        if (std::erase(request.bodies, home) > 0 && m_bodies)
            throw Error(system->nameOf(home) + " is not in this sky: the site is on it.");
        if (request.bodies.empty())
            throw UsageError("name a file of bodies, or some planets with ⟦bodies⟧.");

        std::vector<std::size_t> small;
        for (const BodyIndex body : request.bodies) {
            if (satelliteOf(*system, body))
                small.push_back(body.small());
        }
        warnOfOldElements(system->withSmallBodies(small), m_span, run.task);
        const Table table = tableOf(system, findPasses(request, device, run.task));
        run.write(m_output, table);
        return {.kind = "Table",
                .tables = {{"rows", table}},
                .tablesInJson = {"rows"},
                .mainTable = "rows"};
    }

    OpenedBodies m_input;
    QString m_site;
    TimeSpan m_span;
    std::optional<QStringList> m_bodies;
    double m_aboveDegrees = 0;
    std::vector<Dataset> m_ground;
    QString m_output;
};

} // namespace

OperationMaker passesOperation()
{
    return makeOperation<PassesOperation>;
}

} // namespace tellurion
