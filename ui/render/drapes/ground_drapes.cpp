#include "ui/render/drapes/ground_drapes.h"

#include "core/geodata/earth_lines.h"
#include "core/session/datasets.h"
#include "core/stage/layer_style.h"
#include "ui/models/device_grid.h"

#include <QFileInfo>

#include <glm/gtc/packing.hpp>

namespace tellurion {
namespace {

/// Each sheet has two units: its tiles, and their table.
enum DrapeUnit { ColorsUnit = 3, FirstSheetUnit };
constexpr int mostSheets = (GroundDrapes::lastTextureUnit + 1 - FirstSheetUnit) / 2;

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
            {dataset.as<Values>() ? Settings() : dataset.settings, colorOfVectors(scene, dataset)},
            dataset.timeAxis ? dataset.as<Values>() : nullptr};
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
    const std::vector<const Dataset *> shown = frame.scene.shownIn(frame.view);
    for (const Dataset *dataset : shown) {
        if (dataset->as<Values>() || dataset->as<Image>()
            || frame.sharedGrids.contains(dataset->id))
            all.push_back(wantedOf(frame.scene, *dataset));
        try {
            if (!all.empty() && all.back().id == dataset->id)
                all.back().subject.clip = clipOf(frame.scene, dataset->settings);
        } catch (const Error &error) {
            frame.complain(error.message());
        }
    }
    if (frame.settings[setting::terrainGraticule])
        all.push_back(wantedLines(GroundDrapes::Graticule, Rgb(0x101010), 0.8, 0.55,
                                  [grid] { return graticuleOver(grid); }));
    if (frame.settings[setting::terrainBorders])
        all.push_back(wantedLines(GroundDrapes::Borders, Rgb(0x5a1030), 0.9, 0.85, earthBorders));
    if (frame.settings[setting::terrainCoasts])
        all.push_back(wantedLines(GroundDrapes::Coasts, Rgb(0x101010), 1, 1, earthCoasts));
    for (const Dataset *dataset : shown) {
        if (dataset->as<Vectors>())
            all.push_back(wantedOf(frame.scene, *dataset));
    }
    return all;
}

} // namespace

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
    // A draft's size is rounded. Were its tiles others for that, the two would repaint each other.
    const double focalPixels = frame.projection.focalPixels() / resolution;
    if (frame.quality != Quality::Draft || std::abs(m_focalPixels / focalPixels - 1) > 0.02)
        m_focalPixels = focalPixels;
    m_sight.look(frame, placed, m_focalPixels);
    // A map has one level all over, which a lower sharpness never leaves.
    m_sharpness = resolution * (m_sight.evenTexelPixels() ? 0.5 : widestTexelPixels);
    m_hidesColors = false;
    m_swipedAway = frame.swipedAway;
    const auto most = std::min<std::int64_t>(
        mostSheets, (glLimit(GL_MAX_TEXTURE_IMAGE_UNITS) - FirstSheetUnit) / 2);
    gather(frame, placed, most);
    if (std::ssize(m_sheets) > most) {
        m_sheets.erase(m_sheets.begin(), m_sheets.end() - most);
        frame.task.warn(
            QString("%1 can show %2 layers of values at once, so the lowest are left out.")
                .arg(m_grid.name)
                .arg(most));
    }
    std::erase_if(m_textures, [&](const auto &entry) {
        return std::ranges::count(m_sheets, entry.first, &Sheet::id) == 0;
    });
    for (const Sheet &sheet : m_sheets) {
        Textures &textures = m_textures[sheet.id];
        if (sheet.shared) {
            textures = {nullptr, createGlBufferTexture(GL_R32F, sheet.shared->glBuffer)};
            continue;
        }
        if (!textures.tiles)
            textures = {std::make_unique<DrapeTiles>(m_wake), {}};
        textures.tiles->update(sheet.drapes, m_sight, frame);
    }
    uploadColors();
}

void GroundDrapes::finish(const Frame &frame)
{
    for (const auto &[id, textures] : m_textures) {
        if (textures.tiles)
            textures.tiles->finish(frame);
    }
}

