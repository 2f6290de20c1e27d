#include "tests/support/orbits.h"

#include <numbers>
#include <random>

using namespace tellurion;

class ElementsTest : public QObject {
    Q_OBJECT

private slots:
    /// JPL Horizons gives both forms of Ceres at JD 2459740.5.
    void ceresMatchesHorizonsBothWays()
    {
        constexpr double degree = std::numbers::pi / 180;
        const State state{{-8.354726583796999E-01, 2.455132459520164E+00, 2.314862198331841E-01},
                          {-1.000026022185188E-02, -4.171663864644086E-03, 1.710462301123233E-03}};
        Elements given{2.549012173144731, 7.857509431507990E-02, 10.58712597794349 * degree,
                       80.26775296710701 * degree, 73.56968535036279 * degree};
        given.setMeanAnomaly(321.4371287399738 * degree, sunGm);
        VERIFY_BELOW(glm::distance(stateFromElements(given, sunGm).position, state.position),
                     1e-13);

        const Elements found = elementsFromState(state, sunGm);
        VERIFY_NEAR(found.semiMajorAxisAu(), 2.766380805878023, 1e-13);
        VERIFY_NEAR(found.argumentOfPerihelion, given.argumentOfPerihelion, 1e-12);
        VERIFY_NEAR(found.meanAnomaly(sunGm) / degree, 321.4371287399738, 1e-10);
        VERIFY_NEAR(found.daysSincePerihelion, 2459740.5 - 2459920.525171203, 1e-8);
    }

    void parabolaFollowsBarkersEquation()
    {
        const double days = std::sqrt(2 / sunGm) * (3 + 27.0 / 3);
        const State state = stateFromElements({1, 1, 0, 0, 0, days}, sunGm);
        VERIFY_BELOW(glm::distance(state.position, glm::dvec3(1 - 9, 2 * 3, 0)), 1e-13);
    }

    void hyperbolaFollowsKeplersEquation()
    {
        const double days = (3 * std::sinh(6.0) - 6) / std::sqrt(sunGm);
        VERIFY_NEAR(stateFromElements({2, 3, 0, 0, 0, days}, sunGm).position.x, 3 - std::cosh(6.0),
                    1e-11);
    }

    void everyConicRoundTrips()
    {
        std::mt19937 random(3);
        std::uniform_real_distribution<double> unit;
        for (const double e : {0.0, 1e-9, 0.3, 0.5, 0.99, 1 - 1e-10, 1.0, 1 + 1e-10, 1.2, 40.0}) {
            for (int i = 0; i < 200; ++i) {
                const double tilt = i < 20 ? i % 2 * std::numbers::pi : 3 * unit(random);
                const Elements elements{
                    std::pow(10, 3 * unit(random) - 2), e, tilt, 6 * unit(random), 6 * unit(random),
                    4000 * (unit(random) - 0.5)};
                const State state = stateFromElements(elements, sunGm);
                const State again = stateFromElements(elementsFromState(state, sunGm), sunGm);
                VERIFY_BELOW(glm::distance(state.position, again.position)
                                 / glm::length(state.position),
                             1e-9);

                Elements later = elements;
                later.daysSincePerihelion += 100;
                const glm::dvec3 expected = stateFromElements(later, sunGm).position;
                VERIFY_BELOW(glm::distance(keplerDrift(state, sunGm, 100).position, expected)
                                 / glm::length(expected),
                             1e-8);
            }
        }
    }

    void eclipticPoleIsAtEighteenHours()
    {
        const glm::dvec3 pole = eclipticToIcrf(glm::dvec3(0, 0, 1));
        VERIFY_BELOW(pole.y, 0);
        VERIFY_NEAR(std::asin(pole.z) * 180 / std::numbers::pi, 90 - 84381.448 / 3600, 1e-12);
    }
};

REGISTER_TEST(ElementsTest)
#include "elements_test.moc"
