#include "ui/panels/measure/ground_tool.h"
#include "ui/panels/measure/measure_page.h"

#include <QBoxLayout>
#include <QComboBox>

namespace tellurion {
namespace {

class DerivePage : public MapPage {
public:
    explicit DerivePage(Workspace &workspace)
        : MapPage(workspace, Measurements::Map::Derived, "derived")
    {
        m_kind->setObjectName("derivedKind");
        m_kind->addItems({"Slope", "Aspect", "Hill shade", "Sky view"});
        connect(m_kind, &QComboBox::activated, this, [this](int index) {
            edit([&](Measurements &measurements) {
                measurements.derivative = Derivative(index);
                measurements.map = Measurements::Map::Derived;
            });
        });
        addRow({createSwitch("Show", "Colour the terrain by this grid.", [](Scene &) {}), m_kind});
        addRegionRow();
        addFooter();
        column()->addStretch();
    }

private:
    void refresh() override
    {
        m_kind->setCurrentIndex(int(measurements().derivative));
        const ResultMap *found = result();
        if (!found) {
            refreshFooter("A grid from the heights alone, to draw or to export.");
            return;
        }
        const auto text = [](double value) { return QString::number(value, 'g', 3); };
        refreshFooter(std::isnan(found->summary.mean())
                          ? "No cell has a value."
                          : QString("From %1 to %2.")
                                .arg(text(found->summary.lowest), text(found->summary.highest)));
    }

    QComboBox *m_kind = new QComboBox;
};

} // namespace

MeasurePage *createDerivePage(Workspace &workspace)
{
    return new DerivePage(workspace);
}

} // namespace tellurion
