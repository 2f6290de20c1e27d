#include "ui/render/drapes/ground_drapes.h"

#include "core/geodata/earth_lines.h"
#include "core/session/datasets.h"
#include "core/stage/layer_style.h"
#include "ui/render/drapes/drape_source.h"

#include <QFileInfo>

#include <glm/gtc/packing.hpp>

namespace tellurion {
namespace {

enum DrapeUnit { TablesUnit = 4, TilesUnit = 8, TintValuesUnit = 12, TintColorsUnit };

struct Wanted {
    int id;
    DrapeSource::Subject subject;
    DrapeSource::Look look = {};
    std::shared_ptr<const Values> step = {};
};

Wanted wantedOf(const Scene &scene, const Dataset &dataset)
{
    std::shared_ptr<const void> identity = dataset.timeAxis;
    if (!identity)
        identity = dataset.as<Vectors>() ? std::shared_ptr<const void>(dataset.as<Vectors>())
                                         : gridOf(dataset.data);
    return {dataset.id,
            {identity, {}, [data = dataset.data](Task &) { return data; }},
            {dataset.settings, colorOfVectors(scene, dataset)},
            dataset.as<Values>()};
}

Wanted wantedLines(int id, Rgb color, double width, double opacity, std::function<Vectors()> make)
{
    Wanted lines{id,
                 {{},
                  "lines",
                  [make = std::move(make)](Task &) {
                      return Data(std::make_shared<const Vectors>(make()));
                  }},
                 {{}, color}};
    lines.look.layer.set(setting::layerWidth, width);
    lines.look.layer.set(setting::layerOpacity, opacity);
    return lines;
}

std::vector<Wanted> wantedOn(const Frame &frame, const GridDescription &grid)
{
    std::vector<Wanted> all;
    if (const std::optional<QString> path = frame.settings[setting::terrainDrape]) {
        const auto read = [request = FileRequest{*path, {{"as", "image"}}}](Task &task) {
            return datasetsOf(loadFile(request, task), request, task).front().data;
        };
        all.push_back({GroundDrapes::DrapeFile, {{}, *path, read}});
    }
    if (frame.settings[setting::terrainGraticule])
        all.push_back(wantedLines(GroundDrapes::Graticule, Rgb(0x101010), 0.8, 0.55,
                                  [grid] { return graticuleOver(grid); }));
    if (frame.settings[setting::terrainBorders])
        all.push_back(wantedLines(GroundDrapes::Borders, Rgb(0x5a1030), 0.9, 0.85, earthBorders));
    if (frame.settings[setting::terrainCoasts])
        all.push_back(wantedLines(GroundDrapes::Coasts, Rgb(0x101010), 1, 1, earthCoasts));
    for (const Dataset *dataset : frame.scene.shownIn(frame.view)) {
        if (dataset->isDraped())
            all.push_back(wantedOf(frame.scene, *dataset));
    }
    return all;
}

} // namespace

GroundDrapes::GroundDrapes(GridDescription grid, Wake wake)
    : m_grid(std::move(grid)), m_wake(std::move(wake))
{
}

GroundDrapes::~GroundDrapes() = default;

bool GroundDrapes::fits(const GridDescription &grid) const
{
    return grid.columns == m_grid.columns && grid.rows == m_grid.rows
           && grid.georeference == m_grid.georeference;
}

void GroundDrapes::prepare(const Frame &frame, const PlacedTerrain &placed)
{
    // A draft keeps the tiles of the picture that follows it.
    if (frame.quality != Quality::Draft)
        m_pixelScale = frame.projection.pixelScale;
    const double resolution = frame.projection.pixelScale / m_pixelScale;
    m_sight.look(frame, placed, frame.projection.focalPixels() / resolution);
    // A map has one level all over, which a lower sharpness never leaves.
    m_sharpness = resolution * (m_sight.evenTexelPixels() ? 0.5 : widestTexelPixels);
    m_hidesColors = false;
    takeTint(frame, placed);
    const std::array<Drapes, sets> drapes = gather(frame, placed);
    for (std::size_t i = 0; i < drapes.size(); ++i) {
        if (drapes[i].empty()) {
            m_tiles[i].reset();
            continue;
        }
        if (!m_tiles[i])
            m_tiles[i] = std::make_unique<DrapeTiles>(m_wake);
        m_tiles[i]->update(drapes[i], m_sight, frame);
    }
}

void GroundDrapes::finish(const Frame &frame)
{
    for (const std::unique_ptr<DrapeTiles> &tiles : m_tiles) {
        if (tiles)
            tiles->finish(frame);
    }
}

std::array<Drapes, GroundDrapes::sets> GroundDrapes::gather(const Frame &frame,
                                                            const PlacedTerrain &placed)
{
    constexpr double usualTexelPixels = 0.8;
    const bool waits = frame.quality == Quality::Final;
    const double texelPixels = m_sight.evenTexelPixels().value_or(usualTexelPixels);
    std::vector<Wanted> wanted = wantedOn(frame, m_grid);
    std::erase_if(m_sources, [&](const auto &entry) {
        return std::ranges::count(wanted, entry.first, &Wanted::id) == 0;
    });
    std::array<Drapes, sets> drapes;
    for (Wanted &one : wanted) {
        std::unique_ptr<DrapeSource> &source = m_sources[one.id];
        if (!source)
            source = std::make_unique<DrapeSource>(m_grid, m_wake);
        const Dataset *dataset = frame.scene.dataset(one.id);
        if (dataset ? bool(dataset->as<Vectors>()) : one.id != DrapeFile)
            one.look.texelsPerPoint =
                m_pixelScale / std::exp2(std::round(8 * std::log2(texelPixels)) / 8);
        source->update(one.subject, one.step, one.look, placed.terrain, waits, frame.task);
        if (!source->drape())
            continue;
        const bool isRead = source->isVectors() || one.step;
        const std::size_t set =
            (source->isVectors() ? 2 : 0)
            + (isShaded(one.look.layer, frame.scene.views.at(frame.view), isRead) ? 0 : 1);
        drapes[set].push_back(source->drape());
        if (!drapes[set ^ 1].empty())
            drapes[set ^ 1].push_back(source->eraser());
        m_hidesColors = m_hidesColors || source->isOpaque();
    }
    return drapes;
}

void GroundDrapes::takeTint(const Frame &frame, const PlacedTerrain &placed)
{
    const auto found = frame.tints.find(placed.dataset);
    if (found == frame.tints.end() || found->second.glBuffer == 0) {
        m_tint.reset();
        m_tintValues = {};
        return;
    }
    m_tint = found->second;
    m_isTintShaded = isShaded({}, frame.scene.views.at(frame.view), true);
    if (m_tintValues == 0) {
        m_tintValues = createGlTexture(GL_TEXTURE_BUFFER);
        m_tintColors = createGlTexture2D(GL_RGBA8, int(m_tint->colors.size()), 1);
    }
    glTextureBuffer(m_tintValues, GL_R32F, m_tint->glBuffer);
    std::vector<Texel> colors;
    for (const glm::vec4 &color : m_tint->colors)
        colors.push_back(glm::packUnorm4x8(color));
    glTextureSubImage2D(m_tintColors, 0, 0, 0, int(colors.size()), 1, GL_RGBA, GL_UNSIGNED_BYTE,
                        colors.data());
    m_hidesColors =
        m_tint->window.columns >= m_grid.columns && m_tint->window.rows >= m_grid.rows
        && std::ranges::all_of(m_tint->colors, [](const glm::vec4 &color) { return color.a == 1; });
}

bool GroundDrapes::isBusy() const
{
    return std::ranges::any_of(m_sources, [](const auto &entry) { return entry.second->isBusy(); })
           || std::ranges::any_of(m_tiles,
                                  [](const auto &tiles) { return tiles && tiles->isBusy(); });
}

QByteArray GroundDrapes::features() const
{
    int present = 0;
    for (std::size_t set = 0; set < sets; ++set)
        present |= m_tiles[set] ? 1 << set : 0;
    return (present != 0 ? "#define DRAPE_SETS " + QByteArray::number(present) + '\n'
                         : QByteArray())
           + (m_tint ? "#define DRAPE_TINT\n" : "");
}

void GroundDrapes::bind(const GlProgram &program) const
{
    program.set("drapeSharpness", float(m_sharpness));
    for (GLuint set = 0; set < sets; ++set) {
        if (const std::unique_ptr<DrapeTiles> &tiles = m_tiles[set]) {
            tiles->bind(TablesUnit + set, TilesUnit + set);
            program.set(("drapeLevels[" + QByteArray::number(set) + ']').constData(),
                        tiles->levels());
        }
    }
    if (!m_tint)
        return;
    glBindTextureUnit(TintValuesUnit, m_tintValues);
    glBindTextureUnit(TintColorsUnit, m_tintColors);
    program.set("isTintShaded", int(m_isTintShaded));
    program.set("tintCorner", glm::ivec2(m_tint->window.column, m_tint->window.row));
    program.set("tintSize", glm::ivec2(m_tint->columns, m_tint->rows));
    program.set("tintSpacing", float(m_tint->spacing));
    program.set("tintTurn", float(columnsPerTurn(m_grid)));
    program.set("tintRange", glm::vec2(m_tint->low, m_tint->high));
}

} // namespace tellurion
