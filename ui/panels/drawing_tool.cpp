#include "ui/panels/drawing_tool.h"

#include "core/terrain/terrain.h"
#include "ui/widgets/icons.h"

#include <QApplication>
#include <QInputDialog>
#include <QScopedValueRollback>
#include <QToolBar>

namespace tellurion {
namespace {

void replaceVectors(Scene &scene, int id, const Vectors &vectors)
{
    if (vectors.parts.empty())
        return scene.remove(id);
    if (Dataset *found = scene.dataset(id))
        found->data = std::make_shared<const Vectors>(vectors);
}

} // namespace

bool isDrawn(const Dataset &dataset)
{
    const auto vectors = dataset.as<Vectors>();
    return vectors && dataset.files.isEmpty() && vectors->name.startsWith("Drawing")
           && vectors->fields == QStringList("name");
}

DrawingTool::DrawingTool(Workspace &workspace, QToolBar &bar)
    : QObject(&bar), m_workspace(workspace), m_bar(bar)
{
    using Kind = Vectors::Kind;
    for (const auto &[kind, icon, name, text] :
         {std::tuple(Kind::Shell, "vectors", "drawPolygon", "Draw a polygon"),
          {Kind::Line, "line", "drawLine", "Draw a line"},
          {Kind::Point, "point", "drawPoint", "Place a labelled point"}}) {
        QAction *action = bar.addAction(lineIcon(icon), text);
        action->setObjectName(name);
        action->setCheckable(true);
        action->setData(int(kind));
        if (kind != Kind::Point)
            action->setToolTip(QString(text) + ": click each corner, and the last one twice");
        connect(action, &QAction::triggered, this, [=, this] { choose(action); });
    }
    connect(&workspace, &Workspace::toolChanged, this, [this] {
        if (m_workspace.tool() == this || !m_chosen)
            return;
        std::exchange(m_chosen, nullptr)->setChecked(false);
        finish();
    });
    connect(&workspace.history(), &QUndoStack::indexChanged, this, [this] {
        if (!m_isEditing && !m_corners.empty())
            followUndo();
    });
    connect(&workspace, &Workspace::pointerMoved, this, [this](const Pointer &pointer) {
        std::vector<MapPoint> corners = m_corners;
        if (const std::optional<MapPoint> place = m_before ? placeOf(pointer) : std::nullopt;
            place && m_kind != Kind::Point) {
            corners.push_back(*place);
            showShape(corners);
        }
    });
}

DrawingTool::~DrawingTool()
{
    m_chosen = nullptr;
    if (m_workspace.tool() == this)
        m_workspace.setTool(nullptr);
}

void DrawingTool::choose(QAction *action)
{
    const bool wasChosen = m_chosen == action;
    m_workspace.setTool(nullptr);
    if (wasChosen)
        return;
    m_chosen = action;
    m_kind = Vectors::Kind(action->data().toInt());
    m_workspace.setTool(this);
    m_workspace.notify({Notice::Kind::Done, action->toolTip()});
}

void DrawingTool::begin(const Pointer::Ground &ground)
{
    const Scene &scene = m_workspace.scene();
    const Georeference &place = scene.dataset(ground.dataset)->terrain()->georeference();
    const Dataset *selected = scene.dataset(m_workspace.selectedDataset());
    m_terrain = ground.dataset;
    m_corners.clear();
    if (selected && isDrawn(*selected) && selected->as<Vectors>()->crs == crsOf(place)) {
        m_layer = selected->id;
        m_before = *selected->as<Vectors>();
        return;
    }
    const auto count = std::ranges::count_if(scene.datasets, isDrawn);
    m_before = Vectors{.name = count == 0 ? "Drawing" : QString("Drawing %1").arg(count + 1),
                       .crs = crsOf(place),
                       .fields = {"name"}};
    m_workspace.edit(
        "Draw",
        [&](Scene &edited) {
            m_layer = edited.add({0, m_before->name, std::make_shared<const Vectors>(*m_before)});
        },
        "drawing");
    m_workspace.selectDataset(m_layer);
}

std::optional<MapPoint> DrawingTool::placeOf(const Pointer &pointer) const
{
    for (const PlacedTerrain &placed : pointer.drawn->stage.terrains) {
        if (placed.dataset == m_terrain && pointer.ground)
            return placed.locate(*pointer.world).map;
    }
    return {};
}

/// Each corner is an edit, and the scene has those that are left.
void DrawingTool::followUndo()
{
    const Dataset *layer = m_workspace.scene().dataset(m_layer);
    const auto shown = layer && m_before ? layer->as<Vectors>() : nullptr;
    if (!shown || shown->featureCount != m_before->featureCount + 1) {
        m_before.reset();
        m_corners.clear();
        return;
    }
    const std::span<const MapPoint> points = shown->pointsOf(shown->parts.back());
    const bool isClosed = points.size() > 1 && points.front() == points.back();
    if (const std::size_t left = points.size() - int(isClosed); left < m_corners.size())
        m_corners.resize(left);
    m_lastPosition = {-1e6, -1e6};
}

void DrawingTool::press(const Pointer &pointer)
{
    if (!m_before && pointer.ground) {
        begin(*pointer.ground);
        m_firstPosition = pointer.position;
    }
    const std::optional<MapPoint> place = m_before ? placeOf(pointer) : std::nullopt;
    if (!place)
        return;
    const auto isAt = [&](QPointF position) {
        return (pointer.position - position).manhattanLength() < QApplication::startDragDistance();
    };
    if (!m_corners.empty()
        && (isAt(m_lastPosition) || (m_kind == Vectors::Kind::Shell && isAt(m_firstPosition))))
        return m_workspace.setTool(nullptr);
    m_lastPosition = pointer.position;
    if (!m_corners.empty()) {
        showShape(m_corners);
        m_workspace.history().endDrag();
    }
    m_corners.push_back(*place);
    showShape(m_corners);
}

void DrawingTool::release(const Pointer &)
{
    if (m_kind != Vectors::Kind::Point || m_corners.empty())
        return;
    bool isNamed = false;
    const QString name =
        QInputDialog::getText(m_bar.window(), "Point", "Label:", QLineEdit::Normal, {}, &isNamed);
    if (isNamed) {
        showShape(m_corners, name);
        m_before.reset();
    }
    m_corners.clear();
    m_workspace.setTool(nullptr);
}

void DrawingTool::showShape(const std::vector<MapPoint> &corners, const QString &name)
{
    const QScopedValueRollback editing(m_isEditing, true);
    Vectors shown = *m_before;
    if (!corners.empty())
        shown.add(corners.size() == 1 ? Vectors::Kind::Point : m_kind, corners, {name});
    m_workspace.edit(
        "Draw",
        [&](Scene &scene) {
            // Another scene may have been opened meanwhile.
            if (const Dataset *layer = scene.dataset(m_layer); layer && isDrawn(*layer))
                replaceVectors(scene, m_layer, shown);
        },
        "drawing");
}

/// A shape with too few corners is dropped.
void DrawingTool::finish()
{
    if (m_corners.size() < (m_kind == Vectors::Kind::Shell ? 3U : 2U))
        m_corners.clear();
    if (m_before)
        showShape(m_corners);
    m_before.reset();
    m_corners.clear();
    m_workspace.history().endDrag();
}

void DrawingTool::removeLast(Workspace &workspace, int dataset)
{
    workspace.setTool(nullptr);
    workspace.edit("Remove a feature", [&](Scene &scene) {
        if (!scene.dataset(dataset))
            return;
        const auto all = scene.dataset(dataset)->as<Vectors>();
        Vectors rest{.name = all->name, .crs = all->crs, .fields = all->fields};
        for (const Vectors::Part &part : all->parts) {
            if (part.feature + 1 < all->featureCount)
                rest.add(part.kind, all->pointsOf(part), {all->attribute(part.feature, 0)});
        }
        replaceVectors(scene, dataset, rest);
    });
}

} // namespace tellurion
