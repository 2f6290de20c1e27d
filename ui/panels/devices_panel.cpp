#include "backends/device_list.h"
#include "backends/device_probe.h"
#include "core/orbits/population.h"
#include "operations/propagate.h"
#include "ui/panels/panel.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/saving.h"
#include "ui/widgets/table_view.h"
#include "ui/workspace/workspace.h"

#include <QCheckBox>
#include <QComboBox>
#include <QElapsedTimer>
#include <QHeaderView>
#include <QPushButton>
#include <QTableWidget>

namespace tellurion {
namespace {

struct DeviceRow {
    ProbedDevice device;
    std::optional<double> frameMs = {};
    std::vector<Bandwidth> bandwidths = {};
    std::optional<double> bodyYearsPerSecond = {};
    QString drawing = {};
};

/// The median of a few frames of a view, over which its clock runs at the scene's speed.
FrameStatistics timeFrames(Renderer &renderer, Scene scene, const RenderRequest &request,
                           Task &task)
{
    constexpr int frames = 5;
    RenderTarget target;
    for (int i = 0; i <= frames; ++i) {
        task.throwIfCancelled();
        renderer.render(scene, request, target, task);
        scene.clock.now = scene.clock.now.plusDays(scene.clock.daysPerSecond / 60);
    }
    std::vector<FrameStatistics> times = renderer.takeStatistics();
    std::ranges::sort(times.begin() + 1, times.end(), {}, &FrameStatistics::totalMs);
    return times[1 + frames / 2];
}

/// How fast a device takes a generated belt through some years, once its kernels are built.
double timeOrbits(Device &device, Task &task)
{
    constexpr double years = 2;
    const std::size_t count = device.info().isGpu ? 200'000 : 20'000;
    const auto system = std::make_shared<SolarSystem>(
        std::make_shared<Bodies>(generatePopulation(Population::Belt, count, 1, task)),
        systemOptionsFrom({}), task);
    const std::unique_ptr<Queue> queue = device.createQueue();
    QElapsedTimer timer;
    for (int run = 0; run < 2; ++run) {
        Propagator propagator(device, *queue, system, integrationFrom({}), task);
        StateBuffer states = propagator.createStateBuffer();
        timer.start();
        propagator.statesAt(system->epoch().plusDays(years * 365.25), states, task);
        queue->finish();
    }
    return double(count) * years / (double(timer.nsecsElapsed()) * 1e-9);
}

DeviceRow measureDevice(const DeviceInfo &info, const Scene &scene, const RenderRequest &request,
                        Task &task)
{
    DeviceRow row{probeDevice(info)};
    if (!row.device.info.isUsable)
        return row;
    try {
        StandaloneRenderer renderer(openDevice(info.id, Precision::Any, task),
                                    SharedDevice::TransferChoice::Auto);
        row.bandwidths = measureBandwidths(renderer.device());
        const FrameStatistics frame = timeFrames(renderer, scene, request, task);
        row.frameMs = frame.totalMs;
        row.drawing = frame.drawing;
        if (info.hasFp64)
            row.bodyYearsPerSecond = timeOrbits(renderer.device().device(), task);
    } catch (const Error &error) {
        task.throwIfCancelled();
        row = {{info}};
        row.device.info.isUsable = false;
        row.device.info.reason = error.message();
    }
    return row;
}

/// Lists the devices, measures them, and switches between them.
class DevicesPanel : public QWidget {
public:
    explicit DevicesPanel(Workspace &workspace) : m_workspace(workspace)
    {
        m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
        m_table->setSelectionMode(QAbstractItemView::SingleSelection);
        m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
        m_table->horizontalHeader()->setStretchLastSection(true);
        offerSaving(m_table, "devices.csv");
        m_staged->setToolTip(
            "Copy results through host memory, in place of sharing buffers with OpenGL");
        QPushButton *choose =
            createButton("Use this device", "useDevice", {}, [this] { useChosen(); });
        QPushButton *measure = createButton(
            "Test and measure", "measureDevices",
            "Open each device, time the active view and orbits on it, and measure its copies",
            [this] { measureAll(); });
        QLayout *side = createColumn({choose, m_orbits, m_staged, emptyRoom, measure});
        setLayout(createRow({{m_table, 1}, side}, QMargins(4, 2, 4, 2)));

        connect(m_table, &QTableWidget::doubleClicked, this, &DevicesPanel::useChosen);
        connect(m_staged, &QCheckBox::clicked, this, [this] { use(currentId()); });
        connect(m_orbits, &QComboBox::activated, this, [this] { use(currentId()); });
        connect(&workspace, &Workspace::rendererChanged, this, &DevicesPanel::showRows);
        connect(&workspace, &Workspace::framesMeasured, this, &DevicesPanel::showDrawing);
        m_orbits->addItem("Orbits on that too", "auto");
        for (const DeviceInfo &info : listDevices()) {
            m_rows.push_back({{info}});
            if (info.isUsable && info.hasFp64)
                m_orbits->addItem("Orbits on " + info.id, info.id);
        }
        showRows();
    }

private:
    QString currentId() const { return m_workspace.device().device().info().id; }

    void showDrawing(const std::vector<FrameStatistics> &frames)
    {
        for (DeviceRow &row : m_rows) {
            if (row.device.info.id == currentId() && !frames.empty()
                && !frames.back().drawing.isEmpty()
                && std::exchange(row.drawing, frames.back().drawing) != frames.back().drawing)
                showRows();
        }
    }

    void useChosen()
    {
        if (m_table->currentRow() >= 0)
            use(m_rows[m_table->currentRow()].device.info.id);
    }

