#pragma once

#include "core/stage/layer_style.h"
#include "ui/render/drapes/drape_source.h"
#include "ui/render/drapes/drape_tiles.h"

namespace tellurion {

class Overlay;

/// All that lies on one terrain in one view, for drapeOf() in resources/shaders/drape.glsl. Images,
/// values and results come in the order of the view's layers, and vectors lie on top.
class GroundDrapes {
public:
    GroundDrapes(GridDescription grid, Wake wake) : m_grid(std::move(grid)), m_wake(std::move(wake))
    {
    }

    /// Whether it can serve a terrain, such as a later step of the one that it was made for.
    bool fits(const GridDescription &grid) const;
    /// Throws Error or Cancelled.
    void prepare(const Frame &frame, const PlacedTerrain &placed);
    /// Between that and drawing, so that tiles are painted while the kernels run. It throws too.
    void finish(const Frame &frame);
    bool isBusy() const;

    /// The definitions that drape.glsl needs; empty if nothing lies on the terrain.
    QByteArray features() const;
    static constexpr int lastTextureUnit = 31;
    /// Sets the uniforms, and the texture units from 3 on.
    void bind(const GlProgram &program) const;
    /// Whether the terrain's own colours, and so their legend, mean nothing.
    bool hidesColors() const { return m_hidesColors; }

    /// By dataset, or a negative number for what a setting asks for.
    const std::map<int, DrapeSource> &sources() const { return m_sources; }
    enum Extra { Coasts = -2, Borders = -3, Graticule = -4 };

private:
    /// What the shader looks up at once. It colours values itself, so their look changes at no
    /// cost. Images that follow each other are painted together, and so are vectors.
    struct Sheet {
        int id = 0; ///< of its first member
        bool isShaded = false;
        bool isImage = false;
        Drapes drapes = {};
        std::optional<SharedGrid> shared = {}; ///< in place of those
        std::optional<ValuesStyle> style = {};
        Settings layer = {};
    };
    struct Textures {
        std::unique_ptr<DrapeTiles> tiles;
        GlTexture shared;
    };

    void gather(const Frame &frame, const PlacedTerrain &placed, std::int64_t room);
    void uploadColors();

    int m_swipedAway = 0;
    double m_focalPixels = 0; ///< of the whole picture, also in a draft

    GridDescription m_grid;
    Wake m_wake;
    std::map<int, DrapeSource> m_sources;
    DrapeSight m_sight;
    std::vector<Sheet> m_sheets;        ///< from the bottom up
    std::map<int, Textures> m_textures; ///< by sheet
    GlTexture m_colors;                 ///< a row for each sheet
    double m_pixelScale = 1;            ///< of the last picture that was no draft
    double m_sharpness = 1;
    bool m_hidesColors = false;
};

} // namespace tellurion
