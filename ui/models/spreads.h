#pragma once

#include "backends/engines/sky/spread_tracer.h"
#include "core/base/latest.h"
#include "ui/models/model.h"

#include <memory>
#include <vector>

namespace tellurion {

class Models;
class OrbitModel;

/// The uncertainties of the bodies that a view of the sky marks. The view that is drawn asks.
class Spreads : public Model {
public:
    struct Question {
        std::shared_ptr<const SolarSystem> system;
        Integration integration;
        std::vector<BodyIndex> bodies;
        Time time;

        bool operator==(const Question &) const = default;
    };
    /// Its result has one for each body.
    using Tracing = Latest<Question, std::vector<Spread>>;

    explicit Spreads(Models &models);

    void follow(const Scene &scene, Task &task) override;
    void wait(Task &task) override { m_latest.wait(task); }
    bool isBusy() const override { return m_latest.isBusy(); }

    void ask(const Question &question) { m_latest.ask(question); }
    /// It may be to an earlier question.
    const Tracing::Answer &answer() const { return *m_latest.answer(); }

private:
    std::vector<Spread> trace(const Question &question, Task &task);

    const OrbitModel &m_orbits;
    /// Only the job uses these two.
    Question m_traced = {};
    std::unique_ptr<SpreadTracer> m_tracer;
    Tracing m_latest;
};

} // namespace tellurion
