#include "ui/export/exporter.h"
#include "ui/panels/panel.h"
#include "ui/views/journeys.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"
#include "ui/window/export_dialog.h"

#include <QDoubleSpinBox>
#include <QLabel>
#include <QListWidget>
#include <QPointer>
#include <QSlider>
#include <QToolBar>

namespace tellurion {
namespace {

constexpr int filmPlaces = 10'000;
constexpr QSize stillSize(128, 72);

/// The viewpoints of the active view, in the order in which a film visits them.
class FilmPanel : public QWidget {
public:
    explicit FilmPanel(Workspace &workspace) : m_workspace(workspace)
    {
        m_list->setViewMode(QListView::IconMode);
        m_list->setMovement(QListView::Static);
        m_list->setWrapping(false);
        m_list->setIconSize(stillSize);
        m_list->setEditTriggers(QAbstractItemView::EditKeyPressed
                                | QAbstractItemView::DoubleClicked);
        m_place->setRange(0, filmPlaces);
        m_place->setSingleStep(filmPlaces / 100);
        m_place->setAccessibleName("Place in the film");
        setLayout(createColumn({createBar(), m_list}, QMargins(4, 0, 4, 2), 2));

        const auto go = [this] { flyToViewpoint(m_workspace, m_stops.at(m_list->currentRow())); };
        connect(m_list, &QListWidget::itemClicked, this, go);
        connect(m_list, &QListWidget::itemActivated, this, go);
        connect(m_list, &QListWidget::currentRowChanged, this, &FilmPanel::showChosen);
        connect(m_list, &QListWidget::itemChanged, this, [this](const QListWidgetItem *item) {
            change("Rename a viewpoint",
                   [name = item->text()](auto &stops, int chosen) { stops[chosen].name = name; });
        });
        connect(m_place, &QSlider::valueChanged, this, &FilmPanel::showPlace);
        m_player.setInterval(16);
        connect(&m_player, &QTimer::timeout, this, [this] {
            m_place->setValue(
                m_firstPlace
                + int(double(m_played.elapsed()) / 1000 / secondsOf(m_stops) * filmPlaces));
            m_play->setChecked(m_place->value() < filmPlaces);
        });
        for (const auto signal : {&Workspace::sceneChanged, &Workspace::activeViewChanged})
            connect(&workspace, signal, this, &FilmPanel::showStops);
        showChosen();
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        if (std::exchange(m_needsStills, false))
            QTimer::singleShot(0, this, &FilmPanel::drawStills);
    }

private:
    using Change = std::function<void(std::vector<Viewpoint> &stops, int chosen)>;

    QToolBar *createBar()
    {
        auto *bar = new QToolBar;
        bar->setIconSize({16, 16});
        bar->addAction("Add", this, [this] { addViewpoint(m_workspace); })
            ->setToolTip("Add the present camera and date (Ctrl+B)");
        const auto addEdit = [&](const QString &icon, const QString &text, const QKeySequence &keys,
                                 int way, const Change &edit) {
            QAction *action = bar->addAction(lineIcon(icon), text, this, [=, this] {
                const int chosen = m_list->currentRow();
                if (chosen + way >= 0 && chosen + way < std::ssize(m_stops))
                    change(text, edit);
                m_list->setCurrentRow(
                    std::clamp(chosen + way, 0, std::max(m_list->count() - 1, 0)));
            });
            action->setObjectName(icon + "Viewpoint");
            action->setShortcut(keys);
            action->setShortcutContext(Qt::WidgetShortcut);
            m_list->addAction(action);
        };
        addEdit("earlier", "Move the viewpoint earlier", Qt::CTRL | Qt::Key_Left, -1,
                [](auto &stops, int i) { std::swap(stops[i], stops[i - 1]); });
        addEdit("later", "Move the viewpoint later", Qt::CTRL | Qt::Key_Right, 1,
                [](auto &stops, int i) { std::swap(stops[i], stops[i + 1]); });
        addEdit("close", "Remove the viewpoint", QKeySequence::Delete, 0,
                [](auto &stops, int i) { stops.erase(stops.begin() + i); });
        m_travel = addSeconds(*bar, "Travel", 0.1, &Viewpoint::travelSeconds);
        m_hold = addSeconds(*bar, "Hold", 0, &Viewpoint::holdSeconds);
        bar->addSeparator();
        m_play = bar->addAction(lineIcon("play"), "Play the film");
        m_play->setObjectName("playFilm");
        m_play->setCheckable(true);
        connect(m_play, &QAction::toggled, this, [this](bool isOn) {
            m_firstPlace = m_place->value() % filmPlaces;
            m_played.start();
            isOn ? m_player.start() : m_player.stop();
        });
        bar->addWidget(m_place);
        bar->addWidget(m_length);
        m_export = bar->addAction("Export…", this, [this] {
            ExportDialog(m_workspace, Film().size, true, window()).exec();
        });
        m_export->setObjectName("exportFilm");
        return bar;
    }

