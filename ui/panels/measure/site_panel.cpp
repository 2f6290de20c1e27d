#include "core/base/atomic_file.h"
#include "ui/models/site_model.h"
#include "ui/panels/measure/measure_page.h"
#include "ui/panels/panel.h"
#include "ui/widgets/plot.h"
#include "ui/workspace/workspace.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace tellurion {
namespace {

QColor siteBodyColor(std::size_t index)
{
    return index == 0 ? QColor(230, 159, 0) : QColor(40, 140, 220);
}

/// A line that leaves one side of the plot and enters the other has a gap there.
PlotSeries skyTrackOf(const SiteVisibility &body, const QColor &color)
{
    PlotSeries track{body.body, {}, color};
    double longestStep = 0;
    for (std::size_t i = 0; i < body.moments.size(); ++i) {
        const SiteVisibility::Moment &moment = body.moments[i];
        const double step = i > 0 ? moment.azimuthDegrees - body.moments[i - 1].azimuthDegrees : 0;
        if (std::abs(step) > 180)
            track.points << QPointF(moment.azimuthDegrees, NAN);
        track.points << QPointF(moment.azimuthDegrees, moment.altitudeDegrees);
        longestStep = std::max(longestStep, std::abs(std::remainder(step, 360)));
    }
    // Dates that are far apart in the sky say nothing of the way between them.
    if (longestStep > 10 || body.moments.size() == 1)
        track.style = PlotSeries::Style::Points;
    return track;
}

PlotData skylinePlot(const SiteReport &report)
{
    PlotData plot{"Azimuth (°)", "Altitude (°)"};
    plot.emptyText = "No skyline yet";
    const std::vector<double> &altitudes = report.skyline.altitudesDegrees;
    if (altitudes.empty())
        return plot;
    auto [lowest, highest] = std::ranges::minmax(altitudes);
    for (const SiteVisibility &body : report.bodies)
        highest = std::max(
            highest, std::ranges::max(body.moments, {}, &SiteVisibility::Moment::altitudeDegrees)
                         .altitudeDegrees);
    const double margin = std::max((highest - lowest) / 8, 0.5);
    plot.range =
        QRectF(QPointF(0, lowest - margin), QPointF(360, std::min(highest + margin, 90.0)));

    PlotSeries skyline{"Skyline", {}, QColor(140, 140, 140), PlotSeries::Style::Area};
    for (std::size_t i = 0; i <= altitudes.size(); ++i)
        skyline.points << QPointF(report.skyline.azimuthDegrees(i),
                                  altitudes[i % altitudes.size()]);
    // An area is a polygon, which this closes along the foot of the plot.
    skyline.points << QPointF(360, plot.range->top()) << QPointF(0, plot.range->top())
                   << skyline.points.front();
    plot.series << skyline;
    for (std::size_t i = 0; i < report.bodies.size(); ++i)
        plot.series << skyTrackOf(report.bodies[i], siteBodyColor(i));
    return plot;
}

PlotData timelinePlot(const SiteReport &report, double stepDays)
{
    PlotData plot{"Date (UTC)", "Above the skyline (°)"};
    plot.xIsTime = true;
    plot.emptyText = "No timeline yet";
    for (std::size_t i = 0; i < report.bodies.size(); ++i) {
        const SiteVisibility &body = report.bodies[i];
        PlotSeries clearance{body.body, {}, siteBodyColor(i)};
        constexpr double band = 0.07;
        PlotSpans visible{QString(), {}, siteBodyColor(i), band * double(i), band * double(i + 1)};
        bool wasVisible = false;
        for (const SiteVisibility::Moment &moment : body.moments) {
            const double days = moment.time.days();
            clearance.points << QPointF(days, moment.altitudeDegrees - moment.skylineDegrees);
            if (moment.isVisible() && !wasVisible)
                visible.stretches.append({days - stepDays / 2, 0});
            if (moment.isVisible())
                visible.stretches.back().second = days + stepDays / 2;
            wasVisible = moment.isVisible();
        }
        plot.series << clearance;
        plot.spans << visible;
    }
    if (!report.bodies.empty() && report.bodies.front().longestHiddenFrom) {
        const SiteVisibility &sun = report.bodies.front();
        const double start = sun.longestHiddenFrom->days() - stepDays / 2;
        plot.spans.prepend({"Longest darkness",
                            {{start, start + sun.longestHiddenHours / 24}},
                            QColor(128, 128, 128, 70)});
    }
    return plot;
}

QString siteSummary(const SiteReport &report)
{
    QStringList lines;
    for (const SiteVisibility &body : report.bodies) {
        QString line = QString("%1: visible %2%")
                           .arg(body.body, QString::number(100 * body.visibleFraction, 'f', 1));
        if (body.longestHiddenFrom)
            line += QString(", hidden at most %1 h, from %2")
                        .arg(QString::number(body.longestHiddenHours, 'f', 1),
                             body.longestHiddenFrom->toUtcText().left(16).replace('T', ' '));
        lines << line + '.';
    }
    return lines.join('\n');
}

class SitePanel : public MeasurePage {
public:
    explicit SitePanel(Workspace &workspace) : MeasurePage(workspace)
    {
        m_skyline->setObjectName("siteSkyline");
        m_timeline->setObjectName("siteTimeline");
        status()->setObjectName("siteReport");
        m_skyline->setMinimumHeight(12 * fontMetrics().height());
        addRow({m_skyline, m_timeline});
        column()->setStretch(0, 1);
        auto *footer = new QHBoxLayout;
        footer->addWidget(status(), 1);
        footer->addWidget(m_exportSkyline);
        footer->addWidget(m_exportTimeline);
        column()->addLayout(footer);
        offerExport(m_exportSkyline, "skyline", m_skyline,
                    [](const SiteReport &) { return QByteArray(); });
        offerExport(m_exportTimeline, "timeline", m_timeline,
                    [](const SiteReport &) { return QByteArray(); });
        // The model follows the scene from its first use, which must come before the first edit.
        workspace.model<SiteModel>();
        connect(&workspace, &Workspace::rendererChanged, this,
                [&workspace] { workspace.model<SiteModel>(); });
    }

private:
    void offerExport(QPushButton *button, const QString &noun, const Plot *plot,
                     QByteArray (*table)(const SiteReport &))
    {
        connect(button, &QPushButton::clicked, this, [this, noun, plot, table] {
            const SiteReport report = m_shown->result.value();
            const PlotData figure = plot->data();
            save("Export " + noun, noun + ".csv",
                 "Table as CSV (*.csv);;Plot as PDF (*.pdf);;Plot as PNG (*.png)",
                 [&](const QString &path) {
                     if (path.endsWith(".csv", Qt::CaseInsensitive))
                         writeFile(path, table(report));
                     else
                         savePlot(figure, path);
                 });
        });
    }

