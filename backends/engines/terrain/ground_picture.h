#pragma once

#include "backends/engines/terrain/terrain_overlaps.h"
#include "backends/engines/terrain/terrain_selection.h"

#include <QRect>

namespace tellurion {

/// Runs the kernels that turn selected patches into a GroundFragment for each pixel.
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
        TerrainSelection *selection = nullptr; ///< prepared; null for a terrain that is not drawn
        Lighting light{};
        std::vector<float> reliefs = {}; ///< what shading multiplies each level's slopes by
        double litExaggeration = 1;      ///< of the heights, for light and shadows
        bool showsVoids = false;         ///< gives them fragments, on a surface that spans them
    };

    GroundPicture(Device &device, Queue &queue);

    /// Builds the kernels, so that the first picture does not wait. Safe from any thread.
    static void prepare(Device &device);

    /// Takes in how the terrains meet, if they are not those of the last call.
    void arrange(std::span<const PlacedTerrain> terrains);
    /// Makes room for so many samples, so that no later frame stalls.
    void reserve(std::size_t samples);
    /// Queues the kernels. There is a part for each of the arranged terrains.
    void draw(const Canvas &canvas, std::span<const Part> parts, Buffer &fragments);

private:
    struct Arrangement;
    struct Drawing;

    std::vector<Drawing> plan(const Canvas &canvas, std::span<const Part> parts);
    std::vector<PyramidLevel> levelsOf(std::span<const Part> parts, std::size_t index) const;
    void findTriangles(std::span<const Drawing> drawings, int isSecondPass);
    Launch overPixels(const char *kernel, const Viewport &viewport) const;
    void light(const Drawing &drawing, Buffer &fragments);
    void castShadows(const Drawing &drawing, std::span<const Drawing> all, const Buffer &fragments);

    Device &m_device;
    Queue &m_queue;
    /// The last few, the newest first: two views show different terrains.
    std::vector<std::shared_ptr<Arrangement>> m_arrangements;
    GrowingBuffer m_depths; ///< of samples; once they are lit, the shade of pixels
    GrowingBuffer m_triangles;
    GrowingBuffer m_pending;
    GrowingBuffer m_blockCount;
    GrowingBuffer m_blocks;
    GrowingBuffer m_maps;
};

} // namespace tellurion
