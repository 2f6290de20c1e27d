#include "ui/render/orbits/orbit_lines.h"

#include "core/orbits/frames.h"
#include "ui/render/orbits/body_colors.h"

#include <numbers>

namespace tellurion {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

/// A two-body orbit, by the change in eccentric or hyperbolic anomaly from `state`, so that it goes
/// exactly through the body.
struct Conic {
    glm::dvec3 world;
    State state;
    double gm;
    double distance = glm::length(state.position);
    double a = 1 / (2 / distance - glm::dot(state.velocity, state.velocity) / gm);

    glm::dvec3 at(double anomaly) const
    {
        const auto sine = [&](double angle) { return a > 0 ? std::sin(angle) : std::sinh(angle); };
        const double versine = std::copysign(2 * std::pow(sine(anomaly / 2), 2), a);
        const double g = a * glm::dot(state.position, state.velocity) / gm * versine
                         + distance * std::sqrt(std::abs(a) / gm) * sine(anomaly);
        return world
               + (state.velocity * g - state.position * (a / distance * versine)) * metresPerAu;
    }
};

Conic conicOf(const Snapshot &snapshot, std::span<const Planet> planets, std::size_t body)
{
    const std::size_t parent = planets[body].parent;
    const std::vector<Body> &massive = snapshot.system().massive();
    return {planets[body].world, snapshot.massive()[body] - snapshot.massive()[parent],
            massive[body].gm + massive[parent].gm};
}

/// Brightest just behind the body.
void addConic(Strokes &strokes, const Conic &conic, const glm::vec4 &color, double faintest,
              double widthPoints)
{
    if (!std::isfinite(conic.a))
        return;
    const double reachAu = 4 * conic.distance + 100;
    const double turn = conic.a > 0 ? fullTurn : std::acosh(1 - reachAu / conic.a);
    const auto addPart = [&](double from, double to) {
        const auto pointAt = [&](double anomaly) {
            const double recency = from < 0 ? 1 + anomaly / turn : 0;
            return Strokes::CurvePoint{
                conic.at(anomaly),
                {glm::vec3(color), color.a * std::lerp(faintest, 1.0, std::pow(recency, 3))}};
        };
        strokes.addCurve(pointAt, from, to, 32, widthPoints);
    };
    addPart(-turn, 0);
    if (conic.a < 0)
        addPart(0, turn);
}

/// An orbit that is far larger than what the camera looks at is only a line across the picture.
double opacityOfOrbit(double metres, double eyeDistanceMetres)
{
    return 1 - glm::smoothstep(0.6, 2.4, std::log10(metres / eyeDistanceMetres));
}

/// The place at an angle on a circle about `pole`, from the unit vector `x` in its plane.
auto circleAbout(const glm::dvec3 &centre, const glm::dvec3 &pole, const glm::dvec3 &x,
                 double metres)
{
    return [=, y = glm::cross(pole, x)](double angle) {
        return centre + metres * (x * std::cos(angle) + y * std::sin(angle));
    };
}

/// Names a closed curve at its highest point that lies well inside the picture.
void addRingLabel(std::vector<Label> &labels, const Screen &screen,
                  const std::function<glm::dvec3(double)> &placeAt, const QString &text,
                  const glm::vec3 &ink)
{
    constexpr int tries = 72;
    std::optional<glm::dvec3> best;
    double highest = -HUGE_VAL;
    for (int i = 0; i < tries; ++i) {
        const glm::dvec3 world = placeAt(fullTurn * i / tries);
        const glm::dvec3 seen = screen.seen(world);
        const glm::dvec2 share = screen.pixelOf(seen) / screen.centre - 1.0;
        if (seen.z < 0 && std::abs(share.x) < 0.8 && std::abs(share.y) < 0.8 && share.y > highest) {
            highest = share.y;
            best = world;
        }
    }
    if (best)
        labels.push_back({*best, text, colorOf(ink), 0, true});
}

} // namespace

void addOrbitLines(Strokes &strokes, const Screen &screen, const Snapshot &snapshot,
                   std::span<const Planet> planets, double eyeDistanceMetres)
{
    for (std::size_t body = 1; body < planets.size(); ++body) {
        const Planet &planet = planets[body];
        const Planet &parent = planets[planet.parent];
        const double metres = glm::distance(planet.world, parent.world);
        const double opacity = glm::smoothstep(5.0, 22.0, screen.pointsAcross(metres, parent.world))
                               * opacityOfOrbit(metres, eyeDistanceMetres);
        if (const Conic conic = conicOf(snapshot, planets, body);
            planet.looks.isMajor && opacity > 0 && conic.a > 0)
            addConic(strokes, conic, {inkOf(planet, screen), 0.85 * opacity},
                     planet.parent == 0 ? 0.3 : 0.5, 1.15);
    }
}

