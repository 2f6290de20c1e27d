#include "core/session/data_kinds.h"
#include "core/session/datasets.h"
#include "ui/panels/inspector/page.h"
#include "ui/workspace/window_words.h"
#include "ui/workspace/workspace.h"

#include "core/terrain/crs.h"
#include "ui/widgets/controls.h"
#include "ui/window/source_dialog.h"

#include <QFormLayout>
#include <QSpinBox>

namespace tellurion {
namespace {

QString infoOf(const Dataset &dataset)
{
    QStringList parts{dataset.name};
    if (dataset.isMissing())
        parts << "Its file is missing or has changed.";
    else if (dataset.kind() != "result")
        parts << dataKindOf(dataset).describe(dataset);
    if (const std::shared_ptr<const Terrain> grid = gridOf(dataset.data)) {
        const Georeference &place = grid->georeference();
        const CellSize cell = middleCellOf(grid->description());
        parts << QString("Cells of %1 × %2 m, %3% missing")
                     .arg(cell.columnMetres, 0, 'g', 4)
                     .arg(cell.rowMetres, 0, 'g', 4)
                     .arg(100 * grid->missingFraction(), 0, 'g', 2)
              << (place.crs.isEmpty() ? "No CRS" : crsLabel(place.crs));
    }
    if (dataset.as<PointSet>())
        parts << crsLabel(dataset.ground()->georeference().crs);
    if (dataset.ground() && !dataset.ground()->georeference().verticalDatum.isEmpty())
        parts << "Heights above " + dataset.ground()->georeference().verticalDatum;
    if (dataset.timeAxis)
        parts << QString("Step %1 of %2: %3")
                     .arg(dataset.step)
                     .arg(dataset.timeAxis->dates.size())
                     .arg(dataset.stepText());
    if (dataset.recipe && findOperation(dataset.recipe->operation))
        parts << findOperation(dataset.recipe->operation)->declaration.summary;
    // A path has no spaces at which to wrap.
    parts << QString(dataset.source.argument).replace("/", "/\u200b");
    for (const Assumption &assumption : dataset.assumptions)
        parts << inWindowWords(assumption.warning).replace("/", "/\u200b");
    parts.removeAll({});
    return parts.join("\n\n");
}

class InfoPage : public InspectorPage {
public:
    InfoPage(Workspace &workspace, int dataset) : m_workspace(workspace), m_id(dataset)
    {
        auto *slices = new QFormLayout;
        for (const SliceAxis &axis : workspace.scene().dataset(dataset)->sliceAxes) {
            QSpinBox *box = m_slices.emplace_back(
                named(new QSpinBox, "slice " + axis.name, "Index along " + axis.name));
            box->setRange(0, int(std::min<std::uint64_t>(axis.length - 1, INT_MAX)));
            box->setKeyboardTracking(false);
            connect(box, &QSpinBox::valueChanged, this, &InfoPage::readSlice);
            slices->addRow(createLabel("Slice along " + axis.name), box);
        }
        setLayout(createColumn({slices, m_text, emptyRoom}));
    }

    void refresh() override
    {
        m_text->setText(
            infoOf(*m_workspace.models().results.filledIn(m_workspace.scene()).dataset(m_id)));
        const std::vector<SliceAxis> &axes = m_workspace.scene().dataset(m_id)->sliceAxes;
        for (std::size_t i = 0; axes != m_axes && i < std::min(axes.size(), m_slices.size()); ++i) {
            const QSignalBlocker blocker(m_slices[i]);
            m_slices[i]->setValue(int(axes[i].index));
        }
        m_axes = axes;
    }

private:
    void readSlice()
    {
        QStringList slices;
        for (std::size_t i = 0; i < std::min(m_axes.size(), m_slices.size()); ++i)
            slices << m_axes[i].name + '=' + QString::number(m_slices[i]->value());
        readAgain(m_workspace, window(), *m_workspace.scene().dataset(m_id), "slice",
                  slices.join(','));
    }

    std::vector<QSpinBox *> m_slices;
    std::vector<SliceAxis> m_axes; ///< as they are shown
    Workspace &m_workspace;
    int m_id;
    QLabel *m_text = createNote("layerInfo");
};

} // namespace

InspectorPage *createInfoPage(Workspace &workspace, int dataset)
{
    return new InfoPage(workspace, dataset);
}

} // namespace tellurion
