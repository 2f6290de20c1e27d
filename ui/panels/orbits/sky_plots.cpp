#include "ui/panels/orbits/sky_plots.h"

#include "core/sky/figures.h"
#include "core/sky/sky_grid.h"
#include "core/sky/sky_text.h"
#include "core/sky/stars.h"

namespace tellurion {
namespace {

constexpr double chartHalfDegrees = 8;

/// The times at which the Sun is above an altitude.
PlotSpans sunAbove(const Night &night, double degrees, const QString &name)
{
    PlotSpans spans{name, {}, QColor(110, 160, 225, 34)};
    bool isOpen = false;
    for (std::size_t i = 1; i < night.moments.size(); ++i) {
        const Night::Moment &from = night.moments[i - 1];
        const Night::Moment &to = night.moments[i];
        const double crossing = std::lerp(
            from.time.days(), to.time.days(),
            std::clamp((degrees - from.sunDegrees) / (to.sunDegrees - from.sunDegrees), 0.0, 1.0));
        if (!isOpen && std::max(from.sunDegrees, to.sunDegrees) > degrees)
            spans.stretches.append({from.sunDegrees > degrees ? from.time.days() : crossing, 0});
        else if (!isOpen)
            continue;
        isOpen = to.sunDegrees > degrees;
        spans.stretches.back().second = isOpen ? to.time.days() : crossing;
    }
    return spans;
}

/// The gnomonic projection, in degrees east and north at its centre.
class ChartPlane {
public:
    explicit ChartPlane(const SkyFigures &centre)
        : m_axes(eastNorthUp({centre.raDegrees, centre.decDegrees}))
    {
    }

