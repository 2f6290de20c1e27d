#include "ui/panels/orbits/sky_facts.h"

#include "core/settings/setting_keys.h"
#include "core/sky/figures.h"
#include "core/sky/sky_text.h"
#include "core/stage/site_choice.h"
#include "ui/models/simulation.h"

namespace tellurion {

QList<BodyFact> skyFactsOf(const Scene &scene, const Snapshot &snapshot, BodyIndex body)
{
    const SolarSystem &system = snapshot.system();
    const BodyState found = snapshot.state(body);
    try {
        const NamedSite site = SiteChoice::of(scene).resolve();
        if (found.hasEnded()
            || body == BodyIndex::ofMassive(indexOf(site.site.body, system.ephemeris())))
            return {};
        const SkyFigures seen =
            figuresOf(found.state, brightnessOf(system, body),
                      observerAt(site.site, snapshot.time(), system.ephemeris()));
        QList<BodyFact> facts{{"Seen from", site.name.isEmpty() ? site.description() : site.name},
                              {"RA", rightAscensionText(seen.raDegrees, 2)},
                              {"Dec", declinationText(seen.decDegrees, 1)}};
        if (!site.isCentre())
            facts.append({"Altitude", QString::number(seen.altitudeDegrees, 'f', 2) + "°"});
        if (std::isfinite(seen.magnitude))
            facts.append({"Magnitude", QString::number(seen.magnitude, 'f', 1)});
        return facts;
    } catch (const Error &) {
        return {}; // The Observe dock says what is wrong with the site.
    }
}

} // namespace tellurion
