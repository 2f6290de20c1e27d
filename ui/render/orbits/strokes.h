#pragma once

#include "ui/render/orbits/screen.h"

#include <QLineF>
#include <functional>

namespace tellurion {

/// Smooth lines, dots and glows of a constant size in points, at their depth in the world. They are
/// clipped and projected in doubles, so they hold still at any scale. Colours are sRGB and opacity.
class Strokes {
public:
    struct CurvePoint {
        glm::dvec3 world;
        glm::vec4 color;
    };
    using Curve = std::function<CurvePoint(double)>;

    /// Forgets the strokes so far. `screen` must last until draw().
    void begin(const Screen &screen);

    /// Starts from `pieces` equal steps, and halves each until it is within a fifth of a pixel.
    void addCurve(const Curve &curve, double from, double to, int pieces, double widthPoints);
    /// The same in one colour, through the places in the world that `placeAt` gives.
    void addCurve(const auto &placeAt, const glm::vec4 &color, double from, double to, int pieces,
                  double widthPoints)
    {
        const auto pointAt = [&](double parameter) {
            return CurvePoint{placeAt(parameter), color};
        };
        addCurve(pointAt, from, to, pieces, widthPoints);
    }
    void addDot(const glm::dvec3 &world, double radiusPoints, const glm::vec4 &color);
    void addRing(const glm::dvec3 &world, double radiusPoints, const glm::vec4 &color);
    /// Fades from the core's edge outward. `heat`, 0 to 1, whitens it towards the core.
    void addGlow(const glm::dvec3 &world, double corePoints, double radiusPoints,
                 const glm::vec4 &color, double heat);

    /// The lines so far that are strong enough to cross out a label, in the overlay's points.
    std::vector<QLineF> lines() const;

    /// In the order in which they were added. Needs blending on.
    void draw();

private:
    enum class Kind { Line, Dot, Ring, Glow };

    struct Stroke {
        glm::vec4 from;
        glm::vec4 to;
        glm::vec4 fromColor;
        glm::vec4 toColor;
    };

    struct Knot {
        double parameter;
        glm::dvec3 seen;
        glm::vec4 color;
    };

    Knot knotAt(const Curve &curve, double parameter) const;
    void refine(const Curve &curve, const Knot &from, const Knot &to, int halvings,
                double widthPoints);
    void addLine(const Knot &from, const Knot &to, double widthPoints);
    void addRound(Kind kind, const glm::dvec3 &world, double radiusPoints, const glm::vec4 &color,
                  glm::vec2 shape);

    const Screen *m_screen = nullptr;
    std::vector<Stroke> m_strokes;
    std::optional<GlProgram> m_program;
    GlBuffer m_buffer;
    std::size_t m_bufferBytes = 0;
};

} // namespace tellurion
