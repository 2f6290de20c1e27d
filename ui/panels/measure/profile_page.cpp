#include "core/base/atomic_file.h"
#include "core/terrain/terrain.h"
#include "ui/panels/measure/ground_tool.h"
#include "ui/panels/measure/measure_page.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/saving.h"

#include <QBoxLayout>
#include <QLabel>

#include <cmath>

namespace tellurion {
namespace {

PlotData profilePlot(const QString &name, const GroundMarks &marks)
{
    const bool isLong = !marks.profile.empty() && marks.profile.back().distanceMetres >= 2000;
    PlotData plot{isLong ? "Distance from A (km)" : "Distance from A (m)", "Height (m)"};
    plot.emptyText = "No profile yet";
    const auto addSeries = [&](const QString &label, const auto &heightOf) {
        PlotSeries series{label, {}};
        for (std::size_t i = 0; i < marks.profile.size(); ++i)
            series.points << QPointF(marks.profile[i].distanceMetres / (isLong ? 1000 : 1),
                                     heightOf(i).value_or(NAN));
        plot.series << series;
    };
    if (!marks.profile.empty())
        addSeries(name, [&](std::size_t i) { return marks.profile[i].heightMetres; });
    for (const ProfileCompanion &companion : marks.companions)
        addSeries(companion.name, [&](std::size_t i) { return companion.values[i]; });
    return plot;
}

QString profileSummary(const std::vector<ProfileSample> &samples)
{
    double lowest = NAN;
    double highest = NAN;
    for (const ProfileSample &sample : samples) {
        lowest = std::fmin(lowest, sample.heightMetres.value_or(NAN));
        highest = std::fmax(highest, sample.heightMetres.value_or(NAN));
    }
    const QString length = lengthText(samples.back().distanceMetres);
    return std::isnan(lowest) ? length + " long, over missing data."
                              : QString("%1 long. Heights from %2 to %3.")
                                    .arg(length, lengthText(lowest), lengthText(highest));
}

class ProfilePage : public MeasurePage {
public:
    explicit ProfilePage(Workspace &workspace) : MeasurePage(workspace)
    {
        auto *draw = new GroundTool(workspace, "Draw line", GroundTool::Shape::Pair,
                                    [](Measurements &measurements, MapPoint from, MapPoint to) {
                                        measurements.profile = {from, to};
                                    });
        draw->setObjectName("profileDraw");
        draw->setToolTip("Drag from A to B on the terrain, or click each.");
        m_plot->setObjectName("profilePlot");
        m_plot->setData(profilePlot({}, {}));
        status()->setObjectName("profileStatus");
        addRow({draw, m_clear});
        column()->addWidget(m_plot, 1);
        column()->addWidget(status());
        column()->addWidget(m_export);
        connect(m_clear, &QPushButton::clicked, this,
                [this] { edit([](Measurements &measurements) { measurements.profile.reset(); }); });
        connect(m_export, &QPushButton::clicked, this, &ProfilePage::exportProfile);
    }

private:
    void refresh() override
    {
        const Models::MarksAnswer &answer = *models().marks.answer();
        const bool hasProfile = answer.result && !answer.result->profile.empty();
        if (std::exchange(m_plotted, answer.question) != answer.question)
            m_plot->setData(hasProfile
                                ? profilePlot(answer.question.terrain->name(), *answer.result)
                                : profilePlot({}, {}));
        const QString hint = "Press Draw line, then drag across the terrain.";
        status()->setText(hasProfile ? profileSummary(answer.result->profile)
                                     : (answer.failure.isEmpty() ? hint : answer.failure));
        m_clear->setEnabled(measurements().profile.has_value());
        m_export->setEnabled(hasProfile);
    }

    void exportProfile()
    {
        const GroundMarks marks = models().marks.answer()->result.value_or(GroundMarks());
        askAndSave(this, "Export profile", "profile.csv",
                   "Heights as CSV (*.csv);;Plot as PDF (*.pdf);;Plot as PNG (*.png)",
                   [&](const QString &path) {
                       if (path.endsWith(".csv", Qt::CaseInsensitive))
                           writeFile(path, profileCsv(marks.profile, marks.companions));
                       else
                           m_plot->save(path);
                       workspace().notify({Notice::Kind::Done, "Wrote " + path});
                   });
    }

    Plot *m_plot = new Plot;
    QPushButton *m_clear = createButton("Clear", "profileClear", "Remove the line.");
    QPushButton *m_export = createButton("Export profile…", "profileExport",
                                         "Write the heights as CSV, or the plot as PDF or PNG.");
    MarksQuestion m_plotted;
};

} // namespace

MeasurePage *createProfilePage(Workspace &workspace)
{
    return new ProfilePage(workspace);
}

} // namespace tellurion
