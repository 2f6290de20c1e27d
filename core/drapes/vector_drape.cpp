#include "core/drapes/vector_drape.h"

#include "core/terrain/grid_mapping.h"

#include <algorithm>
#include <map>

namespace tellurion {
namespace {

/// How much of each texel of a tile is covered. Texel 0, 0 spans from 0, 0 to 1, 1.
class Coverage {
public:
    /// `roundness` is, for each row, the ground's length of a texel's sides over the longer one.
    explicit Coverage(std::span<const glm::vec2> roundness) : m_roundness(roundness) {}

    /// A line with round ends. Where lines overlap, the greater coverage counts.
    void addLine(glm::dvec2 from, glm::dvec2 to, double radius)
    {
        const glm::dvec2 way = to - from;
        double enter = 0;
        double leave = 1;
        for (const int axis : {0, 1}) {
            const double reach = radius / narrowest + 1;
            const double a = (-reach - from[axis]) / way[axis];
            const double b = (drapeSide + reach - from[axis]) / way[axis];
            enter = std::max(enter, std::min(a, b));
            leave = std::min(leave, std::max(a, b));
        }
        if (enter > leave)
            return;
        constexpr double pieceTexels = 12;
        const int pieces =
            1 + int((leave - enter) * (std::abs(way.x) + std::abs(way.y)) / pieceTexels);
        const glm::dvec2 piece = way * ((leave - enter) / pieces);
        for (int i = 0; i < pieces; ++i)
            addPiece(from + way * enter + piece * double(i), piece, float(radius));
    }

    /// Adds the signed area to the right of an edge, as differences along each row.
    void addEdge(glm::dvec2 from, glm::dvec2 to)
    {
        const double sign = from.y < to.y ? 1 : -1;
        if (sign < 0)
            std::swap(from, to);
        const double bottom = std::min<double>(to.y, drapeSide);
        const double slope = (to.x - from.x) / (to.y - from.y);
        for (double y = std::max(from.y, 0.0); y < bottom; y = std::floor(y) + 1) {
            const double end = std::min(std::floor(y) + 1, bottom);
            const double a = from.x + (y - from.y) * slope;
            const double b = from.x + (end - from.y) * slope;
            addCrossing(row(int(y)), std::min(a, b), std::max(a, b), sign * (end - y));
        }
    }

    void sumEdges()
    {
        for (int y = m_top; y < m_end; ++y) {
            float sum = 0;
            for (float &value : std::span(row(y), drapeSide))
                value = std::min(std::abs(sum += value), 1.0F);
        }
    }

    /// Lays the colour over the texels, and starts afresh.
    void paintOn(std::span<Texel> texels, Texel color, double opacity)
    {
        const auto scale = float(256 * opacity);
        for (int y = m_top; y < m_end; ++y) {
            float *values = row(y);
            Texel *out = &texels[std::size_t(y) * drapeSide];
            for (int x = 0; x < drapeSide; ++x)
                out[x] = blended(out[x], color, std::uint32_t(values[x] * scale + 0.5F));
            std::fill_n(values, drapeSide + 1, 0);
        }
        std::tie(m_top, m_end) = std::pair(drapeSide, 0);
    }

    static constexpr float narrowest = 0.1F;

private:
    float *row(int y)
    {
        constexpr std::size_t stride = drapeSide + 1;
        m_values.resize(stride * drapeSide);
        std::tie(m_top, m_end) = std::pair(std::min(m_top, y), std::max(m_end, y + 1));
        return &m_values[y * stride];
    }

