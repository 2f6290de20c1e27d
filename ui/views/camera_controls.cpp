#include "ui/views/camera_controls.h"

#include "core/base/error.h"
#include "core/settings/layer_settings.h"
#include "core/stage/camera.h"
#include "core/stage/map_camera.h"
#include "core/terrain/terrain.h"
#include "ui/views/journeys.h"
#include "ui/views/scene_view.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QMouseEvent>

namespace tellurion {
namespace {

/// Whether the camera is so far above a globe that dragging should roll it, and not tilt it.
bool seesWholeBody(const Stage &stage)
{
    if (!stage.anchor.terrain || stage.anchor.isOnGround)
        return false;
    const double radius = stage.terrains[*stage.anchor.terrain].geometry.radiusMetres();
    return radius > 0 && stage.eye.distanceMetres > radius / 4
           && stage.eye.distanceMetres < 20 * radius;
}

/// The eye's forward direction, laid level if the camera is over a terrain.
glm::dvec3 aheadOf(const Stage &stage)
{
    return glm::cross(stage.anchor.pose.rotation[2], stage.eye.pose.rotation[0]);
}

} // namespace

CameraControls::CameraControls(Workspace &workspace, SceneView &view)
    : QObject(&view), m_workspace(workspace), m_view(view)
{
    view.installEventFilter(this);
    view.setContextMenuPolicy(Qt::PreventContextMenu);
    connect(&workspace, &Workspace::toolChanged, this,
            [this] { m_view.setCursor(m_workspace.tool() ? Qt::CrossCursor : Qt::ArrowCursor); });
}

QList<std::pair<QString, QString>> CameraControls::bindings()
{
    return {{"Drag", "Turn about the point under the cursor; roll a whole globe"},
            {"Right, middle or Shift drag", "Pan"},
            {"Wheel, + and −", "Zoom towards the cursor"},
            {"Click", "Pick a body, or open a colour bar's limits"},
            {"Double-click", "Fly to that place on the ground"},
            {"Right-click", "Stand on the ground, or copy its coordinates"},
            {"W A S D, Q E", "Fly ahead, aside, down and up"},
            {"Arrow keys", "Turn"},
            {"Escape", "Put the measuring tool away"}};
}

bool CameraControls::eventFilter(QObject *, QEvent *event)
{
    switch (event->type()) {
    case QEvent::MouseButtonPress:
        press(*static_cast<QMouseEvent *>(event));
        return true;
    case QEvent::MouseMove:
        drag(*static_cast<QMouseEvent *>(event));
        return true;
    case QEvent::MouseButtonRelease:
        release(*static_cast<QMouseEvent *>(event));
        return true;
    case QEvent::MouseButtonDblClick:
        doubleClick(*static_cast<QMouseEvent *>(event));
        return true;
    case QEvent::Wheel:
        wheel(*static_cast<QWheelEvent *>(event));
        return true;
    case QEvent::KeyPress:
        return key(*static_cast<QKeyEvent *>(event));
    default:
        return false;
    }
}

void CameraControls::press(const QMouseEvent &event)
{
    m_workspace.setActiveView(m_view.view());
    m_pressed = m_view.pointerAt(event.position());
    m_last = event.position();
    m_hasMoved = false;
    if (!m_pressed.drawn)
        return;
    const bool isPlain =
        event.button() == Qt::LeftButton && !(event.modifiers() & Qt::ShiftModifier);
    m_drag = isPlain != seesWholeBody(m_pressed.drawn->stage) ? Drag::Turn : Drag::Pan;
    if (isMap(m_workspace.scene().view(m_view.view())))
        m_drag = Drag::Pan;
    const std::optional<double> divider =
        m_workspace.scene().view(m_view.view()).settings[setting::viewSwipe];
    if (isPlain && divider && std::abs(*divider * m_view.width() - m_last.x()) < 8) {
        m_drag = Drag::Swipe;
    } else if (isPlain && m_workspace.tool()) {
        m_drag = Drag::Tool;
        m_workspace.tool()->press(m_pressed);
    }
}

void CameraControls::drag(const QMouseEvent &event)
{
    if (m_drag == Drag::None || m_drag == Drag::Tool) {
        const Pointer pointer = m_view.pointerAt(event.position());
        if (!pointer.drawn)
            return;
        if (m_drag == Drag::Tool && m_workspace.tool())
            m_workspace.tool()->drag(pointer);
        Q_EMIT m_workspace.pointerMoved(pointer);
        return;
    }
    if (m_drag == Drag::Swipe) {
        const double share = std::round(1000 * event.position().x() / m_view.width()) / 1000;
        m_workspace.edit(
            "Swipe",
            [&](Scene &scene) {
                scene.view(m_view.view()).settings.set(setting::viewSwipe, share);
            },
            "swipe");
        return;
    }
    const QPointF step = event.position() - m_last;
    constexpr double clickSlackPoints = 4;
    if (!m_hasMoved && step.manhattanLength() < clickSlackPoints)
        return;
    m_hasMoved = true;
    m_last = event.position();
    m_drag == Drag::Turn ? turn(step) : pan(step);
}

void CameraControls::release(const QMouseEvent &event)
{
    const Drag ended = std::exchange(m_drag, Drag::None);
    const Pointer pointer = m_view.pointerAt(event.position());
    if (ended == Drag::None || !pointer.drawn)
        return;
    const auto bar = std::ranges::find_if(pointer.drawn->colorBars, [&](const auto &one) {
        return one.first.contains(pointer.position) && m_workspace.scene().dataset(one.second);
    });
    if (ended == Drag::Swipe)
        m_workspace.history().endDrag();
    else if (ended != Drag::Tool && !m_hasMoved && bar != pointer.drawn->colorBars.end())
        m_workspace.reveal(bar->second, "limits");
    else if (ended == Drag::Tool && m_workspace.tool())
        m_workspace.tool()->release(pointer);
    else if (!m_hasMoved && event.button() == Qt::LeftButton)
        Q_EMIT m_workspace.clicked(pointer);
    else if (!m_hasMoved && event.button() == Qt::RightButton)
        showMenu(pointer);
}

void CameraControls::doubleClick(const QMouseEvent &event)
{
    const Pointer pointer = m_view.pointerAt(event.position());
    if (event.button() != Qt::LeftButton || m_workspace.tool() || !pointer.ground)
        return press(event);
    if (isMap(m_workspace.scene().view(m_view.view())))
        return move([&](Camera &camera, const Stage &stage) {
            zoomCamera(camera, stage, grabbedIn(stage, pointer), 2);
        });
    flyToGround(m_workspace, m_view.view(), pointer.ground->point,
                glm::distance(*pointer.world, pointer.drawn->stage.eye.pose.origin) / 3);
}

void CameraControls::wheel(const QWheelEvent &event)
{
    m_workspace.setActiveView(m_view.view());
    const Pointer pointer = m_view.pointerAt(event.position());
    if (!pointer.drawn)
        return;
    const Stage &shown = pointer.drawn->stage;
    const double factor = std::pow(shown.bodies ? 1.45 : 1.25, event.angleDelta().y() / 120.0);
    if (!shown.anchor.terrain && pointer.ground && factor > 1
        && !m_workspace.scene().view(m_view.view()).flight) {
        // Close to a planet, the target passes from its centre to its ground.
        const double distance = glm::distance(*pointer.world, shown.eye.pose.origin);
        if (distance
            < 4 * shown.terrains[*terrainUnder(shown, *pointer.world)].geometry.radiusMetres())
            return flyToGround(m_workspace, m_view.view(), pointer.ground->point,
                               distance / factor);
    }
    move([&](Camera &camera, const Stage &stage) {
        zoomCamera(camera, stage, grabbedIn(stage, pointer), factor);
    });
}

bool CameraControls::key(const QKeyEvent &event)
{
    static const QHash<int, glm::dvec3> flights{{Qt::Key_W, {0, 1, 0}},  {Qt::Key_S, {0, -1, 0}},
                                                {Qt::Key_A, {-1, 0, 0}}, {Qt::Key_D, {1, 0, 0}},
                                                {Qt::Key_Q, {0, 0, -1}}, {Qt::Key_E, {0, 0, 1}}};
    static const QHash<int, QPointF> turns{{Qt::Key_Left, {10, 0}},
                                           {Qt::Key_Right, {-10, 0}},
                                           {Qt::Key_Up, {0, 10}},
                                           {Qt::Key_Down, {0, -10}}};
    static const QHash<int, double> zooms{
        {Qt::Key_Plus, 1.25}, {Qt::Key_Equal, 1.25}, {Qt::Key_Minus, 0.8}};
    const int key = event.key();
    if (key == Qt::Key_Escape) {
        m_workspace.setTool(nullptr);
    } else if (turns.contains(key)) {
        m_pressed = {};
        turn(turns[key]);
    } else if (zooms.contains(key)) {
        move([&](Camera &camera, const Stage &stage) {
            zoomCamera(camera, stage, stage.eye.lookedAt(), zooms[key]);
        });
    } else if (flights.contains(key)) {
        move([&](Camera &camera, const Stage &stage) {
            const glm::dmat3 axes(stage.eye.pose.rotation[0], aheadOf(stage),
                                  stage.anchor.pose.rotation[2]);
            const double share = camera.mode == CameraMode::Map && !stage.bodies
                                     ? 0.05 * stage.eye.fieldOfViewRadians
                                     : 0.025;
            shiftCamera(camera, stage, axes * flights[key] * (share * stage.eye.distanceMetres));
        });
    } else {
        return false;
    }
    return true;
}

void CameraControls::showMenu(const Pointer &pointer)
{
    auto *menu = new QMenu(&m_view);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (pointer.ground) {
        const MapPoint point = pointer.ground->point;
        const double distance = glm::distance(*pointer.world, pointer.drawn->stage.eye.pose.origin);
        menu->addAction("Look at this place", this,
                        [=, this] { flyToGround(m_workspace, m_view.view(), point, distance); });
        const PlacedTerrain &placed =
            pointer.drawn->stage.terrains[*terrainUnder(pointer.drawn->stage, *pointer.world)];
        menu->addAction("Stand here and see the sky", this,
                        [=, this] { standOnGround(m_workspace, point); })
            ->setEnabled(canLieOnBody(placed.terrain->georeference()));
        menu->addAction("Copy coordinates", this,
                        [=] { QApplication::clipboard()->setText(targetText(point)); });
        menu->addSeparator();
    }
    menu->addAction("Reset camera", this, [this] { flyHome(m_workspace, m_view.view()); });
    menu->popup(m_view.mapToGlobal(m_last.toPoint()));
}

void CameraControls::turn(QPointF points)
{
    move([&](Camera &camera, const Stage &stage) {
        // On the ground, the sky follows the hand.
        const QPointF degrees =
            stage.anchor.isOnGround
                ? QPointF(-points.x(), points.y())
                      * (glm::degrees(stage.eye.fieldOfViewRadians) / m_view.height())
                : points * 0.3;
        const glm::dvec3 pivot =
            seesWholeBody(stage) ? stage.eye.lookedAt() : grabbedIn(stage, m_pressed);
        turnCamera(camera, stage, pivot, degrees.x(), degrees.y());
    });
}

void CameraControls::pan(QPointF points)
{
    move([&](Camera &camera, const Stage &stage) {
        const Eye &eye = stage.eye;
        // A map's page is wider than what its camera frames.
        const Eye &shown = isMap(m_workspace.scene().view(m_view.view()))
                               ? m_workspace.drawn(m_view.view())->projection.eye
                               : eye;
        const double metresPerPoint =
            2 * std::tan(shown.fieldOfViewRadians / 2) * shown.distanceMetres / m_view.height();
        // Level ground is foreshortened, so a point of the screen is a longer way over it.
        const double slant =
            std::max(0.3, std::abs(std::sin(glm::radians(stage.anchor.elevationDegrees))));
        const glm::dvec3 upwards =
            stage.anchor.terrain ? aheadOf(stage) / slant : eye.pose.rotation[1];
        shiftCamera(camera, stage,
                    (upwards * points.y() - eye.pose.rotation[0] * points.x()) * metresPerPoint);
    });
}

void CameraControls::move(const Move &move)
{
    const std::shared_ptr<const DrawnView> drawn = m_workspace.drawn(m_view.view());
    if (!drawn)
        return;
    const QSizeF picture = drawn->projection.pictureSize;
    Scene landed = m_workspace.scene();
    landed.view(m_view.view()).flight.reset();
    try {
        const Stage stage = setStage(landed, {m_view.view(),
                                              picture.width() / picture.height(),
                                              drawn->stage.bodies,
                                              nullptr,
                                              {},
                                              m_workspace.models().ground});
        m_workspace.moveCamera(m_view.view(), [&](Camera &camera) { move(camera, stage); });
    } catch (const DeviceError &error) {
        m_workspace.reportFailure(error);
    } catch (const Error &) {
        // The target has gone, and the view already shows its first camera in its place.
        m_workspace.moveCamera(m_view.view(), [](Camera &camera) { camera = {}; });
    }
}

glm::dvec3 CameraControls::grabbedIn(const Stage &stage, const Pointer &pointer)
{
    if (pointer.ground && stage.anchor.terrain) {
        const Stage &then = pointer.drawn->stage;
        const PlacedTerrain &grabbed = then.terrains[*terrainUnder(then, *pointer.world)];
        for (const PlacedTerrain &placed : stage.terrains) {
            if (placed.dataset == grabbed.dataset)
                return placed.pose.toWorld(grabbed.pose.toLocal(*pointer.world));
        }
    }
    return stage.eye.lookedAt();
}

} // namespace tellurion
