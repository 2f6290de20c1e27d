#pragma once

#include "backends/engines/terrain/rasteriser.h"
#include "backends/engines/terrain/terrain_overlaps.h"

#include <QRect>

namespace tellurion {

/// Runs the kernels that turn selected patches into a fragment for each pixel.
class GroundPicture {
public:
    /// A fragment has 8 bits for its terrain.
    static constexpr std::size_t mostTerrains = 256;

    struct Canvas {
        /// Counted from the bottom left of the whole picture, which it may overhang.
        QRect pixels;
        QSize pictureSize;
        int samples = 1;
        double nearMetres = 1;
        double distanceMetres = 1; ///< to the ground, roughly
    };

    struct Part {
        const TerrainSelection *selection = nullptr; ///< null for a terrain that is not drawn
        const Buffer *patches = nullptr; ///< that it has selected, on the picture's device
        Lighting light{};
        std::vector<float> reliefs = {}; ///< what shading multiplies each level's slopes by
        double litExaggeration = 1;      ///< of the heights, for light and shadows
        bool showsVoids = false;         ///< gives them fragments, on a surface that spans them
    };

    GroundPicture(Device &device, Queue &queue, std::unique_ptr<Rasteriser> rasteriser);

    /// Builds the kernels, so that no picture waits. Where the device allows, from any thread.
    void prepare();
    /// Of the fragments of so many pixels.
    static std::size_t fragmentBytes(QSize pixels);

    /// Takes in how the terrains meet, if they are not those of the last call.
    void arrange(std::span<const PlacedTerrain> terrains);
    /// Makes room for so many pixels, so that no later frame stalls.
    void reserve(QSize pixels, int samples);
    /// Queues the kernels. There is a part for each of the arranged terrains.
    void draw(const Canvas &canvas, std::span<const Part> parts, Buffer &fragments);

private:
    struct Arrangement;
    struct Drawing;

    std::vector<Drawing> plan(const Canvas &canvas, std::span<const Part> parts);
    std::vector<PyramidLevel> levelsOf(std::span<const Part> parts, std::size_t index) const;
    Launch overPixels(const char *kernel, const Viewport &viewport) const;
    void light(const Drawing &drawing, const Buffer &hits, Buffer &fragments);
    void castShadows(const Drawing &drawing, std::span<const Drawing> all, const Buffer &fragments);

    Device &m_device;
    Queue &m_queue;
    /// The last few, the newest first: two views show different terrains.
    std::vector<std::shared_ptr<Arrangement>> m_arrangements;
    std::unique_ptr<Rasteriser> m_rasteriser;
    GrowingBuffer m_shades;
    GrowingBuffer m_maps;
};

} // namespace tellurion
