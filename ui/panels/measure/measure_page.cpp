#include "ui/panels/measure/measure_page.h"

#include "core/base/atomic_file.h"
#include "ui/panels/measure/ground_tool.h"
#include "ui/widgets/saving.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QProgressBar>

namespace tellurion {

MeasurePage::MeasurePage(Workspace &workspace)
    : m_workspace(workspace), m_column(new QVBoxLayout(this)), m_status(new QLabel(this))
{
    m_column->setContentsMargins(6, 6, 6, 6);
    m_column->setSpacing(4);
    m_status->setTextFormat(Qt::PlainText);
    m_status->setWordWrap(true);
    m_status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    const auto refreshIfSeen = [this] {
        if (!visibleRegion().isEmpty())
            refresh();
    };
    connect(&workspace, &Workspace::sceneChanged, this, refreshIfSeen);
    // A dock behind another tab is not shown anew when it comes to the front.
    connect(&workspace, &Workspace::resultsChanged, this, [this] {
        if (isVisible())
            refresh();
    });
}

void MeasurePage::showEvent(QShowEvent *)
{
    refresh();
}

const Measurements &MeasurePage::measurements() const
{
    return m_workspace.scene().measurements;
}

const Models &MeasurePage::models() const
{
    return m_workspace.models();
}

void MeasurePage::edit(const std::function<void(Measurements &)> &change) const
{
    editMeasurements(m_workspace, [&](Scene &scene) { change(scene.measurements); });
}

void MeasurePage::addRow(std::initializer_list<QWidget *> widgets) const
{
    auto *row = new QHBoxLayout;
    for (QWidget *widget : widgets)
        row->addWidget(widget, 1);
    m_column->addLayout(row);
}

QPushButton *MeasurePage::createButton(const QString &label, const QString &name,
                                       const QString &tip)
{
    auto *button = new QPushButton(label);
    button->setObjectName(name);
    button->setToolTip(tip);
    return button;
}

void MeasurePage::listVectors(QComboBox *box, const QString &none, Vectors::Kind kind,
                              int chosen) const
{
    int count = 0;
    const auto list = [&](const QString &name, int id) {
        if (count == box->count())
            box->addItem({});
        box->setItemText(count, name);
        box->setItemData(count++, id);
    };
    list(none, 0);
    for (const Dataset &dataset : m_workspace.scene().datasets) {
        if (const auto vectors = dataset.as<Vectors>(); vectors && vectors->has(kind))
            list(dataset.name, dataset.id);
    }
    while (box->count() > count)
        box->removeItem(count);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setCurrentIndex(std::max(box->findData(chosen), 0));
    box->setEnabled(count > 1);
}

void MeasurePage::save(const QString &title, const QString &suggestedName, const QString &filters,
                       const std::function<void(const QString &)> &write)
{
    askAndSave(this, title, suggestedName, filters, [&](const QString &path) {
        write(path);
        m_workspace.notify({Notice::Kind::Done, "Wrote " + path});
    });
}

MapPage::MapPage(Workspace &workspace, Measurements::Map kind, QString noun)
    : MeasurePage(workspace), m_kind(kind), m_noun(std::move(noun))
{
    status()->setObjectName(m_noun + "Status");
}

const ResultMap *MapPage::result() const
{
    const Models::MapAnswer &answer = *models().map.answer();
    return isOn() && answer.question.kind == m_kind && answer.result ? &*answer.result : nullptr;
}

QPushButton *MapPage::createSwitch(const QString &label, const QString &tip,
                                   const std::function<void(Scene &)> &prepare)
{
    m_switch = createButton(label, m_noun + "Switch", tip);
    m_switch->setCheckable(true);
    connect(m_switch, &QPushButton::clicked, this, [this, prepare](bool isDown) {
        editMeasurements(workspace(), [&](Scene &scene) {
            scene.measurements.map = isDown ? m_kind : Measurements::Map::None;
            if (isDown)
                prepare(scene);
        });
    });
    return m_switch;
}

void MapPage::addRegionRow()
{
    auto *draw = new GroundTool(workspace(), "Draw region", GroundTool::Shape::Pair,
                                [](Measurements &measurements, MapPoint first, MapPoint second) {
                                    measurements.region = {first, second};
                                });
    draw->setObjectName(m_noun + "Region");
    draw->setToolTip("Drag a rectangle on the terrain to measure only there.");
    m_clearRegion = createButton("Whole terrain", m_noun + "Whole", "Remove the region.");
    connect(m_clearRegion, &QPushButton::clicked, this,
            [this] { edit([](Measurements &measurements) { measurements.region.reset(); }); });
    addRow({draw, m_clearRegion});
}

QDoubleSpinBox *MapPage::createMetresBox(const QString &name, const Limits &limits,
                                         const QString &tip,
                                         const std::function<void(Measurements &, double)> &set)
{
    auto *box = new QDoubleSpinBox;
    box->setObjectName(name);
    box->setToolTip(tip);
    box->setSuffix(" m");
    box->setRange(0, limits.most);
    box->setKeyboardTracking(false);
    box->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    connect(box, &QDoubleSpinBox::valueChanged, this, [this, set](double metres) {
        edit([&](Measurements &measurements) { set(measurements, metres); });
    });
    return box;
}

void MapPage::showValue(QDoubleSpinBox *box, double value)
{
    const QSignalBlocker blocker(box);
    if (box->value() != value)
        box->setValue(value);
}

void MapPage::addFooter()
{
    m_progress = new QProgressBar;
    m_progress->setTextVisible(false);
    m_progress->setMaximumHeight(6);
    QSizePolicy policy = m_progress->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    m_progress->setSizePolicy(policy);
    m_progress->hide();
    m_progressTimer = new QTimer(this);
    m_progressTimer->setInterval(150);
    connect(m_progressTimer, &QTimer::timeout, this, &MapPage::refreshProgress);
    m_export = createButton("Export grid…", m_noun + "Export",
                            "Write the result at full resolution, as GeoTIFF or HDF5.");
    connect(m_export, &QPushButton::clicked, this, &MapPage::exportGrid);
    column()->addWidget(status());
    column()->addWidget(m_progress);
    column()->addWidget(m_export);
}

void MapPage::refreshProgress()
{
    const bool isWorking = isOn() && models().map.isBusy();
    m_progress->setValue(int(100 * models().map.progress().fraction));
    m_progress->setVisible(isWorking);
    if (!isWorking)
        m_progressTimer->stop();
}

void MapPage::refreshFooter(const QString &text)
{
    const Models::MapAnswer &answer = *models().map.answer();
    const bool hasFailed = isOn() && answer.question.kind == m_kind && !answer.result;
    const bool isAwaited = isOn() && answer.question.kind != m_kind;
    status()->setText(hasFailed ? answer.failure : (isAwaited ? "Computing…" : text));
    m_switch->setChecked(isOn());
    m_export->setEnabled(result() != nullptr);
    if (m_clearRegion)
        m_clearRegion->setEnabled(measurements().region.has_value());
    if (isOn() && models().map.isBusy() && !m_progressTimer->isActive())
        m_progressTimer->start();
}

void MapPage::exportGrid()
{
    std::vector<Histogram> histograms;
    for (const Difference &difference :
         result() ? result()->differences : std::vector<Difference>())
        histograms.push_back(difference.histogram);
    const QString filters = "GeoTIFF (*.tif);;HDF5 (*.h5)";
    const QString path =
        askSavePath(this, "Export grid", m_noun + ".tif",
                    histograms.empty() ? filters : filters + ";;Histogram as CSV (*.csv)");
    if (path.isEmpty())
        return;
    workspace().run(
        "Exporting " + path.section('/', -1),
        [device = models().device(), question = MapQuestion::of(workspace().scene()), histograms,
         path](Task &task) {
            if (!histograms.empty() && path.endsWith(".csv", Qt::CaseInsensitive))
                writeFile(path, QByteArray());
            else
                exportMap(*device, question, path, task);
        },
        [this, path] {
            workspace().notify({Notice::Kind::Done, "Wrote " + path});
        },
        Jobs::Loss::AFile);
}

} // namespace tellurion
