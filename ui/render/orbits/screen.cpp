#include "ui/render/orbits/screen.h"

namespace tellurion {
namespace {

void drawRectangle(const GlProgram &program, glm::dvec2 low, glm::dvec2 high, double depth)
{
    if (low.x >= high.x || low.y >= high.y)
        return;
    program.set("rectangle", glm::vec4(low, high));
    program.set("depth", std::clamp(depth, 0.0, 1.0));
    glDrawArrays(GL_TRIANGLES, 0, 6);
}

} // namespace

Screen::Screen(const Frame &frame)
    : eye(frame.projection.eye.pose), centre(frame.projection.sizePixels() / 2.0),
      focalPixels(frame.projection.focalPixels()), nearMetres(frame.projection.nearMetres()),
      pointPixels(frame.projection.pixelScale), isDark(qGray(frame.background.rgb()) < 128)
{
    const QRect tile = frame.projection.tileFromBottom();
    tileOrigin = {tile.x(), tile.y()};
    tileSize = {tile.width(), tile.height()};
}

double Screen::pointsAcross(double metres, const glm::dvec3 &world) const
{
    return metres / std::max(glm::distance(world, eye.origin), nearMetres) * focalPixels
           / pointPixels;
}

void Screen::use(const GlProgram &program) const
{
    program.use();
    program.set("centre", glm::vec2(centre));
    program.set("tileOrigin", glm::vec2(tileOrigin));
    program.set("tileSize", glm::vec2(tileSize));
    program.set("focal", focalPixels);
    program.set("near", nearMetres);
    program.set("pointPixels", pointPixels);
}

void Screen::fill(const GlProgram &program, double depth) const
{
    drawRectangle(program, tileOrigin, tileOrigin + tileSize, depth);
}

void Screen::fillSphere(const GlProgram &program, const glm::dvec3 &world, double radiusMetres,
                        double depth) const
{
    constexpr double widestRadians = 1.57;
    constexpr double marginPixels = 3;
    const glm::dvec3 place = seen(world);
    glm::dvec2 low = tileOrigin;
    glm::dvec2 high = tileOrigin + tileSize;
    for (int axis = 0; axis < 2; ++axis) {
        const double distance = std::hypot(place[axis], place.z);
        if (distance <= radiusMetres)
            continue;
        const auto pixelAt = [&](double offset) {
            const double angle = std::atan2(place[axis], -place.z) + offset;
            return centre[axis]
                   + focalPixels * std::tan(std::clamp(angle, -widestRadians, widestRadians));
        };
        const double halfAngle = std::asin(radiusMetres / distance);
        low[axis] = std::max(low[axis], std::floor(pixelAt(-halfAngle) - marginPixels));
        high[axis] = std::min(high[axis], std::ceil(pixelAt(halfAngle) + marginPixels));
    }
    drawRectangle(program, low, high, depth);
}

void drawSpritesOf(GLuint vertices, std::size_t count)
{
    bindStorage(0, vertices);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glDrawArrays(GL_POINTS, 0, GLsizei(count));
    glDisable(GL_PROGRAM_POINT_SIZE);
}

} // namespace tellurion
