#include "core/base/atomic_file.h"
#include "ui/export/statistics.h"
#include "ui/panels/panel.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/saving.h"
#include "ui/workspace/workspace.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace tellurion {
namespace {

constexpr std::size_t keptFrames = 20'000;
constexpr int plottedFrames = 240;

QString counted(std::size_t count)
{
    return QLocale(QLocale::English).toString(qulonglong(count));
}

/// Which part of a frame is the largest, and what makes it smaller.
QString adviceFor(const FrameStatistics &frame)
{
    if (frame.transferMs > std::max(frame.computeMs(), frame.drawMs)) {
        return frame.hostBytes > 0
                   ? "Most time goes to copying results through the host. Choose the device that "
                     "draws."
                   : "Most time goes to handing buffers between the kernels and OpenGL.";
    }
    if (frame.computeMs() > frame.drawMs) {
        QHash<QString, double> byKernel;
        for (const KernelTime &time : frame.kernels)
            byKernel[time.kernel] += time.milliseconds;
        return QString(
                   "Most time goes to kernels, above all %1. Try another device, or a lower speed.")
            .arg(std::max_element(byKernel.begin(), byKernel.end()).key());
    }
    return frame.triangles > 0
               ? "Most time goes to drawing. A larger pixel error, or no shadows or anti-aliasing, "
                 "makes it less."
               : "Most time goes to drawing. A smaller view, or no anti-aliasing, makes it less.";
}

/// What the frames of the active view cost, live.
class TimingsPanel : public QWidget {
public:
    explicit TimingsPanel(Workspace &workspace)
        : m_workspace(workspace), m_log(workspace.device()), m_plot(new Plot),
          m_figures(new QLabel), m_advice(new QLabel)
    {
        m_figures->setObjectName("timingFigures");
        m_advice->setObjectName("timingAdvice");
        m_advice->setWordWrap(true);
        m_advice->setAlignment(Qt::AlignTop);
        // Text that changes with every frame must not resize the dock.
        for (QLabel *label : {m_figures, m_advice}) {
            label->setFixedWidth(350);
            label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
        }
        auto *buttons = new QHBoxLayout;
        buttons->addWidget(createSaveButton("saveStatistics", "Save statistics…",
                                            "CSV (*.csv);;JSON (*.json)",
                                            [this](const QString &path) { m_log.save(path); }));
        buttons->addWidget(
            createSaveButton("saveTrace", "Save trace…", "Perfetto trace (*.json)",
                             [this](const QString &path) { writeFile(path, m_log.trace()); }));
        auto *side = new QVBoxLayout;
        side->addWidget(m_figures, 3);
        side->addWidget(m_advice, 2);
        side->addLayout(buttons);
        auto *layout = new QHBoxLayout(this);
        layout->setContentsMargins(4, 2, 4, 2);
        layout->addWidget(m_plot, 1);
        layout->addLayout(side);

        connect(&workspace, &Workspace::framesMeasured, this, &TimingsPanel::record);
        connect(&workspace, &Workspace::activeViewChanged, this, &TimingsPanel::showFrames);
        connect(&workspace, &Workspace::rendererChanged, this,
                [this] { m_log = StatisticsLog(m_workspace.device()); });
    }

protected:
    void showEvent(QShowEvent *) override { showFrames(); }

private:
    QPushButton *createSaveButton(const QString &name, const QString &text, const QString &filters,
                                  const std::function<void(const QString &)> &save)
    {
        auto *button = new QPushButton(text);
        button->setObjectName(name);
        connect(button, &QPushButton::clicked, this, [=, this] {
            askAndSave(this, text.chopped(1), "frames", filters,
                       save);
        });
        return button;
    }

    void record(const std::vector<FrameStatistics> &frames)
    {
        std::vector<FrameStatistics> &kept = m_log.frames;
        kept.insert(kept.end(), frames.begin(), frames.end());
        if (kept.size() > keptFrames) {
            kept.erase(kept.begin(), kept.begin() + keptFrames / 2);
            m_log.firstFrame += keptFrames / 2;
        }
        showFrames();
    }

    void showFrames()
    {
        if (visibleRegion().isEmpty())
            return;
        PlotData plot{.xLabel =
                          QString("Latest frames of the %1 view")
                              .arg(m_workspace.activeView() == OrbitView ? "orbit" : "terrain"),
                      .yLabel = "Time (ms)",
                      .series = {{"compute", {}}, {"transfer", {}}, {"draw", {}}},
                      .startsAtZero = true,
                      .emptyText = "No frame has been drawn yet."};
        const FrameStatistics *last = nullptr;
        int age = 0;
        for (auto frame = m_log.frames.rbegin();
             frame != m_log.frames.rend() && age < plottedFrames; ++frame) {
            if (frame->view != m_workspace.activeView())
                continue;
            last = last ? last : &*frame;
            const std::array times{frame->computeMs(), frame->transferMs, frame->drawMs};
            for (std::size_t i = 0; i < times.size(); ++i)
                plot.series[qsizetype(i)].points.prepend({double(-age), times.at(i)});
            ++age;
        }
        m_plot->setData(plot);
        m_figures->setText(last ? figuresOf(*last) : QString());
        m_advice->setText(last ? adviceFor(*last) : QString());
    }

    static QString figuresOf(const FrameStatistics &frame)
    {
        const QString cell = "<td>%1</td><td align=right><b>%2</b>&nbsp;&nbsp;&nbsp;</td>";
        const auto row = [&](const QString &a, const QString &b, const QString &c,
                             const QString &d) {
            return "<tr>" + cell.arg(a, b) + cell.arg(c, d) + "</tr>";
        };
        return "<table width=100%>"
               + row("Frame", QString::number(frame.totalMs, 'f', 1) + " ms", "Triangles",
                     counted(frame.triangles))
               + row("Pixel error", QString::number(frame.pixelError, 'f', 2), "Bodies",
                     counted(frame.bodies))
               + row("Via host", QLocale::c().formattedDataSize(qint64(frame.hostBytes), 1),
                     "Kernels", counted(frame.kernels.size()))
               + "</table>";
    }

    Workspace &m_workspace;
    StatisticsLog m_log;
    Plot *m_plot;
    QLabel *m_figures;
    QLabel *m_advice;
};

} // namespace

Panel timingsPanel()
{
    return {"timings", "Timings", Qt::BottomDockWidgetArea, 0,
            [](Workspace &workspace) -> QWidget * { return new TimingsPanel(workspace); }};
}

} // namespace tellurion
