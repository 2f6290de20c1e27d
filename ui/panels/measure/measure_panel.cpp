#include "core/measure/point_reading.h"
#include "core/terrain/terrain.h"
#include "ui/panels/measure/ground_tool.h"
#include "ui/panels/measure/measure_page.h"
#include "ui/panels/panel.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QTabBar>
#include <QTabWidget>

#include <cmath>

namespace tellurion {
namespace {

struct PointQuestion {
    std::shared_ptr<const Terrain> terrain;
    MapPoint point;
    bool operator==(const PointQuestion &) const = default;
};

/// To a tenth of a cell or finer.
QString placeText(const Georeference &georeference, MapPoint point)
{
    const double step = std::hypot(georeference.columnStep.x, georeference.columnStep.y);
    const int decimals = std::clamp(1 - int(std::floor(std::log10(step))), 0, 9);
    const QString unit = georeference.isDegrees ? "°" : "";
    return QString::number(point.x, 'f', decimals) + unit + ", "
           + QString::number(point.y, 'f', decimals) + unit;
}

QString groundText(const PointReading &reading)
{
    if (!reading.heightMetres)
        return "missing data";
    QString text = QString::number(*reading.heightMetres, 'f', 2) + " m";
    if (reading.slopeDegrees)
        text += QString(", slope %1°").arg(*reading.slopeDegrees, 0, 'f', 1);
    if (reading.aspectDegrees) {
        constexpr std::array points{"N", "NE", "E", "SE", "S", "SW", "W", "NW", "N"};
        text += QString(" ") + points.at(std::size_t(std::lround(*reading.aspectDegrees / 45)));
    }
    return text;
}

class MeasurePanel : public QWidget {
public:
    explicit MeasurePanel(Workspace &workspace)
        : m_workspace(workspace),
          m_readings([](const PointQuestion &question,
                        Task &) { return readPoint(*question.terrain, question.point); },
                     [this] { m_inbox.post([this] { showReading(); }); })
    {
        layOut();
        connect(&workspace, &Workspace::sceneChanged, this, &MeasurePanel::refreshTerrains);
        connect(&workspace, &Workspace::pointerMoved, this, &MeasurePanel::readUnder);
        connect(m_terrains, &QComboBox::activated, this, &MeasurePanel::chooseTerrain);
        refreshTerrains();
    }

private:
    void layOut()
    {
        m_terrains->setObjectName("measureTerrain");
        m_terrains->setToolTip(
            "The terrain that is measured, at full resolution and without exaggeration.");
        m_terrains->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_terrains->setPlaceholderText("none is open");
        m_place->setObjectName("measurePlace");
        m_place->setToolTip("Under the pointer, in the terrain's own coordinates.");
        m_ground->setObjectName("measureGround");
        m_ground->setToolTip("Height, slope, and the direction downhill.");
        for (QLabel *label : {m_place, m_ground}) {
            label->setTextFormat(Qt::PlainText);
            label->setTextInteractionFlags(Qt::TextSelectableByMouse);
            label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        }
        m_pages->setObjectName("measurePages");
        // In a dark palette, a button that is down looks like any other.
        m_pages->setStyleSheet("QPushButton:checked { background: palette(highlight); color: "
                               "palette(highlighted-text); }");
        m_pages->tabBar()->setStyleSheet("QTabBar::tab { min-width: 0; padding: 4px 5px; }");
        m_pages->addTab(createProfilePage(m_workspace), "Profile");
        m_pages->addTab(createDifferencePage(m_workspace), "Change");
        m_pages->addTab(createViewshedPage(m_workspace), "Viewshed");
        m_pages->addTab(createSunHoursPage(m_workspace), "Sun");
        m_pages->addTab(createSitePage(m_workspace), "Site");
        m_pages->addTab(createDerivePage(m_workspace), "Derive");

        auto *form = new QFormLayout;
        form->setVerticalSpacing(3);
        form->addRow("Terrain", m_terrains);
        form->addRow("Place", m_place);
        form->addRow("Height", m_ground);
        auto *column = new QVBoxLayout(this);
        column->setContentsMargins(6, 6, 6, 6);
        column->addLayout(form);
        column->addWidget(m_pages, 1);
    }

    void refreshTerrains()
    {
        const Scene &scene = m_workspace.scene();
        int count = 0;
        for (const Dataset &dataset : scene.datasets) {
            if (!dataset.terrain())
                continue;
            if (count == m_terrains->count())
                m_terrains->addItem({});
            m_terrains->setItemText(count, dataset.name);
            m_terrains->setItemData(count++, dataset.id);
        }
        while (m_terrains->count() > count)
            m_terrains->removeItem(count);
        const Dataset *measured = measuredDataset(scene);
        m_terrains->setCurrentIndex(measured ? m_terrains->findData(measured->id) : -1);
        m_pages->setEnabled(measured != nullptr);
    }

    void chooseTerrain(int index)
    {
        const int chosen = m_terrains->itemData(index).toInt();
        m_workspace.edit([&](Scene &scene) {
            scene.measurements.moveTo(chosen);
            for (Layer &layer : scene.views[TerrainView].layers)
                layer.isVisible = layer.isVisible || layer.dataset == chosen;
        });
    }

    void readUnder(const Pointer &pointer)
    {
        const Scene &scene = m_workspace.scene();
        if (!pointer.ground || visibleRegion().isEmpty() || !measuredDataset(scene))
            return;
        for (const Dataset *dataset :
             {measuredDataset(scene), scene.dataset(pointer.ground->dataset)}) {
            if (const auto place = dataset ? placeUnder(pointer, dataset->id) : std::nullopt) {
                m_readings.ask({dataset->terrain(), *place});
                return;
            }
        }
    }

    void showReading()
    {
        Task quiet;
        m_readings.collect(quiet);
        const auto &answer = m_readings.answer();
        const Dataset *measured = measuredDataset(m_workspace.scene());
        if (!answer->question.terrain || !measured)
            return;
        const Terrain &terrain = *answer->question.terrain;
        m_place->setText(placeText(terrain.georeference(), answer->question.point)
                         + (&terrain == measured->terrain().get() ? "" : " on " + terrain.name()));
        m_ground->setText(answer->result ? groundText(*answer->result) : answer->failure);
    }

    Workspace &m_workspace;
    QComboBox *m_terrains = new QComboBox;
    QLabel *m_place = new QLabel("point at the terrain");
    QLabel *m_ground = new QLabel;
    QTabWidget *m_pages = new QTabWidget;
    Inbox m_inbox;
    Latest<PointQuestion, PointReading> m_readings;
};

} // namespace

Panel measurePanel()
{
    return {
        .id = "measure",
        .title = "Measure",
        .order = 20,
        .create = [](Workspace &workspace) -> QWidget * { return new MeasurePanel(workspace); }};
}

} // namespace tellurion
