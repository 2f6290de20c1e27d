#include "core/base/atomic_file.h"
#include "ui/export/film.h"
#include "ui/export/statistics.h"
#include "ui/panels/panel.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/saving.h"
#include "ui/widgets/table_view.h"
#include "ui/workspace/workspace.h"

#include <QLabel>
#include <QPushButton>
#include <QTableWidget>

namespace tellurion {
namespace {

constexpr std::size_t keptFrames = 20'000;
constexpr std::size_t plottedFrames = 240;

using Frames = std::vector<FrameStatistics>;
/// Some frames of one view on one device.
using TimedRun = std::pair<QString, Frames>;

/// Which part of a frame is the largest, and what makes it smaller.
QString adviceFor(const FrameStatistics &frame)
{
    const QString part = std::ranges::max(partsOf(frame), {}, &KernelTime::milliseconds).kernel;
    const QString remedy =
        part == "transfer" && frame.hostBytes > 0 ? "Choose the device that draws."
        : frame.triangles > 0
            ? "A larger pixel error, or no shadows or anti-aliasing, makes it less."
            : "Try another device, or a lower speed.";
    return QString("Most time goes to %1. %2").arg(part, remedy);
}

QString factsOf(const FrameStatistics &frame)
{
    const QLocale english(QLocale::English);
    QStringList facts;
    if (frame.triangles > 0)
        facts << QString("%1 triangles within %2 px, by %3")
                     .arg(english.toString(qulonglong(frame.triangles)),
                          QString::number(frame.pixelError, 'f', 2), frame.drawing);
    if (frame.bodies > 0)
        facts << english.toString(qulonglong(frame.bodies)) + " bodies";
    return (facts << english.formattedDataSize(qint64(frame.hostBytes), 1) + " through the host.")
        .join("; ");
}

/// The rows of the table: the frame's mean and percentiles, and the means of its parts.
std::vector<KernelTime> summaryOf(const Frames &frames)
{
    std::vector<double> totals;
    std::vector<KernelTime> parts;
    for (const FrameStatistics &frame : frames) {
        totals.push_back(frame.totalMs);
        for (const KernelTime &part : partsOf(frame))
            parts.push_back({part.kernel, part.milliseconds / double(frames.size())});
    }
    parts = summedByKernel(parts);
    std::ranges::sort(parts, std::greater(), &KernelTime::milliseconds);
    std::ranges::sort(totals);
    parts.insert(parts.begin(), {{"Frame, median", totals[totals.size() / 2]},
                                 {"Frame, 95% under", totals[totals.size() * 95 / 100]},
                                 {"Frame, mean", std::reduce(totals.begin(), totals.end())
                                                     / double(totals.size())}});
    return parts;
}

/// Through the view's viewpoints, or else once round its target.
Frames timeFlight(Renderer &renderer, const Scene &scene, Film film, Task &task)
{
    film.visitsViewpoints = viewpointsOf(scene, film.view).size() > 1;
    film.turnDegrees = film.visitsViewpoints ? 0 : 360;
    RenderTarget target;
    // The first pass builds the kernels and reads the tiles.
    for (int i = 0; i < 2 * film.frames; ++i) {
        task.report(renderer.device().device().info().name, i / (2.0 * film.frames));
        if (i == film.frames)
            renderer.takeStatistics();
        renderer.render(sceneAtFrame(scene, film, i % film.frames),
                        {.view = film.view, .size = film.size, .isForgiving = true}, target, task);
    }
    return renderer.takeStatistics();
}

/// Where the time of the active view's frames goes, beside the runs of other devices.
class TimingsPanel : public QWidget {
public:
    explicit TimingsPanel(Workspace &workspace) : m_workspace(workspace), m_log(workspace.device())
    {
        m_table->setAlternatingRowColors(true);
        offerSaving(m_table, "timings.csv");
        m_plot->setAccessibleName("Plot of the latest frames");
        QPushButton *compare = createButton("Compare devices", "compareDevices",
                                            "Time the same flight on every device: through the "
                                            "viewpoints, or once round the target",
                                            [this] { compareDevices(); });
        QPushButton *statistics = createButton("Save statistics…", "saveStatistics", {}, [this] {
            askAndSave(this, "Save statistics", "frames", "CSV (*.csv);;JSON (*.json)",
                       [this](const QString &path) { m_log.save(path); });
        });
        QPushButton *trace = createButton("Save trace…", "saveTrace", {}, [this] {
            askAndSave(this, "Save trace", "frames", "Perfetto trace (*.json)",
                       [this](const QString &path) { writeFile(path, m_log.trace()); });
        });
        QLayout *figures = createRow({{m_plot, 2}, {m_table, 3}});
        QLayout *footer = createRow({{m_advice, 1}, compare, statistics, trace});
        setLayout(createColumn({{figures, 1}, footer}, QMargins(4, 2, 4, 2)));

        connect(&workspace, &Workspace::framesMeasured, this, &TimingsPanel::record);
        connect(&workspace, &Workspace::activeViewChanged, this, &TimingsPanel::showFrames);
        connect(&workspace, &Workspace::rendererChanged, this, [this] {
            if (TimedRun last = liveRun(); !last.second.empty())
                keep(std::move(last));
            m_log = StatisticsLog(m_workspace.device());
        });
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        if (m_isStale)
            QTimer::singleShot(0, this, &TimingsPanel::showFrames);
    }

private:
    void record(const Frames &frames)
    {
        Frames &kept = m_log.frames;
        kept.insert(kept.end(), frames.begin(), frames.end());
        if (kept.size() > keptFrames) {
            kept.erase(kept.begin(), kept.begin() + keptFrames / 2);
            m_log.firstFrame += keptFrames / 2;
        }
        showFrames();
    }

