#include "ui/models/risk_model.h"

#include "core/settings/risk_settings.h"
#include "ui/models/models.h"

namespace tellurion {
namespace {

/// Throws Error.
RiskRequest riskRequestOf(const Settings &settings, const SolarSystem &system)
{
    constexpr double usualDays = 10 * Time::daysPerYear;
    const QString body = *settings[setting::riskBody];
    const Time start = std::max(system.covarianceOf(system.find(body)).epoch, builtInEpoch);
    RiskRequest request{.to = std::min(start.plusDays(usualDays), system.ephemeris().latest()),
                        .bodies = QStringList(body),
                        .clones = std::llround(settings[setting::riskClones]),
                        .seed = std::llround(settings[setting::riskSeed]),
                        .withinAu = settings[setting::riskWithin]};
    if (const std::optional<QString> text = settings[setting::riskTo]) {
        const std::optional<Time> to = Time::parse(*text);
        if (!to)
            throw Error(
                QString("⟦risk.to⟧ takes a date such as 2033-01-01, not \"%1\".").arg(*text));
        request.to = *to;
    }
    if (const std::optional<QString> with = settings[setting::riskWith])
        request.with = with->split(',', Qt::SkipEmptyParts);
    return request;
}

} // namespace

RiskModel::RiskModel(Models &models)
    : m_models(models), m_latest(
                            [device = models.orbitDevice()](const RiskQuestion &asked, Task &task) {
                                if (!asked.problem.isEmpty())
                                    throw Error(asked.problem);
                                return asked.system ? assessRisk(*asked.system, asked.integration,
                                                                 asked.request, *device, task)
                                                    : Risk();
                            },
                            models.wakeFor(OrbitView))
{
}

void RiskModel::want(const Scene &scene)
{
    m_isWanted = true;
    m_asked = {};
    if (const auto &shown = m_models.orbits.shown(); shown && scene.settings[setting::riskBody]) {
        m_asked.system = shown->simulation().system();
        m_asked.integration = shown->simulation().inputs().integration;
        try {
            m_asked.request = riskRequestOf(scene.settings, *m_asked.system);
        } catch (const Error &error) {
            m_asked.problem = error.message();
        }
    }
    m_latest.ask(m_asked, Superseded::Cancel);
}

void RiskModel::follow(const Scene &scene, Task &task)
{
    m_latest.collect(task);
    if (m_isWanted)
        want(scene);
}

std::shared_ptr<const RiskModel::Answer> RiskModel::answer() const
{
    return m_asked.system && m_latest.answer()->question == m_asked ? m_latest.answer() : nullptr;
}

QString probabilityText(const Encounter &encounter)
{
    // To the second digit of the interval's width, which says how much of the number is known.
    const double width = 100 * (encounter.probabilityHigh - encounter.probabilityLow);
    const int decimals = std::clamp(1 - int(std::floor(std::log10(std::max(width, 1e-12)))), 0, 12);
    const auto percent = [&](double share) { return QString::number(100 * share, 'f', decimals); };
    if (encounter.impacts == 0)
        return QString("under %1%").arg(percent(encounter.probabilityHigh));
    return QString("%1% (%2 to %3)")
        .arg(percent(encounter.probability), percent(encounter.probabilityLow),
             percent(encounter.probabilityHigh));
}

} // namespace tellurion
