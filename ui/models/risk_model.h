#pragma once

#include "core/base/latest.h"
#include "operations/risk.h"
#include "ui/models/model.h"

namespace tellurion {

class Models;

struct RiskQuestion {
    std::shared_ptr<const SolarSystem> system; ///< null if nothing is asked
    Integration integration;
    RiskRequest request;
    QString problem; ///< with the settings, which is then the answer

    bool operator==(const RiskQuestion &) const = default;
};

/// Assesses what the risk.* settings ask, in the system that is shown.
class RiskModel : public Model {
public:
    using Answer = Latest<RiskQuestion, Risk>::Answer;

    explicit RiskModel(Models &models);

    /// It starts only once it is wanted, so that a picture with no corridor in it does not wait.
    void want(const Scene &scene);
    /// Null until the question that was last asked has its answer, or its failure.
    std::shared_ptr<const Answer> answer() const;
    Task::Progress progress() const { return m_latest.progress(); }

    void follow(const Scene &scene, Task &task) override;
    void wait(Task &task) override { m_latest.wait(task); }
    bool isBusy() const override { return m_latest.isBusy(); }

private:
    const Models &m_models;
    bool m_isWanted = false;
    RiskQuestion m_asked;
    Latest<RiskQuestion, Risk> m_latest;
};

/// "0.95% (0.89 to 1.01)", or without an impact "under 0.0037%".
QString probabilityText(const Encounter &encounter);

} // namespace tellurion
