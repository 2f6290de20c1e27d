#include "ui/window/pointer_readout.h"

#include "core/geodata/raster.h"
#include "core/measure/grid_to_grid.h"

namespace tellurion {
namespace {

/// To about a tenth of a cell.
QString pointerPlaceText(const GridDescription &grid, MapPoint point)
{
    const GridPoint at = toGrid(grid, point);
    const Georeference &place = grid.georeference;
    const auto decimalsFor = [](double step) {
        return std::clamp(1 - int(std::floor(std::log10(step))), 0, 9);
    };
    QStringList parts;
    if (const std::optional<MapPoint> lonLat = lonLatOf(grid, at)) {
        const double metresPerDegree = glm::radians(place.equatorialRadiusMetres);
        const int decimals = decimalsFor(cellSizeAt(place, at).rowMetres / metresPerDegree);
        const double longitude = std::remainder(lonLat->x, 360);
        parts << QString("%1° %2, %3° %4")
                     .arg(QString::number(std::abs(longitude), 'f', decimals),
                          longitude < 0 ? "W" : "E",
                          QString::number(std::abs(lonLat->y), 'f', decimals),
                          lonLat->y < 0 ? "S" : "N");
    }
    if (!place.isDegrees) {
        const int decimals = decimalsFor(std::hypot(place.rowStep.x, place.rowStep.y));
        parts << QString::number(point.x, 'f', decimals) + ", "
                     + QString::number(point.y, 'f', decimals);
    }
    return parts.join("  ·  ");
}

/// As it is drawn: blended, or beside missing data that of the cell.
std::optional<double> valueUnder(const GridDescription &terrain, MapPoint point,
                                 const Terrain &values)
{
    if (!GridToGrid::whyUnmatched(terrain, values.description()).isEmpty())
        return {};
    Task warnedAlready;
    const std::optional<GridPoint> at =
        GridToGrid(terrain, values.description(), warnedAlready)(toGrid(terrain, point));
    const std::optional<double> blend = at ? values.heightAtGrid(*at) : std::nullopt;
    return blend || !at ? blend
                        : values.heightAtGrid({std::round(at->column), std::round(at->row)});
}

} // namespace

PointerReadout::PointerReadout(Workspace &workspace)
    : m_workspace(workspace), m_readings(read, [this] { m_inbox.post([this] { showAnswer(); }); })
{
    setObjectName("pointerReadout");
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setContentsMargins(6, 0, 0, 0);
    connect(&workspace, &Workspace::pointerMoved, this, [this](const Pointer &pointer) {
        m_view = pointer.view;
        m_ground = pointer.ground;
        ask();
    });
    connect(&workspace, &Workspace::sceneChanged, this, &PointerReadout::ask);
}

void PointerReadout::ask()
{
    const Scene &scene = m_workspace.scene();
    const Dataset *ground = m_ground ? scene.dataset(m_ground->dataset) : nullptr;
    if (!ground || !ground->terrain())
        return m_readings.ask({});
    Question question{ground->terrain(), m_ground->point, {}};
    for (const Dataset *dataset : scene.shownIn(m_view)) {
        if (const auto values = dataset->as<Values>())
            question.layers.emplace_back(
                dataset->settings[setting::layerTitle].value_or(values->quantity.title), values);
    }
    m_readings.ask(question);
}

QString PointerReadout::read(const Question &question, Task &)
{
    if (!question.terrain)
        return {};
    const GridDescription &grid = question.terrain->description();
    QStringList parts{pointerPlaceText(grid, question.point)};
    if (const std::optional<double> height = question.terrain->heightAt(question.point))
        parts << QString::number(*height, 'f', 1) + " m";
    for (const auto &[title, values] : question.layers) {
        const QString &unit = values->quantity.unit;
        if (const std::optional<double> value = valueUnder(grid, question.point, values->grid()))
            parts << QString("%1: %2 %3")
                         .arg(title, QString::number(*value, 'g', 5),
                              title.contains('(' + unit + ')') ? "" : unit)
                         .trimmed();
    }
    return parts.join("  ·  ");
}

void PointerReadout::showAnswer()
{
    Task quiet;
    m_readings.collect(quiet);
    setText(m_readings.answer()->result.value_or(m_readings.answer()->failure));
}

} // namespace tellurion
