#include "core/scene/orbit_settings.h"

#include "core/scene/settings.h"

namespace tellurion {

std::vector<SettingSpec> orbitSettings()
{
    using Kind = SettingSpec::Kind;
    return {
        {.key = "orbits.integrator",
         .label = "Integrator",
         .kind = Kind::Choice,
         .defaultValue = "auto",
         .choices = {"auto", "adaptive", "abm4", "abm8", "abm10", "abm11", "abm12", "abm16",
                     "kepler"},
         .help =
             "How small bodies move. auto gives each the fastest method that keeps it accurate; "
             "adaptive is its slower tier alone; abmN is Adams-Bashforth-Moulton of order N at a "
             "fixed step; kepler leaves out every force but the Sun's."},
        {.key = "orbits.step_days",
         .label = "Fixed step",
         .kind = Kind::Number,
         .defaultValue = "0.125",
         .unit = "days",
         .minimum = 0.0001,
         .maximum = 64,
         .help = "The step of the abm integrators."},
        {.key = "orbits.relativity",
         .label = "Relativity",
         .kind = Kind::Switch,
         .defaultValue = "on",
         .help =
             "First-order general relativity: among the massive bodies, and from the Sun on the "
             "small ones."},
        {.key = "orbits.massive_asteroids",
         .label = "Massive asteroids",
         .kind = Kind::Switch,
         .defaultValue = "on",
         .help = "The pull of the 16 heaviest asteroids, in the built-in system. Off is faster and "
                 "less accurate."},
    };
}

Integration integrationFrom(const Settings &settings)
{
    const QString name = settings.text("orbits.integrator");
    Integration integration;
    if (name.startsWith("abm")) {
        integration.method = Integration::Method::Adams;
        integration.order = name.mid(3).toInt();
        integration.stepDays = settings.number("orbits.step_days");
    } else if (name == "adaptive") {
        integration.method = Integration::Method::Adaptive;
    } else if (name == "kepler") {
        integration.method = Integration::Method::Kepler;
    }
    return integration;
}

ForceModel forceModelFrom(const Settings &settings)
{
    return {settings.isOn("orbits.relativity"), settings.isOn("orbits.massive_asteroids")};
}

} // namespace tellurion
