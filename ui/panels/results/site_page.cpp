
#include "operations/visibility.h"
#include "ui/panels/results/result_page.h"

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
    const std::vector<double> &altitudes = report.skyline.altitudesDegrees;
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
                             body.longestHiddenFrom->toClockText().left(16));
        lines << line + '.';
    }
    return lines.join('\n');
}

void fillWithSite(ResultPage &page)
{
    const auto &report = page.detail<SiteReport>();
    for (const auto &[name, table] : page.result().tables)
        page.addTable(table.columns.size() == 2 ? "skyline" : "timeline", table, table, 0);
    if (!report.skyline.altitudesDegrees.empty())
        page.addPlot("skyline", skylinePlot(report));
    if (!report.bodies.empty())
        page.addPlot(
            "timeline",
            timelinePlot(
                report, parseStepDays(page.question().arguments.value("every", "1h")).value_or(0)));
    page.setSummary(siteSummary(report));
}

} // namespace

ResultPageKind sitePage()
{
    return {{"site", "horizon", "visibility"}, fillWithSite};
}

} // namespace tellurion