    /// NaN far from the centre.
    QPointF operator()(const glm::dvec3 &direction) const
    {
        const glm::dvec3 local = direction * m_axes;
        return local.z > 0.9 ? QPointF(local.x, local.y) * glm::degrees(1 / local.z)
                             : QPointF(0, NAN);
    }
    QPointF operator()(const SkyFigures &seen) const
    {
        return (*this)(directionOf(seen.raDegrees, seen.decDegrees));
    }

private:
    glm::dmat3 m_axes;
};

void addChartGrid(PlotData &chart, const ChartPlane &plane, const SkyFigures &centre)
{
    constexpr int pieces = 96;
    PlotSeries lines{{}, {}, QColor(0xa9bfe0)};
    PlotSeries labels{{}, {}, QColor(0x4a6fae), PlotSeries::Style::Points, {0}};
    for (const SkyGridLine &line :
         skyGridAbout({centre.raDegrees, centre.decDegrees}, 1.6 * chartHalfDegrees)) {
        for (int piece = 0; piece <= pieces; ++piece)
            lines.points << plane(line.directionAt(double(piece) / pieces));
        lines.points << QPointF(0, NAN);
        // Each is named where it comes into the chart.
        const auto entry = std::find_if(lines.points.rbegin(), lines.points.rbegin() + pieces + 2,
                                        [](QPointF point) {
                                            return std::abs(point.x()) < chartHalfDegrees
                                                   && std::abs(point.y()) < 0.93 * chartHalfDegrees;
                                        });
        if (entry != lines.points.rbegin() + pieces + 2) {
            labels.points << *entry;
            labels.labels << line.label;
        }
    }
    chart.series << lines << labels;
}

PlotSeries chartStars(const ChartPlane &plane, Time time)
{
    PlotSeries stars{"Stars to magnitude 6.5", {}, Qt::black, PlotSeries::Style::Points};
    for (const Star &star : brightStars()) {
        const QPointF point = plane(star.directionAt(time));
        if (!std::isfinite(point.y()))
            continue;
        stars.points << point;
        stars.radii << 1.8 + 1.1 * (faintestStar - star.magnitude);
        stars.labels << (star.name.isEmpty() ? QString::number(star.magnitude, 'f', 1) : star.name);
    }
    return stars;
}

} // namespace

QString minuteText(Time time)
{
    return time.plusDays(30 / Time::secondsPerDay).toClockText().left(16);
}

PlotData nightPlot(const Night &night, const QString &body, Time now)
{
    PlotData plot{"UTC", "Altitude (°)"};
    plot.xIsTime = true;
    plot.emptyText = "The Earth's centre has no horizon. Type a site.";
    if (night.moments.empty() || std::isnan(night.moments.front().sunDegrees))
        return plot;
    plot.range = QRectF(QPointF(night.span.first.days(), 0), QPointF(night.span.last.days(), 90));
    PlotSeries target{body, {}, QColor(0xe69f00)};
    PlotSeries moon{"Moon", {}, QColor(0x8f96a3)};
    PlotSeries skyline{"Skyline", {}, QColor(0x009e73), PlotSeries::Style::Area};
    for (const Night::Moment &moment : night.moments) {
        target.points << QPointF(moment.time.days(), moment.seen.altitudeDegrees);
        moon.points << QPointF(moment.time.days(), moment.moonDegrees);
        skyline.points << QPointF(moment.time.days(), moment.skylineDegrees);
    }
    for (const PlotSeries &series : {skyline, moon, target}) {
        if (std::isfinite(series.points.front().y()))
            plot.series << series;
    }
    plot.spans = {sunAbove(night, -18, "Twilight"), sunAbove(night, -12, {}),
                  sunAbove(night, -6, {}), sunAbove(night, -0.83, {})};
    const double halfLine = plot.range->width() / 700;
    plot.spans << PlotSpans{{}, {{now.days() - halfLine, now.days() + halfLine}}, QColor(0xd55e00)};
    return plot;
}

PlotData finderChart(const SkySubject &subject, const NamedSite &site, Time time, Task &task)
{
    constexpr int marksEachWay = 5;
    constexpr int piecesInAMark = 24;
    const QString name = subject.system->nameOf(subject.body);
    const std::vector<TrackPoint> now = trackInSky(subject, site.site, {&time, 1}, task);
    if (now.empty())
        throw Error(name + " cannot be followed to this date.");
    const SkyFigures &centre = now.front().seen;
    const ChartPlane plane(centre);

    // Marks at round times, about a degree and a half apart.
    constexpr std::array stepMinutes{1, 2, 5, 10, 30, 60, 120, 360, 720, 1440, 2880, 7200, 14400};
    const double minutesPerDegree =
        3600 * 60 / std::hypot(centre.raArcsecPerHour, centre.decArcsecPerHour);
    const double stepDays =
        *std::lower_bound(stepMinutes.begin(), stepMinutes.end() - 1, minutesPerDegree) / 1440.0;
    const Time::SplitJulianDate utc = time.utc();
    const double midnight = Time::j2000JulianDate - 0.5;
    const double middle = std::round(((utc.first - midnight) + utc.second) / stepDays);
    std::vector<Time> times;
    std::vector<Time> markTimes;
    for (int piece = -marksEachWay * piecesInAMark; piece <= marksEachWay * piecesInAMark;
         ++piece) {
        times.push_back(
            Time::fromUtc({midnight, (middle + double(piece) / piecesInAMark) * stepDays}));
        if (piece % piecesInAMark == 0)
            markTimes.push_back(times.back());
    }
    PlotSeries track{"Track", {}, QColor(0xd55e00)};
    PlotSeries marks{{}, {}, track.color, PlotSeries::Style::Points, {2.2}};
    for (const TrackPoint &point : trackInSky(subject, site.site, times, task)) {
        track.points << plane(point.seen);
        if (std::ranges::count(markTimes, point.time) == 0
            || !std::isfinite(track.points.back().y()))
            continue;
        const bool isCrowded = !marks.points.isEmpty()
                               && QLineF(marks.points.back(), track.points.back()).length() < 0.9;
        if (isCrowded)
            continue;
        marks.points << track.points.back();
        marks.labels << (stepDays < 0.25 ? minuteText(point.time).mid(11)
                                         : minuteText(point.time).mid(5, stepDays < 1 ? 11 : 5));
    }
    PlotSeries ring{{}, {}, track.color};
    for (int degrees = 0; degrees <= 360; degrees += 10)
        ring.points << QPointF(std::cos(glm::radians(1.0 * degrees)),
                               std::sin(glm::radians(1.0 * degrees)))
                           * 0.25;

    PlotData chart{"Degrees east, from " + site.description(), "Degrees north"};
    chart.title =
        QString("%1 at %2 UTC: %3, %4 (ICRF), magnitude %5")
            .arg(name, minuteText(time), rightAscensionText(centre.raDegrees, 1),
                 declinationText(centre.decDegrees, 0),
                 std::isfinite(centre.magnitude) ? QString::number(centre.magnitude, 'f', 1)
                                                 : "unknown");
    chart.range =
        QRectF(-chartHalfDegrees, -chartHalfDegrees, 2 * chartHalfDegrees, 2 * chartHalfDegrees);
    chart.hasEqualAxes = chart.xGrowsLeft = true;
    chart.figureSize = {800, 830};
    addChartGrid(chart, plane, centre);
    chart.series << track << marks << ring << chartStars(plane, time);
    return chart;
}

} // namespace tellurion
