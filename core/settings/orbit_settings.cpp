#include "core/settings/orbit_settings.h"

#include "core/settings/setting_keys.h"

namespace tellurion {

std::vector<SettingSpec> orbitSettings()
{
    using Kind = SettingSpec::Kind;
    return {
        {.key = setting::orbitsIntegrator.key,
         .label = "Integrator",
         .kind = Kind::Choice,
         .defaultValue = "auto",
         .choices = {"auto", "adaptive", "abm4", "abm8", "abm10", "abm11", "abm12", "abm16",
                     "kepler"},
         .help =
             "How small bodies move. auto gives each the fastest method that keeps it accurate; "
             "adaptive is its slower tier alone; abmN is Adams-Bashforth-Moulton of order N at a "
             "fixed step; kepler leaves out every force but the Sun's."},
        {.key = setting::orbitsStepDays.key,
         .label = "Fixed step",
         .kind = Kind::Number,
         .defaultValue = "0.125",
         .unit = "days",
         .minimum = 0.0001,
         .maximum = 64,
         .help = "The step of the abm integrators."},
        {.key = setting::orbitsRelativity.key,
         .label = "Relativity",
         .kind = Kind::Switch,
         .defaultValue = "on",
         .help =
             "First-order general relativity: among the massive bodies, and from the Sun on the "
             "small ones."},
        {.key = setting::orbitsMassiveAsteroids.key,
         .label = "Massive asteroids",
         .kind = Kind::Switch,
         .defaultValue = "on",
         .help = "The pull of the 16 heaviest asteroids, in the built-in system. Off is faster and "
                 "less accurate."},
        {.key = setting::orbitsKeepDuplicates.key,
         .label = "Keep duplicates",
         .kind = Kind::Switch,
         .defaultValue = "off",
         .help = "Keep every row of one number or designation, so that two solutions can be "
                 "compared. Off, the first counts."},
    };
}

Integration integrationFrom(const Settings &settings)
{
    const QString name = settings[setting::orbitsIntegrator].text;
    Integration integration;
    if (name.startsWith("abm")) {
        integration.method = Integration::Method::Adams;
        integration.order = name.mid(3).toInt();
        integration.stepDays = settings[setting::orbitsStepDays];
    } else if (name == "adaptive") {
        integration.method = Integration::Method::Adaptive;
    } else if (name == "kepler") {
        integration.method = Integration::Method::Kepler;
    }
    return integration;
}

SystemOptions systemOptionsFrom(const Settings &settings)
{
    return {settings[setting::orbitsRelativity], settings[setting::orbitsMassiveAsteroids],
            settings[setting::orbitsKeepDuplicates]};
}

} // namespace tellurion