void GroundDrapes::gather(const Frame &frame, const PlacedTerrain &placed, std::int64_t room)
{
    constexpr double usualTexelPixels = 0.8;
    const bool waits = frame.quality == Quality::Final;
    const double texelPixels = m_sight.evenTexelPixels().value_or(usualTexelPixels);
    std::vector<Wanted> wanted = wantedOn(frame, m_grid);
    std::erase_if(m_sources, [&](const auto &entry) {
        return std::ranges::count(wanted, entry.first, &Wanted::id) == 0;
    });
    m_sheets.clear();
    const int swiped = swipedLayerOf(frame.scene, frame.view);
    for (Wanted &one : wanted) {
        const Dataset *dataset = frame.scene.dataset(one.id);
        const Settings &layer = dataset ? dataset->settings : one.look.layer;
        const bool isImage = dataset && dataset->as<Image>();
        Sheet sheet{.id = one.id,
                    .isShaded = isShaded(layer, frame.scene.view(frame.view), !isImage),
                    .isImage = isImage,
                    .layer = layer};
        double covered = 0;
        if (const auto shared = frame.sharedGrids.find(one.id); shared != frame.sharedGrids.end()) {
            m_sources.erase(one.id);
            if (!fits(shared->second.terrain->description()))
                continue;
            sheet.shared = shared->second;
            sheet.style.emplace(sheet.shared->grid->quantity, Interval(0, 1), layer);
            covered =
                double(cellsOf(sheet.shared->grid->window)) / double(m_grid.columns * m_grid.rows);
        } else {
            DrapeSource &source = m_sources.try_emplace(one.id, m_grid, m_wake).first->second;
            if (!dataset || dataset->as<Vectors>())
                one.look.texelsPerPoint =
                    m_pixelScale / std::exp2(std::round(8 * std::log2(texelPixels)) / 8);
            source.update(one.subject, one.step, one.look, placed.terrain, waits, frame.task);
            if (!source.drape())
                continue;
            sheet.drapes = {source.drape()};
            if (dataset && dataset->as<Values>())
                sheet.style.emplace(*dataset->as<Values>(), layer);
            covered = source.coveredShare();
        }
        m_hidesColors |= one.id != swiped && !layer[setting::layerHideLow]
                         && layer[setting::layerOpacity] * covered > 0.8;
        // Among vectors, an image would be painted at levels far finer than its own.
        if (!m_sheets.empty() && !m_sheets.back().style && !sheet.style
            && (m_sheets.back().isImage == isImage || std::ssize(wanted) > room)
            && m_sheets.back().isShaded == sheet.isShaded && one.id != swiped
            && m_sheets.back().id != swiped)
            m_sheets.back().drapes.push_back(sheet.drapes.front());
        else
            m_sheets.push_back(std::move(sheet));
    }
}

void GroundDrapes::uploadColors()
{
    if (m_colors == 0)
        m_colors = createGlTexture2D(GL_RGBA32F, ColorMap::size, mostSheets, GL_NEAREST);
    for (int row = 0; row < std::ssize(m_sheets); ++row) {
        const std::optional<ValuesStyle> &style = m_sheets[row].style;
        if (!style)
            continue;
        std::array<glm::vec4, ColorMap::size> texels{};
        for (std::size_t i = 0; i < texels.size(); ++i)
            texels[i] = {style->colors.colors[i],
                         i < style->breaks().size() ? style->breaks()[i] : 0};
        glTextureSubImage2D(m_colors, 0, 0, row, ColorMap::size, 1, GL_RGBA, GL_FLOAT,
                            texels.data());
    }
}

bool GroundDrapes::isBusy() const
{
    return std::ranges::any_of(m_sources, [](const auto &entry) { return entry.second.isBusy(); })
           || std::ranges::any_of(m_textures, [](const auto &entry) {
                  return entry.second.tiles && entry.second.tiles->isBusy();
              });
}

QByteArray GroundDrapes::features() const
{
    QString samplers;
    QString stack;
    for (int i = 0; i < std::ssize(m_sheets); ++i) {
        const Sheet &sheet = m_sheets[i];
        samplers += QString(" %1_SAMPLERS(%2, %3)")
                        .arg(sheet.shared ? "SHARED" : "TILED")
                        .arg(i)
                        .arg(FirstSheetUnit + 2 * i);
        stack += QString(" %1(%2, %3)")
                     .arg(sheet.shared  ? "SHARED"
                          : sheet.style ? "VALUES"
                                        : "PAINTED")
                     .arg(i)
                     .arg(sheet.isShaded ? "true" : "false");
    }
    return m_sheets.empty()
               ? QByteArray()
               : ("#define DRAPE_SAMPLERS" + samplers + "\n#define DRAPE_STACK" + stack + '\n')
                     .toUtf8();
}

void GroundDrapes::bind(const GlProgram &program) const
{
    program.set("drapeSharpness", m_sharpness);
    program.set("drapeTurn", double(columnsPerTurn(m_grid)));
    program.set("drapeHidden",
                int(std::ranges::find(m_sheets, m_swipedAway, &Sheet::id) - m_sheets.begin()));
    glBindTextureUnit(ColorsUnit, m_colors);
    for (int i = 0; i < std::ssize(m_sheets); ++i) {
        const Sheet &sheet = m_sheets[i];
        const auto set = [&](const char *name, const auto &value) {
            program.set((name + QByteArray::number(i)).constData(), value);
        };
        const Textures &textures = m_textures.at(sheet.id);
        if (sheet.shared) {
            const DeviceGrid &grid = *sheet.shared->grid;
            glBindTextureUnit(FirstSheetUnit + 2 * i, textures.shared);
            set("drapeCorner", glm::ivec2(grid.window.column, grid.window.row));
            set("drapeSize", glm::vec3(grid.columns, grid.rows, grid.spacing));
        } else {
            textures.tiles->bind(FirstSheetUnit + 2 * i + 1, FirstSheetUnit + 2 * i);
            set("drapeLevels", textures.tiles->levels());
        }
        if (!sheet.style)
            continue;
        const auto scaled = [&](double value) {
            return sheet.style->isLog ? std::log(value) : value;
        };
        const double low = scaled(sheet.style->low);
        set("drapeScale",
            glm::vec4(low, ColorMap::size / (scaled(sheet.style->high) - low),
                      sheet.layer[setting::layerOpacity],
                      int(sheet.layer[setting::layerHideLow]) + 2 * int(sheet.style->isLog)
                          + 4 * sheet.style->breaks().size()));
    }
}

} // namespace tellurion
