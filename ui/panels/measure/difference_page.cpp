#include "core/base/atomic_file.h"
#include "core/measure/grid_to_grid.h"
#include "core/terrain/terrain.h"
#include "ui/panels/measure/ground_tool.h"
#include "ui/panels/measure/measure_page.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/saving.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTreeWidget>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace tellurion {
namespace {

/// The other terrains that can be matched with the measured one.
std::vector<const Dataset *> comparableDatasets(const Scene &scene)
{
    std::vector<const Dataset *> found;
    const Dataset *base = measuredDataset(scene);
    for (const Dataset &other : scene.datasets) {
        if (base && other.terrain() && other.id != base->id
            && GridToGrid::whyUnmatched(base->terrain()->description(),
                                        other.terrain()->description())
                   .isEmpty())
            found.push_back(&other);
    }
    return found;
}

bool isCompared(const Measurements &measurements, int dataset)
{
    return std::count(measurements.others.begin(), measurements.others.end(), dataset) > 0;
}

/// The differences lie on the measured terrain, which the others would cover wherever they rose.
void startComparing(Scene &scene)
{
    Measurements &measurements = scene.measurements;
    if (measurements.others.empty()) {
        for (const Dataset *other : comparableDatasets(scene))
            measurements.others.push_back(other->id);
    }
    measurements.map = Measurements::Map::Difference;
    for (Layer &layer : scene.views[TerrainView].layers) {
        layer.isVisible = layer.dataset == measurements.terrain
                          || (layer.isVisible && !isCompared(measurements, layer.dataset));
    }
}

/// Logarithmic, since the few cells that changed much are those of interest.
PlotData histogramPlot(const Histogram &histogram)
{
    constexpr int mostBars = 80;
    PlotData plot{"Change (m)", "log₁₀(cells + 1)"};
    plot.startsAtZero = true;
    plot.emptyText = "No comparison yet";
    const auto [first, end] = histogram.occupiedBins();
    // A power of two, so that zero stays the edge of a bar.
    const int joined = int(std::bit_ceil(unsigned((end - first) / mostBars + 1)));
    PlotSeries bars{"Cells", {}, {}, PlotSeries::Style::Bars};
    for (int bin = first - first % joined; bin < end; bin += joined) {
        const auto counts = histogram.counts.begin() + bin;
        bars.points << QPointF(histogram.lowerEdge(bin) + joined * histogram.binWidth / 2,
                               std::log10(std::accumulate(counts, counts + joined, 1.0)));
    }
    if (first < end)
        plot.series << bars;
    return plot;
}

QString differenceSummary(const Difference &change)
{
    if (change.comparedSquareMetres <= 0)
        return "The two have no heights at the same place.";
    const bool hasError = std::isfinite(change.netErrorCubicMetres);
    QString text = QString("Net %1%2 over %3, with %4% voids. Mean %5, RMS %6.")
                       .arg(volumeText(change.gainCubicMetres - change.lossCubicMetres),
                            hasError ? " ± " + volumeText(change.netErrorCubicMetres) : "",
                            areaText(change.comparedSquareMetres),
                            QString::number(100 * change.voidFraction, 'f', 1),
                            lengthText(change.meanMetres), lengthText(change.rmsMetres));
    if (std::isfinite(change.totalCubicMetres))
        text.prepend(QString("Total %1%2, with voids filled. ")
                         .arg(volumeText(change.totalCubicMetres),
                              hasError ? " ± " + volumeText(change.totalErrorCubicMetres) : ""));
    const auto metres = [](double value) { return QString::number(value, 'f', 2); };
    if (hasError)
        text += QString(" Stable ground: median %1 m, NMAD %2 m.")
                    .arg(metres(change.stableMedianMetres), metres(change.stableNmadMetres));
    if (change.shift)
        text += QString(" Moved %1 m east, %2 m north and %3 m up.")
                    .arg(metres(change.shift->east), metres(change.shift->north),
                         metres(change.shift->up));
    if (!change.datumShift.isEmpty())
        text += " Datum shift: " + change.datumShift + '.';
    return text;
}

class DifferencePage : public MapPage {
public:
    explicit DifferencePage(Workspace &workspace)
        : MapPage(workspace, Measurements::Map::Difference, "difference"),
          m_compare(createSwitch(
              "Compare", "Subtract the measured terrain from each ticked one, and hide those.",
              startComparing)),
          m_leastChange(createMetresBox("differenceLeast", Limits{"", 0, 1e8},
                                        "Smaller changes are left out of the volumes.",
                                        [](Measurements &measurements, double metres) {
                                            measurements.leastChangeMetres = metres;
                                        }))
    {
        m_leastChange->setPrefix("≥ ");
        m_histogram->setObjectName("differenceHistogram");
        m_histogram->setData(histogramPlot({}));
        setUpTable();
        addRow({m_compare, m_leastChange});
        column()->addWidget(m_table);
        addOutlineRows();
        addRegionRow();
        column()->addWidget(m_histogram, 1);
        addFooter();
        column()->addWidget(m_exportVolumes);
        connect(m_exportVolumes, &QPushButton::clicked, this, &DifferencePage::exportVolumes);
    }

private:
    enum Column { Name, Gain, Loss };

