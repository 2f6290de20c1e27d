#include "core/io/tables/approach_tables.h"
#include "core/text/aligned.h"
#include "operations/operation.h"
#include "operations/propagate.h"
#include "operations/risk.h"

namespace tellurion {
namespace {

Result resultOf(const Encounter &encounter)
{
    const Table plane =
        Tabulate(encounter.sample)
            .whole("clone", &ClonePass::clone)
            .number("xi_km", 3, [](const ClonePass &pass) { return pass.point.xiKm; })
            .number("zeta_km", 3, [](const ClonePass &pass) { return pass.point.zetaKm; })
            .flag("impact", &ClonePass::isImpact)
            .table();
    return {"Encounter",
            {{"body", encounter.bodyName},
             {"with", encounter.withName},
             {"utc", encounter.time.toUtcText()},
             {"nominal_km", encounter.nominalKm.value_or(NAN)},
             {"sigma_km", encounter.sigmaKm},
             {"min_km", encounter.minKm},
             {"v_infinity_km_s", encounter.vInfinityKmPerSecond.value_or(NAN)},
             {"impacts", qint64(encounter.impacts)},
             {"probability", encounter.probability},
             {"probability_low", encounter.probabilityLow},
             {"probability_high", encounter.probabilityHigh},
             {"passes", qint64(encounter.passes)}},
            {{"b_plane", plane}}};
}

QString listingOf(const Risk &risk, double withinAu)
{
    const auto fixed = [](std::optional<double> value, int decimals) {
        return value ? QString::number(*value, 'f', decimals) : "-";
    };
    const auto percent = [](double share) { return QString::number(100 * share, 'g', 4) + '%'; };
    QList<QStringList> rows{{"body", "with", "utc", "nominal_km", "sigma_km", "min_km",
                             "v_infinity_km_s", "impacts", "probability", "95% interval"}};
    for (const Encounter &one : risk.encounters) {
        rows.append({one.bodyName, one.withName, one.time.toUtcText(), fixed(one.nominalKm, 1),
                     fixed(one.sigmaKm, 1), fixed(one.minKm, 1), fixed(one.vInfinityKmPerSecond, 3),
                     QString::number(one.impacts), percent(one.probability),
                     percent(one.probabilityLow) + " to " + percent(one.probabilityHigh)});
    }
    return (risk.encounters.empty() ? QString("No clone comes within %1 au.").arg(withinAu)
                                    : aligned(rows))
           + QString("\n\nMonte Carlo from the given covariance, with %1 clones, seed %2 and no "
                     "atmosphere. It is no official assessment.")
                 .arg(risk.clones)
                 .arg(risk.seed);
}

Result resultOf(Risk risk, double withinAu)
{
    Result result{.kind = "Risk",
                  .figures = {{"clones", qint64(risk.clones)}, {"seed", qint64(risk.seed)}},
                  .tables = {{"impacts", {}}},
                  .partsName = "encounters",
                  .listing = listingOf(risk, withinAu)};
    std::vector<Report> rows;
    for (const Encounter &encounter : risk.encounters)
        rows.push_back(result.parts.emplace_back(resultOf(encounter)).figures);
    result.tables["table"] = Table::of(rows, resultOf(Encounter()).figures);
    result.detail = std::move(risk);
    return result;
}

class RiskOperation : public Operation {
public:
    RiskOperation()
        : Operation({.name = "risk",
                     .label = "Impact risk",
                     .summary = "Follow clones of an uncertain orbit, and tell how likely an "
                                "impact is, and where.",
                     .examples = {resultOf(Risk{0, 0, {Encounter()}}, 0)},
                     .precision = Precision::Fp64})
    {
        bodies(m_input, "Name at least one orbit file with a covariance, or sample:2024-yr4.")
            .required();
        date({"to", "Until",
              "The last date of the search. In a scene it is by default ten years after the "
              "orbit's epoch, and 2036 at the earliest."},
             m_to)
            .required()
            .isRequiredInScene = false;
        date({"from", "From",
              "Its first date. By default each orbit's epoch. An impact on the way there counts "
              "too."},
             m_request.from);
        names({"bodies", "Bodies", "Only these. By default all that have a covariance."},
              m_request.bodies);
        number({"clones", "Clones", "For each body. Clone 0 is the nominal orbit."},
               m_request.clones, "", {1, 4e9});
        number({"seed", "Seed", "One seed gives the same clones on every device."}, m_request.seed,
               "", RiskRequest::seedRange);
        names({"with", "With", "The massive targets. By default the Earth and the Moon."},
              m_request.with);
        number({"within", "Within", "The greatest distance of a pass."}, m_request.withinAu, "au",
               withinAuRange);
        output({"output", "Output",
                "Each impact's entry: .csv, .geojson, .h5, or - for standard output."},
               m_output, {"csv", "geojson", "h5"});
    }

private:
    bool isSmall(const Call &) const override { return m_request.clones < 100'000; }

    Time usualEnd(const SolarSystem &system) const
    {
        Time start = builtInEpoch;
        for (const BodyIndex body :
             m_request.bodies ? findBodies(system, *m_request.bodies) : system.uncertainBodies())
            start = std::max(start, system.covarianceOf(body).epoch);
        return std::min(start.plusDays(10 * Time::daysPerYear), system.ephemeris().latest());
    }

    Result run(Run &run) override
    {
        const auto system = std::make_shared<const SolarSystem>(
            m_input.bodies, systemOptionsFrom(m_input.settings), run.task);
        m_request.to = m_to ? *m_to : usualEnd(*system);
        ImpactSink sink;
        if (TableSink *table = run.stream("impacts", m_output)) {
            sink = [&, table](BodyIndex body, BodyIndex with, std::span<const Impact> impacts) {
                table->add(tableOf(system, body, with, impacts));
            };
            sink({}, {}, {});
        }
        Risk risk = assessRisk(*system, integrationFrom(m_input.settings), m_request,
                               run.device(workOf(*system, m_request)), run.task, sink);
        risk.system = system;
        Result result = resultOf(std::move(risk), m_request.withinAu);
        result.defaults = {{"to", m_request.to.toDateText()},
                           {"from", "its epoch"},
                           {"with", "Earth,Moon"},
                           {"bodies", "all"}};
        return result;
    }

    OpenedBodies m_input;
    RiskRequest m_request;
    std::optional<Time> m_to;
    QString m_output;
};

} // namespace

OperationMaker riskOperation()
{
    return makeOperation<RiskOperation>;
}

} // namespace tellurion