    void use(const QString &id)
    {
        using Choice = SharedDevice::TransferChoice;
        if (!m_workspace.switchDevice(id, m_staged->isChecked() ? Choice::Staged : Choice::Auto,
                                      m_orbits->currentData().toString()))
            showRows();
    }

    void measureAll()
    {
        const int view = m_workspace.activeView();
        const std::shared_ptr<const DrawnView> &drawn = m_workspace.drawn(view);
        const RenderRequest request{view, drawn ? drawn->projection.pictureSize : QSize(800, 600)};
        // A view that goes on playing would take a share of whichever device it is on.
        m_workspace.pauseAt(m_workspace.scene().clock.now);
        const auto rows = std::make_shared<std::vector<DeviceRow>>();
        const auto work = [rows, request, scene = m_workspace.scene()](Task &task) {
            const std::vector<DeviceInfo> devices = listDevices();
            for (const DeviceInfo &info : devices) {
                task.report(info.name, double(rows->size()) / double(devices.size()));
                rows->push_back(measureDevice(info, scene, request, task));
            }
        };
        m_workspace.runWithGl("Measuring the devices", work, [this, rows] {
            m_rows = *rows;
            std::ranges::stable_sort(
                m_rows, {}, [](const DeviceRow &row) { return row.frameMs.value_or(HUGE_VAL); });
            showRows();
            m_table->selectRow(0);
            advise();
        });
    }

    void advise()
    {
        constexpr double worthAChange = 1.3;
        const QString forView = m_rows.front().device.info.id;
        const DeviceRow &forOrbits =
            *std::ranges::max_element(m_rows, {}, &DeviceRow::bodyYearsPerSecond);
        const double gain = forOrbits.bodyYearsPerSecond.value_or(0)
                            / m_rows.front().bodyYearsPerSecond.value_or(HUGE_VAL);
        Notice notice{Notice::Kind::Done, "The fastest device for this view is " + forView};
        if (gain > worthAChange) {
            const QString id = forOrbits.device.info.id;
            notice.text += QString(". Orbits are %1 times as fast on %2.")
                               .arg(QString::number(gain, 'f', 1), id);
            notice.actionLabel = "Use both";
            notice.action = [&workspace = m_workspace, forView, id] {
                workspace.switchDevice(forView, workspace.transferChoice(), id);
            };
        }
        m_workspace.notify(notice);
    }

    static QStringList cellsOf(const DeviceRow &row, qsizetype bandwidthColumns)
    {
        const DeviceInfo &info = row.device.info;
        QStringList cells{info.id, info.name};
        if (info.isUsable) {
            cells << QLocale::c().formattedDataSize(qint64(info.memoryBytes), 1)
                  << (info.hasFp64 ? "yes" : "no")
                  << (row.device.transfer.isEmpty() ? "not tested" : row.device.transfer);
        } else {
            cells << ""
                  << ""
                  << "unusable";
        }
        cells << row.drawing << (row.frameMs ? QString::number(*row.frameMs, 'f', 2) : "")
              << (row.bodyYearsPerSecond ? QString::number(*row.bodyYearsPerSecond, 'e', 1) : "");
        for (std::size_t i = 0; i < std::size_t(bandwidthColumns); ++i)
            cells << (row.frameMs ? QString::number(row.bandwidths.at(i).gigabytesPerSecond, 'f', 1)
                                  : "");
        return cells << row.device.reason();
    }

    void showRows()
    {
        const SharedDevice &current = m_workspace.device();
        m_staged->setChecked(m_workspace.transferChoice() == SharedDevice::TransferChoice::Staged);
        m_orbits->setCurrentIndex(std::max(0, m_orbits->findData(m_workspace.orbitDeviceChoice())));
        QStringList copies;
        for (const Bandwidth &bandwidth : m_rows.front().bandwidths)
            copies << bandwidth.path.left(1).toUpper() + bandwidth.path.mid(1).replace(", ", ",\n")
                          + " (GB/s)";
        const QStringList headers = QStringList{"Device",     "Name",
                                                "Memory",     "fp64",
                                                "Transfer",   "Terrain is drawn by",
                                                "Frame (ms)", "Orbits\n(body-years/s)"}
                                    << copies << "Reason";
        m_table->setRowCount(int(m_rows.size()));
        m_table->setColumnCount(int(headers.size()));
        m_table->setHorizontalHeaderLabels(headers);
        for (int index = 0; index < int(m_rows.size()); ++index) {
            DeviceRow &row = m_rows[index];
            const bool isCurrent = row.device.info.id == currentId();
            if (isCurrent)
                row.device = {current.device().info(), transferName(current.transfer()),
                              current.reason()};
            QFont weight = font();
            weight.setBold(isCurrent);
            int column = 0;
            for (const QString &text : cellsOf(row, copies.size())) {
                auto *item = new QTableWidgetItem(text);
                item->setFont(weight);
                item->setToolTip(row.device.reason());
                m_table->setItem(index, column++, item);
            }
            if (isCurrent)
                m_table->selectRow(index);
        }
        m_table->resizeColumnsToContents();
    }

    Workspace &m_workspace;
    QTableWidget *m_table = createTable("deviceTable", "Devices", 6);
    QCheckBox *m_staged = new QCheckBox("Staged transfer");
    QComboBox *m_orbits = named(new QComboBox, "orbitDevice", "Device for orbits",
                                "Orbits need fp64, in which a laptop's CPU can beat its GPU");
    std::vector<DeviceRow> m_rows;
};

} // namespace

Panel devicesPanel()
{
    return {"devices", "Devices", Qt::BottomDockWidgetArea, 1, createPanel<DevicesPanel>};
}

} // namespace tellurion