    void addOutlineRows()
    {
        m_inside->setObjectName("differenceInside");
        m_inside->setToolTip("Sum volumes over the cells whose centres these polygons hold.");
        m_stable->setObjectName("differenceStable");
        m_stable->setToolTip("The ground outside these polygons has not changed.");
        m_align->setObjectName("differenceAlign");
        m_align->setToolTip("First shift each other terrain so that it fits on stable ground.");
        for (const auto &[box, member] : {std::pair{m_inside, &Measurements::inside},
                                          {m_stable, &Measurements::stableOutside}}) {
            connect(box, &QComboBox::activated, this, [this, box = box, member = member] {
                edit([&](Measurements &measurements) {
                    measurements.*member = box->currentData().toInt();
                });
            });
        }
        connect(m_align, &QCheckBox::clicked, this, [this](bool isTicked) {
            edit([&](Measurements &measurements) { measurements.aligns = isTicked; });
        });
        auto *stable = new QHBoxLayout;
        stable->addWidget(m_stable, 1);
        stable->addWidget(m_align);
        auto *form = new QFormLayout;
        form->setVerticalSpacing(3);
        form->addRow("Inside", m_inside);
        form->addRow("Stable outside", stable);
        column()->addLayout(form);
    }

    void exportVolumes()
    {
        const auto answer = models().map.answer();
        save("Export volumes", "volumes.csv", "CSV (*.csv)", [&](const QString &path) {
            writeFile(path,
                      QByteArray());
        });
    }

    void setUpTable()
    {
        m_table->setObjectName("differenceTable");
        m_table->setHeaderLabels({"Against", "Gained", "Lost"});
        m_table->setRootIsDecorated(false);
        m_table->setTextElideMode(Qt::ElideMiddle);
        m_table->setToolTip("The selected terrain's changes are drawn.");
        m_table->header()->setStretchLastSection(false);
        m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        m_table->header()->setSectionResizeMode(Name, QHeaderView::Stretch);
        offerSaving(m_table, "volumes.csv");
        connect(m_table, &QTreeWidget::itemChanged, this, &DifferencePage::takeTicks);
        connect(m_table, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem *item) {
            if (item)
                edit(
                    [&](Measurements &measurements) { measurements.shownOther = datasetOf(item); });
        });
    }

    static int datasetOf(const QTreeWidgetItem *item)
    {
        return item->data(Name, Qt::UserRole).toInt();
    }

