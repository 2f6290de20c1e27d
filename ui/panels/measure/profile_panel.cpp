#include "core/terrain/terrain.h"
#include "ui/panels/measure/measure_page.h"
#include "ui/panels/measure/profile_plots.h"
#include "ui/panels/panel.h"
#include "ui/workspace/workspace.h"

#include <QBoxLayout>
#include <QLabel>

namespace tellurion {
namespace {

class ProfilePanel : public MeasurePage {
public:
    explicit ProfilePanel(Workspace &workspace) : MeasurePage(workspace)
    {
        status()->hide();
        column()->addLayout(m_row);
        ProfilePanel::refresh();
    }

private:
    void refresh() override
    {
        const auto &answer = models().marks.answer();
        if (std::exchange(m_shown, answer) == answer)
            return;
        const QList<PlotData> plots =
            profilePlots(answer->question, answer->result.value_or(GroundMarks()));
        for (qsizetype i = 0; i < std::max(plots.size(), m_plots.size()); ++i) {
            if (i == m_plots.size()) {
                m_plots << new Plot;
                m_plots[i]->setObjectName(i == 0 ? "profilePlot"
                                                 : QString("profileValues%1").arg(i));
                m_row->addWidget(m_plots[i], 1);
            }
            m_plots[i]->setVisible(i < plots.size());
            m_plots[i]->setData(plots.value(i));
        }
    }

    QBoxLayout *m_row = new QHBoxLayout;
    QList<Plot *> m_plots;
    std::shared_ptr<const Models::MarksAnswer> m_shown;
};

} // namespace

QList<PlotData> profilePlots(const MarksQuestion &question, const GroundMarks &marks)
{
    const bool isLong = !marks.profile.empty() && marks.profile.back().distanceMetres >= 2000;
    QList<PlotData> plots{{isLong ? "Distance from A (km)" : "Distance from A (m)", "Height (m)"}};
    plots.front().emptyText = "No profile yet";
    const auto seriesOf = [&](const QString &label, const auto &valueOf) {
        PlotSeries series{label, {}};
        for (std::size_t i = 0; i < marks.profile.size(); ++i)
            series.points << QPointF(marks.profile[i].distanceMetres / (isLong ? 1000 : 1),
                                     valueOf(i).value_or(NAN));
        return series;
    };
    if (!marks.profile.empty())
        plots.front().series << seriesOf(
            question.terrain->name(), [&](std::size_t i) { return marks.profile[i].heightMetres; });
    for (const ProfileCompanion &companion : marks.companions) {
        const PlotSeries series =
            seriesOf(companion.name, [&](std::size_t i) { return companion.values[i]; });
        if (companion.quantity)
            plots << PlotData{plots.front().xLabel, *companion.quantity, {series}};
        else
            plots.front().series << series;
    }
    return plots;
}

Panel profilePanel()
{
    return {.id = "profile",
            .title = "Profile",
            .area = Qt::BottomDockWidgetArea,
            .order = 5,
            .create = [](Workspace &workspace) -> QWidget * { return new ProfilePanel(workspace); },
            .isWanted = [](const Scene &scene) { return scene.measurements.profile.has_value(); }};
}

} // namespace tellurion
