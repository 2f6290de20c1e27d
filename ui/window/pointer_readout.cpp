#include "ui/window/pointer_readout.h"

#include "core/geodata/raster.h"
#include "core/measure/grid_to_grid.h"
#include "core/session/datasets.h"
#include "ui/render/points/point_pass.h"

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

QString classOnDevice(const DeviceGrid &grid, GridPoint at, Device &device)
{
    const auto column = std::llround((at.column - double(grid.window.column)) / grid.spacing);
    const auto row = std::llround((at.row - double(grid.window.row)) / grid.spacing);
    if (column < 0 || row < 0 || column >= grid.columns || row >= grid.rows)
        return {};
    const float value =
        device.createQueue()->read<float>(**grid.values, 1, row * grid.columns + column).front();
    return std::isnan(value)
               ? QString()
               : grid.quantity.coloring.classes.value(int(value), QString::number(value));
}

} // namespace

PointerReadout::PointerReadout(Workspace &workspace)
    : m_workspace(workspace),
      m_readings([this](const Question &question, Task &) { return read(question); },
                 [this] { m_inbox.post([this] { showAnswer(); }); })
{
    setObjectName("pointerReadout");
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setContentsMargins(6, 0, 0, 0);
    connect(&workspace, &Workspace::pointerMoved, this, [this](const Pointer &pointer) {
        m_view = pointer.view;
        m_ground = pointer.ground;
        m_position = pointer.drawn ? std::optional(pointer.position) : std::nullopt;
        ask();
    });
    connect(&workspace, &Workspace::sceneChanged, this, &PointerReadout::ask);
    connect(&workspace, &Workspace::resultsChanged, this, &PointerReadout::ask);
    connect(&workspace, &Workspace::sceneReplaced, this, [this] {
        m_ground.reset();
        m_position.reset();
        ask();
    });
}

void PointerReadout::ask()
{
    const Results &results = m_workspace.models().results;
    const Dataset *ground = m_ground ? m_workspace.scene().dataset(m_ground->dataset) : nullptr;
    if (!m_position || !m_workspace.scene().hasView(m_view))
        return m_readings.ask({});
    const Scene scene = results.filledIn(m_workspace.scene());
    Question question{ground ? ground->ground() : nullptr,
                      ground ? m_ground->point : MapPoint(),
                      {},
                      m_workspace.models().device()};
    if (const std::shared_ptr<const DrawnView> drawn = m_workspace.drawn(m_view)) {
        const QPointF pixel = *m_position * drawn->projection.pixelScale;
        question.pixel = {pixel.x(), drawn->projection.pictureSize.height() - pixel.y() - 0.5};
        for (const auto &[id, cloud] : drawn->clouds) {
            if (scene.dataset(id))
                question.clouds.emplace_back(cloud, pointCameraOf(drawn->stage, drawn->projection,
                                                                  scene.dataset(id)->settings));
        }
    }
    if (!question.terrain && question.clouds.empty())
        return m_readings.ask({});
    for (const Dataset *dataset : scene.shownIn(m_view)) {
        const auto answer = results.answer(dataset->id);
        question.layers.insert(
            question.layers.begin(),
            {dataset->settings[setting::layerTitle].value_or(dataset->name), dataset->data,
             answer && answer->result && answer->result->deviceGrid ? answer : nullptr});
    }
    m_readings.ask(question);
}

QString PointerReadout::featureAt(const Question &question,
                                  const std::shared_ptr<const Vectors> &vectors)
{
    const GridDescription &grid = question.terrain->description();
    if (std::exchange(m_projectedOn, question.terrain) != question.terrain
        || m_projected.size() > 16)
        m_projected.clear();
    try {
        Task unheard;
        if (m_projected.try_emplace(vectors).second)
            m_projected[vectors] = projectOnto(*vectors, grid, unheard);
    } catch (const Error &) {
        // The view says why they are not drawn.
    }
    const std::optional<std::uint32_t> found =
        m_projected[vectors].featureAt(toGrid(grid, question.point));
    const std::optional<qsizetype> label = vectors->labelField();
    return !found  ? QString()
           : label ? vectors->attribute(*found, *label)
                   : QString("feature %1").arg(*found + 1);
}

QString PointerReadout::read(const Question &question)
{
    QStringList parts;
    for (const auto &[cloud, camera] : question.clouds) {
        const std::optional<std::size_t> row =
            cloud->pick(camera, question.pixel, 4 * camera.pointPixels);
        const PointSet &points = *cloud->subject().points;
        for (const PointSet::Column &column : points.columns) {
            if (row
                && (&column == points.columns.data()
                    || &column == &points.column(cloud->subject().column)))
                parts << QString("%1 of point %2: %3 %4")
                             .arg(column.name, QString::number(*row),
                                  QString::number(column.values[*row], 'g', 7),
                                  column.quantity.unit)
                             .trimmed();
        }
    }
    if (!question.terrain)
        return parts.join("  ·  ");
    const GridDescription &grid = question.terrain->description();
    parts.prepend(pointerPlaceText(grid, question.point));
    for (const auto &[name, data, onDevice] : question.layers) {
        const Dataset layer{0, name, data};
        const bool hasNumbers = layer.terrain() || layer.as<Values>();
        QString text;
        if (const auto value =
                hasNumbers ? valueUnder(grid, question.point, *gridOf(data)) : std::nullopt) {
            const Quantity quantity =
                layer.terrain() ? Quantity{{}, "m"} : layer.as<Values>()->quantity;
            text = quantity.coloring.classes.value(
                qRound(std::clamp(*value, -1.0, 1e6)),
                (layer.terrain() ? QString::number(*value, 'f', 1)
                                 : QString::number(*value, 'g', 5))
                    + ' '
                    + (quantity.unit == "1" || name.contains('(' + quantity.unit + ')')
                           ? ""
                           : quantity.unit));
        } else if (const auto vectors = layer.as<Vectors>()) {
            text = featureAt(question, vectors);
        } else if (onDevice
                   && onDevice->question.inputs["terrain"].front().terrain()->georeference()
                          == grid.georeference) {
            text = classOnDevice(*onDevice->result->deviceGrid, toGrid(grid, question.point),
                                 *question.device);
        }
        if (!text.isEmpty())
            parts << name + ": " + text.trimmed();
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