void addPinnedOrbit(Strokes &strokes, const Snapshot &snapshot, BodyIndex body,
                    const glm::vec3 &ink, double eyeDistanceMetres)
{
    const BodyState found = snapshot.state(body);
    const Conic conic{found.state.position * metresPerAu, found.state - snapshot.massive()[0],
                      snapshot.system().massive()[0].gm};
    const double opacity = opacityOfOrbit(conic.distance * metresPerAu, eyeDistanceMetres);
    if (!found.hasEnded() && opacity > 0)
        addConic(strokes, conic, {ink, opacity}, 0.55, 1.6);
}

void addGroundTrack(Strokes &strokes, const Satellite &satellite, Time time, const Planet &earth,
                    const glm::vec3 &ink)
{
    // Above the highest ground, which would hide it.
    constexpr double heightMetres = 10e3;
    const auto path = satellite.pathOverEarth(time);
    const std::optional<glm::dvec3> present = path(0);
    if (!present)
        return;
    const Figure figure = earth.figure();
    const double periodDays = std::min(1 / satellite.elements().turnsPerDay, 1.0);
    const auto pointAt = [&](double days) {
        const std::optional<glm::dvec3> place = path(days);
        const MapPoint below = figure.locate(place.value_or(*present)).lonLatDegrees;
        return Strokes::CurvePoint{earth.world + earth.axes * figure.position(below, heightMetres),
                                   {ink, place ? 0.6 - 0.35 * std::abs(days) / periodDays : 0}};
    };
    strokes.addCurve(pointAt, -periodDays / 2, periodDays, 48, 1);
    strokes.addRing(pointAt(0).world, 2.5, {ink, 0.8});
}

void addEarthRings(Strokes &strokes, std::vector<Label> &labels, const Screen &screen,
                   const Snapshot &snapshot, std::span<const Planet> planets,
                   double eyeDistanceMetres)
{
    constexpr double geostationaryMetres = 42'164e3;
    constexpr double leastNamedPoints = 35;
    const Ephemeris &ephemeris = snapshot.system().ephemeris();
    if (!ephemeris.earth())
        return;
    const Planet &earth = planets[*ephemeris.earth()];
    const double ringPoints = screen.pointsAcross(geostationaryMetres, earth.world);
    // Seen from within, it would only be a line across the globe.
    const double opacity =
        glm::smoothstep(8.0, 20.0, ringPoints)
        * glm::smoothstep(1.3, 2.0,
                          glm::distance(screen.eye.origin, earth.world) / geostationaryMetres);
    const glm::vec3 grey(screen.isDark ? 0.7F : 0.35F);
    // From the equinox and not from Greenwich, so that its label stays where it is.
    const glm::dvec3 x = glm::normalize(glm::cross(glm::dvec3(0, 1, 0), earth.axes[2]));
    const auto ringAt = circleAbout(earth.world, earth.axes[2], x, geostationaryMetres);
    if (opacity > 0)
        strokes.addCurve(ringAt, {grey, 0.6 * opacity}, 0, fullTurn, 16, 1);
    if (opacity > 0.5 && ringPoints > leastNamedPoints)
        addRingLabel(labels, screen, ringAt, "Geostationary ring", grey);

    if (!ephemeris.moon() || planets[*ephemeris.moon()].parent != ephemeris.earth())
        return;
    const Conic moon = conicOf(snapshot, planets, *ephemeris.moon());
    const double metres = moon.distance * metresPerAu;
    if (moon.a > 0 && opacityOfOrbit(metres, eyeDistanceMetres) > 0.8
        && screen.pointsAcross(metres, earth.world) > 2 * leastNamedPoints)
        addRingLabel(
            labels, screen, [&](double anomaly) { return moon.at(anomaly); }, "Moon's orbit", grey);
}

void addDistanceRings(Strokes &strokes, std::vector<Label> &labels, const Screen &screen,
                      const Planet &sun, double eyeDistanceMetres)
{
    const glm::dvec3 pole = eclipticToIcrf(glm::dvec3(0, 0, 1));
    const glm::dvec3 right = screen.eye.rotation[0] - pole * glm::dot(pole, screen.eye.rotation[0]);
    if (glm::length(right) < 0.01)
        return;
    const glm::vec3 grey(screen.isDark ? 0.62F : 0.4F);
    for (int power = 2; power <= 5; ++power) {
        const double metres = std::pow(10.0, power) * metresPerAu;
        const double opacity = glm::smoothstep(15.0, 50.0, screen.pointsAcross(metres, sun.world))
                               * glm::smoothstep(1.2, 2.0, eyeDistanceMetres / metres);
        if (opacity <= 0)
            continue;
        const auto ringAt = circleAbout(sun.world, pole, glm::normalize(right), metres);
        strokes.addCurve(ringAt, {grey, 0.5 * opacity}, 0, fullTurn, 16, 1);
        if (opacity > 0.5)
            labels.push_back({ringAt(0), distanceText(metres)});
    }
}

} // namespace tellurion
