#pragma once

#include "core/base/latest.h"
#include "core/scene/measurements.h"
#include "operations/visibility.h"
#include "ui/models/model.h"

namespace tellurion {

class Models;

/// All that a site's report depends on.
struct SiteReportQuestion {
    /// With no terrain if the scene has no site.
    static SiteReportQuestion of(const Scene &scene);

    HorizonRequest place;
    TimeSpan span = {};
    double stepDays = 0;

    bool operator==(const SiteReportQuestion &) const = default;
};

struct SiteReport {
    Skyline skyline;
    std::vector<SiteVisibility> bodies; ///< those of siteBodiesOf
};

/// The Sun, and the Earth or from there the Moon.
QStringList siteBodiesOf(const Terrain &terrain);

/// The skyline of a scene's site, and when the bodies are above it. No picture shows it.
class SiteModel : public Model {
public:
    using Answer = Latest<SiteReportQuestion, SiteReport>::Answer;

    explicit SiteModel(Models &models);

    void follow(const Scene &scene, Task &task) override;
    void wait(Task &) override {}
    bool isBusy() const override { return m_reports.isBusy(); }

    const std::shared_ptr<const Answer> &answer() const { return m_reports.answer(); }

private:
    Latest<SiteReportQuestion, SiteReport> m_reports;
};

} // namespace tellurion
