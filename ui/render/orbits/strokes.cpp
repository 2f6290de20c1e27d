#include "ui/render/orbits/strokes.h"

namespace tellurion {
namespace {

/// The distance from the origin to a line segment.
double distanceToChord(const glm::dvec3 &from, const glm::dvec3 &to)
{
    const glm::dvec3 chord = to - from;
    const double lengthSquared = glm::dot(chord, chord);
    const double along = lengthSquared > 0 ? -glm::dot(from, chord) / lengthSquared : 0;
    return glm::length(from + chord * std::clamp(along, 0.0, 1.0));
}

} // namespace

void Strokes::begin(const Screen &screen)
{
    m_screen = &screen;
    m_strokes.clear();
}

Strokes::Knot Strokes::knotAt(const Curve &curve, double parameter) const
{
    const CurvePoint point = curve(parameter);
    return {parameter, m_screen->seen(point.world), point.color};
}

void Strokes::addCurve(const Curve &curve, double from, double to, int pieces, double widthPoints)
{
    Knot last = knotAt(curve, from);
    for (int piece = 1; piece <= pieces; ++piece) {
        const Knot next = knotAt(curve, std::lerp(from, to, static_cast<double>(piece) / pieces));
        refine(curve, last, next, 0, widthPoints);
        last = next;
    }
}

void Strokes::refine(const Curve &curve, const Knot &from, const Knot &to, int halvings,
                     double widthPoints)
{
    constexpr int mostHalvings = 24;
    constexpr double tolerancePixels = 0.2;
    constexpr double widestTolerance = 2e-5;
    const Knot middle = knotAt(curve, (from.parameter + to.parameter) / 2);
    const double miss = distanceToChord(from.seen - middle.seen, to.seen - middle.seen);
    // The floor bounds the work at a very narrow field of view.
    const double tolerance = std::max(tolerancePixels / m_screen->focalPixels, widestTolerance);
    const double distance = std::max(distanceToChord(from.seen, to.seen), m_screen->nearMetres);
    if (halvings < mostHalvings && miss > tolerance * distance) {
        refine(curve, from, middle, halvings + 1, widthPoints);
        refine(curve, middle, to, halvings + 1, widthPoints);
    } else {
        addLine(from, to, widthPoints);
    }
}

void Strokes::addLine(const Knot &from, const Knot &to, double widthPoints)
{
    const double widthPixels = widthPoints * m_screen->pointPixels;
    const glm::dvec2 slope = (m_screen->centre + widthPixels + 2.0) / m_screen->focalPixels;
    const std::array<glm::dvec4, 5> planes{{{0, 0, -1, -m_screen->nearMetres},
                                            {1, 0, -slope.x, 0},
                                            {-1, 0, -slope.x, 0},
                                            {0, 1, -slope.y, 0},
                                            {0, -1, -slope.y, 0}}};
    Knot a = from;
    Knot b = to;
    for (const glm::dvec4 &plane : planes) {
        const double insideA = glm::dot(plane, glm::dvec4(a.seen, 1));
        const double insideB = glm::dot(plane, glm::dvec4(b.seen, 1));
        if (!(insideA >= 0 || insideB >= 0))
            return;
        if (insideA < 0 || insideB < 0) {
            const double cut = insideA / (insideA - insideB);
            const Knot atPlane{0, glm::mix(a.seen, b.seen, cut),
                               glm::mix(a.color, b.color, static_cast<float>(cut))};
            (insideA < 0 ? a : b) = atPlane;
        }
    }
    const glm::vec2 start = m_screen->pixelOf(a.seen);
    const glm::vec2 end = m_screen->pixelOf(b.seen);
    if (start == end || std::max(a.color.a, b.color.a) < 0.004F)
        return;
    const auto depthOf = [&](const Knot &knot) {
        return std::clamp(m_screen->nearMetres / -knot.seen.z, 0.0, 1.0);
    };
    m_strokes.push_back(
        {{start, depthOf(a), widthPixels / 2}, {end, depthOf(b), Kind::Line}, a.color, b.color});
}

void Strokes::addRound(Kind kind, const glm::dvec3 &world, double radiusPoints,
                       const glm::vec4 &color, glm::vec2 shape)
{
    const glm::dvec3 seen = m_screen->seen(world);
    if (-seen.z <= m_screen->nearMetres || color.a <= 0)
        return;
    m_strokes.push_back({{m_screen->pixelOf(seen), m_screen->nearMetres / -seen.z,
                          radiusPoints * m_screen->pointPixels},
                         {shape, 0, kind},
                         color,
                         color});
}

void Strokes::addDot(const glm::dvec3 &world, double radiusPoints, const glm::vec4 &color)
{
    addRound(Kind::Dot, world, radiusPoints, color, {});
}

void Strokes::addRing(const glm::dvec3 &world, double radiusPoints, const glm::vec4 &color)
{
    addRound(Kind::Ring, world, radiusPoints, color, {});
}

void Strokes::addGlow(const glm::dvec3 &world, double corePoints, double radiusPoints,
                      const glm::vec4 &color, double heat)
{
    addRound(Kind::Glow, world, radiusPoints, color, {corePoints * m_screen->pointPixels, heat});
}

std::vector<QLineF> Strokes::lines() const
{
    const auto pointOf = [&](const glm::vec4 &pixel) {
        return QPointF(pixel.x, 2 * m_screen->centre.y - pixel.y) / m_screen->pointPixels;
    };
    std::vector<QLineF> lines;
    for (const Stroke &stroke : m_strokes) {
        if (stroke.to.w == float(Kind::Line) && stroke.toColor.a > 0.08F)
            lines.emplace_back(pointOf(stroke.from), pointOf(stroke.to));
    }
    return lines;
}

void Strokes::draw()
{
    if (m_strokes.empty())
        return;
    if (!m_program)
        m_program.emplace(ShaderFiles{"orbit_stroke.vert", "orbit_stroke.frag"});
    const std::size_t bytes = m_strokes.size() * sizeof(Stroke);
    if (bytes > m_bufferBytes) {
        m_bufferBytes = 2 * bytes;
        m_buffer = createGlBuffer(m_bufferBytes, nullptr);
    }
    glNamedBufferSubData(m_buffer, 0, static_cast<GLsizeiptr>(bytes), m_strokes.data());
    bindStorage(0, m_buffer);
    m_screen->use(*m_program);
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * m_strokes.size()));
}

} // namespace tellurion