    void addPiece(glm::vec2 start, glm::vec2 way, float radius)
    {
        const glm::vec2 scale = m_roundness[std::clamp(int(start.y), 0, drapeSide - 1)];
        // A line thinner than a texel is a fainter one of that width.
        const float strength = std::min(2 * radius, 1.0F);
        const float reach = std::max(radius, 0.5F) + 0.5F;
        const glm::ivec2 first =
            glm::max(glm::ivec2(glm::min(start, start + way) - reach / scale + 0.5F), 0);
        const glm::ivec2 end =
            glm::min(glm::ivec2(glm::max(start, start + way) + reach / scale + 0.5F), drapeSide);
        way *= scale;
        const glm::vec2 along = way / std::max(glm::dot(way, way), 1e-12F);
        for (int y = first.y; y < end.y; ++y) {
            float *values = row(y);
            for (int x = first.x; x < end.x; ++x) {
                const glm::vec2 offset = (glm::vec2(x, y) + 0.5F - start) * scale;
                const float distance =
                    glm::length(offset - way * std::clamp(glm::dot(offset, along), 0.0F, 1.0F));
                values[x] = std::max(values[x], std::min(reach - distance, 1.0F) * strength);
            }
        }
    }

    static void addCrossing(float *values, double left, double right, double height)
    {
        right = std::max(right, left + 1e-6);
        const double perTexel = height / (right - left);
        if (left < 0)
            values[0] += float(perTexel * (std::min(right, 0.0) - left));
        for (double x = std::max(left, 0.0); x < std::min<double>(right, drapeSide);
             x = std::floor(x) + 1) {
            const int cell = int(x);
            const double end = std::min(cell + 1.0, right);
            const double middle = (x + end) / 2 - cell;
            values[cell] += float(perTexel * (end - x) * (1 - middle));
            values[cell + 1] += float(perTexel * (end - x) * middle);
        }
    }

    std::span<const glm::vec2> m_roundness;
    std::vector<float> m_values; ///< empty until something is added
    int m_top = drapeSide;       ///< of the rows that hold anything
    int m_end = 0;
};

class VectorDrape : public Drape {
public:
    VectorDrape(std::shared_ptr<const ProjectedVectors> vectors, Georeference place,
                VectorLook look)
        : m_vectors(std::move(vectors)), m_place(std::move(place)), m_look(std::move(look))
    {
    }

    bool meets(const MapBox &box) const override { return m_vectors->tree.meets(box); }

    void paint(DrapeKey key, std::span<Texel> texels) const override
    {
        const MapBox reach =
            key.box(drapeBorder + 2 + 1.5 * std::max(m_look.widthTexels, m_look.pointTexels));
        const std::vector<std::size_t> near = m_vectors->tree.meeting(reach);
        if (near.empty())
            return;
        const std::vector<glm::vec2> roundness = roundnessIn(key);
        std::map<Texel, std::vector<const Vectors::Part *>> byColor;
        for (const std::size_t index : near) {
            const Vectors::Part &part = m_vectors->parts[index];
            byColor[m_look.featureColors.empty() ? m_look.color
                                                 : m_look.featureColors[part.feature]]
                .push_back(&part);
        }
        Coverage coverage(roundness);
        // Paints the parts of some kinds, as lines of a radius or, with none, as fills.
        const auto paintAll = [&](auto takes, double radius, std::optional<Texel> common,
                                  double opacity) {
            for (const auto &[color, parts] : byColor) {
                for (const Vectors::Part *part : parts) {
                    if (takes(*part) && opacity > 0 && (radius > 0 || color != 0))
                        walk(key, m_vectors->pointsOf(*part), [&](glm::dvec2 from, glm::dvec2 to) {
                            radius > 0 ? coverage.addLine(from, to, radius)
                                       : coverage.addEdge(from, to);
                        });
                }
                if (radius == 0)
                    coverage.sumEdges();
                if (!common)
                    coverage.paintOn(texels, color == 0 ? 0xff909090 : color, opacity);
            }
            coverage.paintOn(texels, common.value_or(0), opacity);
        };
        const auto isRing = std::mem_fn(&Vectors::Part::isRing);
        const auto isLine = [](const auto &part) { return part.kind == Vectors::Kind::Line; };
        const auto isPoint = [](const auto &part) { return part.kind == Vectors::Kind::Point; };
        paintAll(isRing, 0, {}, m_look.opacity * m_look.fillOpacity);
        if (m_look.widthTexels > 0) {
            paintAll(isRing, m_look.widthTexels / 2, m_look.color, m_look.opacity);
            paintAll(isLine, m_look.widthTexels / 2, {}, m_look.opacity);
        }
        paintAll(isPoint, 0.68 * m_look.pointTexels, 0xffffffff, m_look.opacity);
        paintAll(isPoint, 0.5 * m_look.pointTexels, {}, m_look.opacity);
        if (m_look.highlighted)
            paintAll([&](const Vectors::Part &part) { return part.feature == m_look.highlighted; },
                     0.3 * m_look.pointTexels, 0xffffff00, 1);
    }

private:
    /// Gives each edge in texels, leaving out the points that are too close to tell apart.
    static void walk(DrapeKey key, std::span<const MapPoint> points, const auto &edge)
    {
        const MapPoint corner = key.box(drapeBorder).low;
        const double scale = 1 / key.cellsPerTexel();
        const auto texelOf = [&](MapPoint p) {
            return glm::dvec2(p.x - corner.x, p.y - corner.y) * scale;
        };
        glm::dvec2 from = texelOf(points.front());
        for (const MapPoint &point : points) {
            const glm::dvec2 to = texelOf(point);
            if (std::abs(to.x - from.x) + std::abs(to.y - from.y) > 1 || &point == &points.back())
                edge(std::exchange(from, to), to);
        }
    }

