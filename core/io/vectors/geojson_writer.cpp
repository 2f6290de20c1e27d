#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/base/task.h"
#include "core/geodata/paths.h"
#include "core/geodata/projected_vectors.h"
#include "core/io/vectors/vector_files.h"
#include "core/terrain/crs.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace tellurion {
namespace {

using Kind = Vectors::Kind;

/// The geometry of one feature.
class GeoJsonShapes {
public:
    explicit GeoJsonShapes(bool isDegrees) : m_isDegrees(isDegrees) {}

    /// What passes 180° is there again at the other edge of the map.
    void add(Kind kind, const Path &path)
    {
        const MapBox box = boxOf(path);
        for (const double turn : {0, -360, 360}) {
            const bool meets = box.low.x + turn < 180 && box.high.x + turn > -180;
            const bool isOnEdge = turn == 0 && box.low.x >= -180 && box.high.x <= 180;
            Path turned = path;
            for (MapPoint &point : turned)
                point.x += turn;
            if (m_isDegrees ? meets || isOnEdge : turn == 0)
                addTurned(kind, turned);
        }
    }

    void addTurned(Kind kind, Path path)
    {
        if (kind >= Kind::Shell) {
            if ((areaOf(path) > 0) != (kind == Kind::Shell))
                std::ranges::reverse(path);
            m_rings.push_back(path);
        } else if (kind == Kind::Line) {
            for (const Path &east :
                 isCut(path) ? cutLine(path, -180, 1) : std::vector<Path>{path}) {
                for (const Path &piece :
                     isCut(path) ? cutLine(east, 180, -1) : std::vector<Path>{east})
                    m_shapes[1].append(jsonOf(piece));
            }
        } else {
            m_shapes[0].append(jsonOf(path).first());
        }
    }

    QJsonValue geometry()
    {
        addPolygons();
        const QStringList types{"Point", "LineString", "Polygon"};
        QJsonArray geometries;
        for (int i = 0; i < types.size(); ++i) {
            const bool isOne = m_shapes[i].size() == 1;
            if (!m_shapes[i].isEmpty())
                geometries << QJsonObject{
                    {"type", (isOne ? "" : "Multi") + types[i]},
                    {"coordinates", isOne ? m_shapes[i].first() : QJsonValue(m_shapes[i])}};
        }
        return geometries.size() == 1 ? geometries.first()
                                      : QJsonValue(QJsonObject{{"type", "GeometryCollection"},
                                                               {"geometries", geometries}});
    }

private:
    bool isCut(const Path &path) const
    {
        const MapBox box = boxOf(path);
        return m_isDegrees && (box.low.x < -180 || box.high.x > 180);
    }

    void addPolygons()
    {
        if (std::ranges::any_of(m_rings, [&](const Path &ring) { return isCut(ring); }))
            m_rings = cutRings(cutRings(m_rings, -180, 1), 180, -1);
        std::vector<std::pair<const Path *, QJsonArray>> polygons;
        for (const Path &ring : m_rings) {
            if (areaOf(ring) >= 0)
                polygons.emplace_back(&ring, QJsonArray{QJsonValue(jsonOf(ring))});
        }
        // A hole belongs to the smallest shell round it.
        std::vector<std::pair<const Path *, QJsonArray> *> bySize;
        for (auto &polygon : polygons)
            bySize.push_back(&polygon);
        std::ranges::sort(bySize, {}, [](const auto *polygon) { return areaOf(*polygon->first); });
        for (const Path &ring : m_rings) {
            if (areaOf(ring) >= 0 || bySize.empty())
                continue;
            const auto shell =
                std::find_if(bySize.begin(), bySize.end() - 1, [&](const auto *polygon) {
                    return holds(*polygon->first, between(ring[0], ring[1], 0.5));
                });
            (*shell)->second.append(jsonOf(ring));
        }
        for (const auto &[shell, rings] : polygons)
            m_shapes[2].append(rings);
    }

    static QJsonArray jsonOf(const Path &path)
    {
        QJsonArray json;
        for (const MapPoint point : path)
            json.append(
                QJsonArray{std::round(point.x * 1e9) / 1e9, std::round(point.y * 1e9) / 1e9});
        return json;
    }

    bool m_isDegrees;
    std::vector<Path> m_rings;
    std::array<QJsonArray, 3> m_shapes; ///< points, lines and polygons
};

} // namespace

void writeGeoJson(const QString &path, const Vectors &vectors, std::optional<qsizetype> firstNumber)
{
    const std::optional<Figure> figure = describeCrs(vectors.crs).value_or(CrsFacts()).figure;
    const bool isDegrees = figure || vectors.isDegrees;
    Task task;
    const Vectors placed =
        isDegrees ? inLongitudes(vectors, figure.value_or(Figure()), 1e-5, task) : vectors;
    const auto text = [](const QJsonObject &object) {
        return QJsonDocument(object).toJson(QJsonDocument::Compact);
    };
    QByteArray json = R"({"type":"FeatureCollection",)";
    if (!isDegrees || (figure && figure->body() != "Earth")) {
        const QString name = figure ? lonLatCrsOn(*figure)
                                    : R"(LOCAL_CS["Undefined Cartesian SRS",UNIT["metre",1]])";
        json += "\"crs\":" + text({{"type", "name"}, {"properties", QJsonObject{{"name", name}}}})
                + ',';
    }
    json += "\"features\":[";
    auto part = placed.parts.begin();
    for (std::size_t feature = 0; feature < vectors.featureCount; ++feature) {
        if (part == placed.parts.end() || part->feature != feature)
            throw Error(vectors.name + " has a point with no longitude and latitude.");
        GeoJsonShapes shapes(isDegrees);
        for (; part != placed.parts.end() && part->feature == feature; ++part)
            shapes.add(part->kind, {placed.pointsOf(*part).begin(), placed.pointsOf(*part).end()});
        QJsonObject properties;
        for (qsizetype field = 0; field < vectors.fields.size(); ++field) {
            const QString cell = vectors.attribute(feature, field);
            properties[vectors.fields[field]] = !firstNumber || field < *firstNumber
                                                    ? QJsonValue(cell)
                                                : cell.isEmpty() ? QJsonValue()
                                                                 : QJsonValue(cell.toDouble());
        }
        json +=
            (feature == 0 ? "\n" : ",\n")
            + text(
                {{"type", "Feature"}, {"properties", properties}, {"geometry", shapes.geometry()}});
    }
    writeFile(path, json + "\n]}\n");
}

} // namespace tellurion
