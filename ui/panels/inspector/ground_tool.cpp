
#include "ui/panels/inspector/ground_tool.h"
#include "core/measure/grid_to_grid.h"
#include "core/session/datasets.h"
#include "core/terrain/terrain.h"
#include "ui/widgets/icons.h"

#include <QApplication>

namespace tellurion {

GroundTool::GroundTool(Workspace &workspace, int recipe, const Parameter &parameter)
    : m_workspace(workspace), m_recipe(recipe), m_parameter(parameter)
{
    setObjectName(parameter.name() + "Tool");
    setIcon(lineIcon("find"));
    setAccessibleName(QString("Pick “%1” on the terrain").arg(parameter.label));
    setToolTip(accessibleName());
    setCheckable(true);
    connect(this, &QToolButton::clicked, this,
            [this](bool isDown) { m_workspace.setTool(isDown ? this : nullptr); });
    connect(&workspace, &Workspace::toolChanged, this, [this] {
        setChecked(m_workspace.tool() == this);
        m_start.reset();
    });
    // Between two clicks, the shape follows the pointer as it would in a drag.
    connect(&workspace, &Workspace::pointerMoved, this, [this](const Pointer &pointer) {
        if (QApplication::mouseButtons() == Qt::NoButton)
            follow(pointer);
    });
}

GroundTool::~GroundTool()
{
    m_workspace.disconnect(this);
    if (m_workspace.tool() == this)
        m_workspace.setTool(nullptr);
}

/// A drag that begins beside the terrain starts where it comes onto it.
void GroundTool::drag(const Pointer &pointer)
{
    const Dataset *measured = m_workspace.scene().groundOf(m_recipe);
    if (!m_start && pointer.ground) {
        for (const int dataset : {measured ? measured->id : 0, pointer.ground->dataset}) {
            if (const std::optional<MapPoint> place = pointer.placeOn(m_workspace.scene(), dataset);
                place && !m_start)
                m_start = {dataset, *place};
        }
        m_startPosition = pointer.position;
        m_hasPlaced = false;
    }
    follow(pointer);
}

void GroundTool::follow(const Pointer &pointer)
{
    if (!m_start)
        return;
    const std::optional<MapPoint> place = pointer.placeOn(m_workspace.scene(), m_start->dataset);
    const bool isPoint = m_parameter.kind == SettingSpec::Kind::Point;
    const bool hasMoved =
        (pointer.position - m_startPosition).manhattanLength() >= QApplication::startDragDistance();
    if (!place || (!isPoint && !hasMoved))
        return;
    m_hasPlaced = true;
    m_workspace.edit(
        QString("Move ") + m_parameter.label,
        [&](Scene &scene) {
            Dataset *result = scene.dataset(m_recipe);
            const Dataset *ground = scene.dataset(m_start->dataset);
            if (!result || !ground)
                return;
            // Values are measured in their own coordinates, wherever they lie.
            const Scene filled = m_workspace.models().results.filledIn(scene);
            const Dataset *input = filled.dataset(result->recipe->inputs.value("terrain").value(0));
            const GridDescription &from = ground->terrain()->description();
            const bool isOfValues =
                input && input->as<Values>()
                && GridToGrid::whyUnmatched(from, gridOf(input->data)->description()).isEmpty();
            const GridDescription &to = isOfValues ? gridOf(input->data)->description() : from;
            if (scene.groundOf(m_recipe) != ground && !isOfValues)
                result->recipe->inputs["terrain"] = {ground->id};
            const auto textOf = [&](MapPoint point) {
                Task unheard;
                return placeText(
                    to.georeference,
                    isOfValues ? toMap(
                        to.georeference,
                        GridToGrid(from, to, unheard).anywhere(point).value_or(GridPoint{-1, -1}))
                               : point);
            };
            result->recipe->arguments[m_parameter.name()] =
                (isPoint ? "" : textOf(m_start->point) + ':') + textOf(*place);
        },
        m_parameter.name());
}

void GroundTool::release(const Pointer &pointer)
{
    follow(pointer);
    if (!m_hasPlaced)
        return;
    m_workspace.history().endDrag();
    m_start.reset();
    if (m_parameter.kind != SettingSpec::Kind::Point)
        m_workspace.setTool(nullptr);
}

} // namespace tellurion