    std::vector<glm::vec2> roundnessIn(DrapeKey key) const
    {
        std::vector<glm::vec2> rows;
        const MapPoint corner = key.box(drapeBorder).low;
        for (int y = 0; y < drapeSide; y += 8) {
            const CellSize cell =
                cellSizeAt(m_place, {corner.x, corner.y + (y + 4) * key.cellsPerTexel()});
            const glm::vec2 sides(cell.columnMetres, cell.rowMetres);
            rows.insert(rows.end(), 8,
                        glm::max(sides / std::max(sides.x, sides.y), Coverage::narrowest));
        }
        return rows;
    }

    std::shared_ptr<const ProjectedVectors> m_vectors;
    Georeference m_place;
    VectorLook m_look;
};

class ClippedDrape : public Drape {
public:
    ClippedDrape(std::shared_ptr<const Drape> drape, std::shared_ptr<const Drape> mask)
        : m_drape(std::move(drape)), m_mask(std::move(mask))
    {
    }

    bool meets(const MapBox &box) const override
    {
        return m_drape->meets(box) && m_mask->meets(box);
    }
    void paint(DrapeKey key, std::span<Texel> texels) const override
    {
        std::vector<Texel> mask(texels.size());
        std::vector<Texel> whole(texels.begin(), texels.end());
        m_mask->paint(key, mask);
        m_drape->paint(key, whole);
        for (std::size_t i = 0; i < texels.size(); ++i)
            texels[i] = mask[i] >> 31 != 0 ? whole[i] : texels[i];
    }

private:
    std::shared_ptr<const Drape> m_drape;
    std::shared_ptr<const Drape> m_mask;
};

} // namespace

std::shared_ptr<const Drape> vectorDrape(std::shared_ptr<const ProjectedVectors> vectors,
                                         const Georeference &place, const VectorLook &look)
{
    return std::make_shared<VectorDrape>(std::move(vectors), place, look);
}

std::shared_ptr<const Drape> clippedDrape(std::shared_ptr<const Drape> drape,
                                          std::shared_ptr<const ProjectedVectors> clip,
                                          const Georeference &place)
{
    return std::make_shared<ClippedDrape>(
        std::move(drape), vectorDrape(std::move(clip), place, {0xff000000, 0, 0, 1, 1}));
}

} // namespace tellurion