    void takeTicks()
    {
        std::vector<int> ticked;
        for (int row = 0; row < m_table->topLevelItemCount(); ++row) {
            if (m_table->topLevelItem(row)->checkState(Name) == Qt::Checked)
                ticked.push_back(datasetOf(m_table->topLevelItem(row)));
        }
        editMeasurements(workspace(), [&](Scene &scene) {
            scene.measurements.others = ticked;
            if (!ticked.empty())
                startComparing(scene);
            else if (isOn())
                scene.measurements.map = Measurements::Map::None;
        });
    }

    void refreshRow(QTreeWidgetItem *item, const Dataset &dataset, const ResultMap *found)
    {
        const MapQuestion &question = models().map.answer()->question;
        const auto index =
            std::size_t(std::find(question.others.begin(), question.others.end(), dataset.terrain())
                        - question.others.begin());
        const bool hasFigures = found && index < found->differences.size();
        item->setText(Name, dataset.name);
        item->setData(Name, Qt::UserRole, dataset.id);
        item->setCheckState(Name,
                            isCompared(measurements(), dataset.id) ? Qt::Checked : Qt::Unchecked);
        item->setText(Gain,
                      hasFigures ? volumeText(found->differences[index].gainCubicMetres) : "");
        item->setText(Loss,
                      hasFigures ? volumeText(found->differences[index].lossCubicMetres) : "");
        if (hasFigures && index == question.shownOther && !m_table->currentItem())
            m_table->setCurrentItem(item);
    }

    void refreshTable(const std::vector<const Dataset *> &others, const ResultMap *found)
    {
        const QSignalBlocker blocker(m_table);
        const int rows = int(others.size());
        while (m_table->topLevelItemCount() > rows)
            delete m_table->topLevelItem(rows);
        for (int row = 0; row < rows; ++row) {
            QTreeWidgetItem *item = m_table->topLevelItem(row);
            refreshRow(item ? item : new QTreeWidgetItem(m_table), *others[row], found);
        }
        const int rowHeight = std::max(m_table->sizeHintForRow(0), fontMetrics().height());
        m_table->setFixedHeight(m_table->header()->sizeHint().height()
                                + std::clamp(rows, 1, 5) * rowHeight + 2 * m_table->frameWidth()
                                + 2);
    }

    void refresh() override
    {
        const std::vector<const Dataset *> others = comparableDatasets(workspace().scene());
        const ResultMap *found = result();
        const MapQuestion question = found ? models().map.answer()->question : MapQuestion();
        const Difference shown = found ? found->differences[question.shownOther] : Difference();
        refreshTable(others, found);
        showValue(m_leastChange, measurements().leastChangeMetres);
        m_compare->setEnabled(!others.empty());
        listVectors(m_inside, "everywhere", Vectors::Kind::Shell, measurements().inside);
        listVectors(m_stable, "the same", Vectors::Kind::Shell, measurements().stableOutside);
        m_align->setChecked(measurements().aligns);
        m_exportVolumes->setVisible(question.outlines.inside != nullptr);
        if (std::exchange(m_plotted, question) != question)
            m_histogram->setData(histogramPlot(shown.histogram));
        if (!found) {
            refreshFooter(others.empty() ? "Open a second terrain of the same place to compare."
                                         : "Measure the earlier terrain, and press Compare.");
            return;
        }
        refreshFooter(differenceSummary(shown));
    }

    QPushButton *m_compare;
    QDoubleSpinBox *m_leastChange;
    QTreeWidget *m_table = new QTreeWidget;
    QComboBox *m_inside = new QComboBox;
    QComboBox *m_stable = new QComboBox;
    QCheckBox *m_align = new QCheckBox("Align");
    QPushButton *m_exportVolumes = createButton("Export volumes…", "differenceVolumes",
                                                "Write the volumes inside each outline as CSV.");
    Plot *m_histogram = new Plot;
    MapQuestion m_plotted;
};

} // namespace

MeasurePage *createDifferencePage(Workspace &workspace)
{
    return new DifferencePage(workspace);
}

} // namespace tellurion
