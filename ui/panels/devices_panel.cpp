#include "backends/device_list.h"
#include "backends/device_probe.h"
#include "ui/panels/panel.h"
#include "ui/widgets/saving.h"
#include "ui/workspace.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QPushButton>
#include <QTableWidget>

namespace tellurion {
namespace {

struct DeviceRow {
    ProbedDevice device;
    std::optional<double> frameMs = {};
    std::vector<Bandwidth> bandwidths = {};
};

/// The median of a few frames of a view, over which its clock runs at the scene's speed.
double timeFrames(Renderer &renderer, Scene scene, const RenderRequest &request, Task &task)
{
    constexpr int frames = 5;
    RenderTarget target;
    for (int i = 0; i <= frames; ++i) {
        task.throwIfCancelled();
        renderer.render(scene, request, target, task);
        scene.clock.now = scene.clock.now.plusDays(scene.clock.daysPerSecond / 60);
    }
    std::vector<double> times;
    for (const FrameStatistics &frame : renderer.takeStatistics())
        times.push_back(frame.totalMs);
    std::sort(times.begin() + 1, times.end());
    return times[1 + frames / 2];
}

DeviceRow measureDevice(const DeviceInfo &info, const Scene &scene, const RenderRequest &request,
                        Task &task)
{
    DeviceRow row{probeDevice(info)};
    if (row.device.info.isUsable) {
        StandaloneRenderer renderer(openDevice(info.id, Precision::Any, task),
                                    SharedDevice::TransferChoice::Auto);
        row.bandwidths = measureBandwidths(renderer.device());
        row.frameMs = timeFrames(renderer, scene, request, task);
    }
    return row;
}

/// Lists the devices, measures them, and switches between them.
class DevicesPanel : public QWidget {
public:
    explicit DevicesPanel(Workspace &workspace)
        : m_workspace(workspace), m_table(new QTableWidget),
          m_use(new QPushButton("Use this device")), m_staged(new QCheckBox("Staged transfer"))
    {
        m_table->setObjectName("deviceTable");
        m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
        m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
        m_table->setSelectionMode(QAbstractItemView::SingleSelection);
        m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
        m_table->setShowGrid(false);
        m_table->verticalHeader()->hide();
        m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
        m_table->horizontalHeader()->setStretchLastSection(true);
        offerSaving(m_table, "devices.csv");
        m_use->setObjectName("useDevice");
        m_staged->setToolTip(
            "Copy results through host memory, in place of sharing buffers with OpenGL");
        auto *measure = new QPushButton("Test and measure");
        measure->setObjectName("measureDevices");
        measure->setToolTip(
            "Open each device, time the active view on it, and measure its copies in GB/s");
        auto *side = new QVBoxLayout;
        side->addWidget(m_use);
        side->addWidget(m_staged);
        side->addStretch();
        side->addWidget(measure);
        auto *layout = new QHBoxLayout(this);
        layout->setContentsMargins(4, 2, 4, 2);
        layout->addWidget(m_table, 1);
        layout->addLayout(side);

        connect(m_use, &QPushButton::clicked, this, &DevicesPanel::useChosen);
        connect(m_table, &QTableWidget::doubleClicked, this, &DevicesPanel::useChosen);
        connect(m_staged, &QCheckBox::clicked, this,
                [this] { use(currentDevice().device().info().id); });
        connect(measure, &QPushButton::clicked, this, &DevicesPanel::measureAll);
        connect(&workspace, &Workspace::rendererChanged, this, &DevicesPanel::showRows);
        for (const DeviceInfo &info : listDevices())
            m_rows.push_back({{info}});
        showRows();
    }

private:
    const SharedDevice &currentDevice() const { return m_workspace.device(); }

    void useChosen()
    {
        if (m_table->currentRow() >= 0)
            use(m_rows[m_table->currentRow()].device.info.id);
    }

    void use(const QString &id)
    {
        using Choice = SharedDevice::TransferChoice;
        if (!m_workspace.switchDevice(id, m_staged->isChecked() ? Choice::Staged : Choice::Auto))
            showRows();
    }

    void measureAll()
    {
        const int view = m_workspace.activeView();
        const std::shared_ptr<const Shot> &shot = m_workspace.shot(view);
        const RenderRequest request{view, shot ? shot->projection.pictureSize : QSize(800, 600)};
        // A view that goes on playing would take a share of whichever device it is on.
        Clock clock = m_workspace.scene().clock;
        clock.isPlaying = false;
        m_workspace.setClock(clock);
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
            std::stable_sort(m_rows.begin(), m_rows.end(),
                             [](const DeviceRow &a, const DeviceRow &b) {
                                 return a.frameMs.value_or(HUGE_VAL) < b.frameMs.value_or(HUGE_VAL);
                             });
            showRows();
            m_table->selectRow(0);
            m_workspace.notify({Notice::Kind::Done, "The fastest device for this view is "
                                                        + m_rows.front().device.info.id});
        });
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
        cells << (row.frameMs ? QString::number(*row.frameMs, 'f', 2) : "");
        for (std::size_t i = 0; i < std::size_t(bandwidthColumns); ++i)
            cells << (row.frameMs ? QString::number(row.bandwidths.at(i).gigabytesPerSecond, 'f', 1)
                                  : "");
        return cells << row.device.reason();
    }

    void showRows()
    {
        const SharedDevice &current = currentDevice();
        m_staged->setChecked(m_workspace.transferChoice() == SharedDevice::TransferChoice::Staged);
        QStringList copies;
        for (const Bandwidth &bandwidth : m_rows.front().bandwidths)
            copies << bandwidth.path.left(1).toUpper() + bandwidth.path.mid(1).replace(", ", ",\n")
                          + " (GB/s)";
        const QStringList headers =
            QStringList{"Device", "Name", "Memory", "fp64", "Transfer", "Frame (ms)"} << copies
                                                                                      << "Reason";
        m_table->setRowCount(int(m_rows.size()));
        m_table->setColumnCount(int(headers.size()));
        m_table->setHorizontalHeaderLabels(headers);
        for (int index = 0; index < int(m_rows.size()); ++index) {
            DeviceRow &row = m_rows[index];
            const bool isCurrent = row.device.info.id == current.device().info().id;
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
    QTableWidget *m_table;
    QPushButton *m_use;
    QCheckBox *m_staged;
    std::vector<DeviceRow> m_rows;
};

} // namespace

Panel devicesPanel()
{
    return {"devices", "Devices", Qt::BottomDockWidgetArea, 1,
            [](Workspace &workspace) -> QWidget * { return new DevicesPanel(workspace); }};
}

} // namespace tellurion
