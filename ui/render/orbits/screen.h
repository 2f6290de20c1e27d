#pragma once

#include "ui/render/frame.h"
#include "ui/render/gl.h"

namespace tellurion {

using ShaderFiles = std::initializer_list<const char *>;

/// A frame's projection in the pixels that layers draw, counted over the whole picture from its
/// bottom left. Shapes are worked out there, so that a tile holds exactly its part of the picture.
struct Screen {
    explicit Screen(const Frame &frame);

    /// In the eye's own frame.
    glm::dvec3 seen(const glm::dvec3 &world) const { return eye.toLocal(world); }
    /// Of a point ahead of the eye.
    glm::dvec2 pixelOf(const glm::dvec3 &seen) const
    {
        return centre + glm::dvec2(seen) * (focalPixels / -seen.z);
    }
    /// How large a length looks at a place, in points.
    double pointsAcross(double metres, const glm::dvec3 &world) const;

    /// Uses a program that includes orbit_screen.glsl.
    void use(const GlProgram &program) const;
    /// For a program with orbit_rectangle.vert: draws over the tile, or where a sphere is in it.
    void fill(const GlProgram &program, double depth) const;
    void fillSphere(const GlProgram &program, const glm::dvec3 &world, double radiusMetres,
                    double depth) const;

    Pose eye;
    glm::dvec2 centre;
    glm::dvec2 tileOrigin{};
    glm::dvec2 tileSize{};
    double focalPixels;
    double nearMetres;
    double pointPixels;
    bool isDark; ///< the background
};

/// With the current program, a sprite for each of a buffer's vertices.
void drawSpritesOf(GLuint vertices, std::size_t count);

} // namespace tellurion
