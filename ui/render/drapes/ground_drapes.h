#pragma once

#include "ui/render/drapes/drape_tiles.h"

namespace tellurion {

class DrapeSource;
class Overlay;

/// All that lies on one terrain in one view, for drapeOf() in resources/shaders/drape.glsl. From
/// the bottom up: the drape, images and values, a measured tint, and vectors.
class GroundDrapes {
public:
    GroundDrapes(GridDescription grid, Wake wake);
    ~GroundDrapes();

    /// Whether it can serve a terrain, such as a later step of the one that it was made for.
    bool fits(const GridDescription &grid) const;
    /// Throws Error or Cancelled.
    void prepare(const Frame &frame, const PlacedTerrain &placed);
    /// Between that and drawing, so that tiles are painted while the kernels run. It throws too.
    void finish(const Frame &frame);
    bool isBusy() const;

    /// The definitions that drape.glsl needs; empty if nothing lies on the terrain.
    QByteArray features() const;
    static constexpr int lastTextureUnit = 13;
    /// Sets the uniforms, and the texture units from 4 on.
    void bind(const GlProgram &program) const;
    /// Whether the terrain's own colours, and so their legend, mean nothing.
    bool hidesColors() const { return m_hidesColors; }

    /// By dataset, or a negative number for what a setting asks for.
    const std::map<int, std::unique_ptr<DrapeSource>> &sources() const { return m_sources; }
    enum Extra { DrapeFile = -1, Coasts = -2, Borders = -3, Graticule = -4 };

private:
    /// Shaded rasters, plain rasters, shaded vectors and plain vectors are painted apart.
    static constexpr std::size_t sets = 4;

    std::array<Drapes, sets> gather(const Frame &frame, const PlacedTerrain &placed);
    void takeTint(const Frame &frame, const PlacedTerrain &placed);

    GridDescription m_grid;
    Wake m_wake;
    std::map<int, std::unique_ptr<DrapeSource>> m_sources;
    DrapeSight m_sight;
    std::array<std::unique_ptr<DrapeTiles>, sets> m_tiles; ///< null for none
    std::optional<TerrainTint> m_tint;
    GlTexture m_tintValues;
    GlTexture m_tintColors;
    double m_pixelScale = 1; ///< of the last picture that was no draft
    double m_sharpness = 1;
    bool m_isTintShaded = true;
    bool m_hidesColors = false;
};

} // namespace tellurion