    TimedRun liveRun() const
    {
        Frames latest;
        for (auto frame = m_log.frames.rbegin();
             frame != m_log.frames.rend() && latest.size() < plottedFrames; ++frame) {
            if (frame->view == m_workspace.activeView())
                latest.push_back(*frame);
        }
        return {m_log.device.id + ", " + m_log.transfer, latest};
    }

    void keep(TimedRun run)
    {
        std::erase_if(m_kept, [&](const TimedRun &other) { return other.first == run.first; });
        m_kept.push_back(std::move(run));
    }

    void compareDevices()
    {
        const int view = m_workspace.activeView();
        const std::shared_ptr<const DrawnView> drawn = m_workspace.drawn(view);
        const Film film{.view = view,
                        .size = drawn ? drawn->projection.pictureSize : QSize(800, 600),
                        .frames = m_workspace.device().device().info().isGpu ? 30 : 4};
        const auto runs = std::make_shared<std::vector<TimedRun>>();
        const auto work = [=, scene = m_workspace.scene(), transfer = m_workspace.transferChoice(),
                           known = m_workspace.models().results.portableAnswers()](Task &task) {
            for (const DeviceInfo &info : listDevices()) {
                if (!info.isUsable)
                    continue;
                try {
                    StandaloneRenderer renderer(openDevice(info.id, Precision::Any, task),
                                                transfer);
                    renderer.models().results.know(known);
                    runs->emplace_back(info.id + ", flight",
                                       timeFlight(renderer, scene, film, task));
                } catch (const Error &error) {
                    task.throwIfCancelled();
                    task.warn(info.id + ": " + error.message());
                }
            }
        };
        m_workspace.runWithGl("Timing a flight", work, [this, runs] {
            for (TimedRun &run : *runs)
                keep(std::move(run));
            showFrames();
        });
    }

    void showFrames()
    {
        if ((m_isStale = visibleRegion().isEmpty()))
            return;
        const TimedRun live = liveRun();
        PlotData plot{.xLabel = "Latest frames of the active view",
                      .yLabel = "Time (ms)",
                      .series = {{"frame", {}}, {"kernels", {}}, {"OpenGL", {}}},
                      .startsAtZero = true,
                      .emptyText = "No frame has been drawn yet."};
        for (int age = 0; age < std::ssize(live.second); ++age) {
            const FrameStatistics &frame = live.second[age];
            const std::array times{frame.totalMs, frame.computeMs(), frame.drawMs};
            for (int i = 0; i < std::ssize(times); ++i)
                plot.series[i].points.prepend({double(-age), times.at(i)});
        }
        m_plot->setData(plot);
        m_table->setRowCount(0);
        m_table->setColumnCount(1);
        m_table->setHorizontalHeaderLabels({"Milliseconds"});
        if (!live.second.empty()) {
            addColumn({live.first + " (now)", live.second});
            m_advice->setText(adviceFor(live.second.front()) + ' ' + factsOf(live.second.front()));
        }
        for (const TimedRun &run : m_kept)
            addColumn(run);
        m_table->resizeColumnsToContents();
    }

    void addColumn(const TimedRun &run)
    {
        const int column = m_table->columnCount();
        m_table->insertColumn(column);
        m_table->setHorizontalHeaderItem(column, new QTableWidgetItem(run.first));
        for (const KernelTime &part : summaryOf(run.second)) {
            int row = 0;
            while (row < m_table->rowCount() && m_table->item(row, 0)->text() != part.kernel)
                ++row;
            m_table->setRowCount(std::max(m_table->rowCount(), row + 1));
            QFont weight = font();
            weight.setBold(QString(part.kernel).startsWith("Frame"));
            for (const int place : {0, column}) {
                auto *item = new QTableWidgetItem(
                    place == 0 ? part.kernel : QString::number(part.milliseconds, 'f', 2));
                item->setTextAlignment((place == 0 ? Qt::AlignLeft : Qt::AlignRight)
                                       | Qt::AlignVCenter);
                item->setFont(weight);
                m_table->setItem(row, place, item);
            }
        }
    }

    Workspace &m_workspace;
    StatisticsLog m_log;
    std::vector<TimedRun> m_kept;
    bool m_isStale = true; ///< it missed frames while it was hidden
    Plot *m_plot = new Plot;
    QTableWidget *m_table = createTable("timingTable", "Milliseconds of each part of a frame", 2);
    QLabel *m_advice = createNote("timingAdvice");
};

} // namespace

Panel timingsPanel()
{
    return {"timings", "Timings", Qt::BottomDockWidgetArea, 0, createPanel<TimingsPanel>};
}

} // namespace tellurion