    QDoubleSpinBox *addSeconds(QToolBar &bar, const QString &label, double least,
                               double Viewpoint::*member)
    {
        auto *box = named(new QDoubleSpinBox, label.toLower(), label + " in seconds");
        box->setRange(least, 3600);
        box->setDecimals(1);
        box->setSuffix(" s");
        box->setKeyboardTracking(false);
        connect(box, &QDoubleSpinBox::valueChanged, this, [=, this](double seconds) {
            change("Set " + label,
                   [=](auto &stops, int chosen) { stops[chosen].*member = seconds; });
        });
        bar.addWidget(new QLabel("  " + label + ' '));
        bar.addWidget(box);
        return box;
    }

    void change(const QString &label, const Change &edit)
    {
        if (m_list->currentRow() < 0)
            return;
        m_workspace.edit(label, [&](Scene &scene) {
            std::vector<Viewpoint> stops = m_stops;
            edit(stops, m_list->currentRow());
            std::erase_if(scene.viewpoints, [&](const Viewpoint &stop) {
                return stop.view == m_workspace.activeView();
            });
            scene.viewpoints.insert(scene.viewpoints.end(), stops.begin(), stops.end());
        });
    }

    void showPlace(int place)
    {
        const Film film{
            .view = m_workspace.activeView(), .frames = filmPlaces + 1, .visitsViewpoints = true};
        if (m_stops.size() > 1)
            m_workspace.showFrameOf(sceneAtFrame(m_workspace.scene(), film, place), film.view);
    }

    void showChosen()
    {
        const int chosen = m_list->currentRow() < std::ssize(m_stops) ? m_list->currentRow() : -1;
        const QSignalBlocker travel(m_travel);
        const QSignalBlocker hold(m_hold);
        m_travel->setEnabled(chosen > 0);
        m_hold->setEnabled(chosen >= 0);
        m_travel->setValue(chosen < 0 ? 0 : m_stops[chosen].travelSeconds);
        m_hold->setValue(chosen < 0 ? 0 : m_stops[chosen].holdSeconds);
        const bool isFilm = m_stops.size() > 1;
        m_place->setEnabled(isFilm);
        m_play->setEnabled(isFilm);
        m_export->setEnabled(isFilm);
        m_length->setText(isFilm ? QString(" %1 s ").arg(secondsOf(m_stops))
                                 : " A film needs two viewpoints ");
    }

    void showStops()
    {
        std::vector<Viewpoint> stops = viewpointsOf(m_workspace.scene(), m_workspace.activeView());
        if (stops == m_stops)
            return;
        m_play->setChecked(false);
        m_stops = std::move(stops);
        const QSignalBlocker blocker(m_list);
        while (m_list->count() > std::ssize(m_stops))
            delete m_list->item(m_list->count() - 1);
        while (m_list->count() < std::ssize(m_stops))
            m_list->setCurrentItem(new QListWidgetItem(lineIcon("viewpoint"), {}, m_list));
        for (int i = 0; i < m_list->count(); ++i) {
            QListWidgetItem &item = *m_list->item(i);
            item.setFlags(item.flags() | Qt::ItemIsEditable);
            item.setText(m_stops[i].name);
            item.setToolTip(m_stops[i].time.toUtcText());
            item.setSizeHint(stillSize + QSize(12, 8 + fontMetrics().height()));
        }
        showChosen();
        m_needsStills = true;
        update();
    }

    void drawStills()
    {
        const auto stills = std::make_shared<QList<QImage>>();
        const auto draw = [stills, stops = m_stops, scene = m_workspace.scene()](Renderer &renderer,
                                                                                 Task &task) {
            for (const Viewpoint &stop : stops) {
                Scene shown = scene;
                shown.clock.now = stop.time;
                shown.view(stop.view).camera = stop.camera;
                shown.set(stop.view, "view.overlays", "off");
                *stills << exportImage(
                    renderer, shown,
                    {.view = stop.view, .size = 2 * stillSize, .isForgiving = true}, task);
            }
        };
        m_workspace.runWithRenderer(
            "Drawing the viewpoints", draw, [stills, list = QPointer(m_list)] {
                const QSignalBlocker blocker(list);
                for (int i = 0; list && i < std::min<qsizetype>(list->count(), stills->size()); ++i)
                    list->item(i)->setIcon(QPixmap::fromImage(stills->at(i)));
            });
    }

    Workspace &m_workspace;
    std::vector<Viewpoint> m_stops; ///< that are listed
    bool m_needsStills = false;
    QListWidget *m_list = named(new QListWidget, "viewpointList", "Viewpoints");
    QSlider *m_place = new QSlider(Qt::Horizontal);
    QLabel *m_length = new QLabel;
    QDoubleSpinBox *m_travel = nullptr;
    QDoubleSpinBox *m_hold = nullptr;
    QAction *m_play = nullptr;
    QAction *m_export = nullptr;
    QTimer m_player;
    QElapsedTimer m_played;
    int m_firstPlace = 0;
};

} // namespace

Panel filmPanel()
{
    return {"film", "Film", Qt::BottomDockWidgetArea, 0, createPanel<FilmPanel>};
}

} // namespace tellurion