    void refresh() override
    {
        const auto &answer = workspace().model<SiteModel>().answer();
        if (std::exchange(m_shown, answer) == answer)
            return;
        const SiteReport report = answer->result.value_or(SiteReport());
        m_skyline->setData(skylinePlot(report));
        m_timeline->setData(timelinePlot(report, answer->question.stepDays));
        status()->setText(answer->result ? siteSummary(report) : answer->failure);
        m_exportSkyline->setEnabled(!report.bodies.empty());
        m_exportTimeline->setEnabled(!report.bodies.empty());
    }

    Plot *m_skyline = new Plot;
    Plot *m_timeline = new Plot;
    QPushButton *m_exportSkyline =
        createButton("Export skyline…", "siteExportSkyline",
                     "Write the skyline as CSV, or its plot as PDF or PNG.");
    QPushButton *m_exportTimeline =
        createButton("Export timeline…", "siteExportTimeline",
                     "Write a row for each date as CSV, or the plot as PDF or PNG.");
    std::shared_ptr<const SiteModel::Answer> m_shown;
};

} // namespace

Panel sitePanel()
{
    return {
        .id = "site",
        .title = "Site",
        .area = Qt::BottomDockWidgetArea,
        .order = 6,
        .create = [](Workspace &workspace) -> QWidget * { return new SitePanel(workspace); },
        .isWanted = [](const Scene &scene) { return scene.measurements.site.point.has_value(); }};
}

} // namespace tellurion
