#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/io/vectors/vector_files.h"
#include "core/terrain/crs.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>

namespace tellurion {
namespace {

using Kind = Vectors::Kind;

class GeoJsonShapes {
public:
    explicit GeoJsonShapes(const Vectors &vectors) : m_vectors(vectors)
    {
        const std::optional<CrsFacts> facts = describeCrs(vectors.crs);
        if (facts && facts->figure && !vectors.points.empty()) {
            const QString lonLat = lonLatCrsOn(*facts->figure);
            m_transform = CrsTransform::between(vectors.crs, lonLat, vectors.points.front());
            m_crsName = facts->figure->body() == "Earth" ? QString() : lonLat;
        }
        if (!m_transform && !vectors.isDegrees)
            m_crsName = R"(LOCAL_CS["Undefined Cartesian SRS",UNIT["metre",1]])";
    }

    /// Empty for the longitudes and latitudes of WGS 84 that GeoJSON implies.
    const QString &crsName() const { return m_crsName; }

    /// Of one feature.
    QJsonObject geometryOf(std::span<const Vectors::Part> parts) const
    {
        std::array<QJsonArray, 3> shapes;
        for (const Vectors::Part &part : parts) {
            const QJsonArray path = pathOf(part);
            QJsonArray &kept = shapes[std::min(std::size_t(part.kind), std::size_t(Kind::Shell))];
            QJsonArray rings = part.kind == Kind::Hole && !kept.isEmpty()
                                   ? kept.takeAt(kept.size() - 1).toArray()
                                   : QJsonArray();
            rings.append(path);
            kept.append(part.kind == Kind::Point ? path.first()
                        : part.isRing()          ? QJsonValue(rings)
                                                 : QJsonValue(path));
        }
        const QStringList types{"Point", "LineString", "Polygon"};
        QJsonArray geometries;
        for (int i = 0; i < types.size(); ++i) {
            const bool isOne = shapes[i].size() == 1;
            if (!shapes[i].isEmpty())
                geometries << QJsonObject{
                    {"type", (isOne ? "" : "Multi") + types[i]},
                    {"coordinates", isOne ? shapes[i].first() : QJsonValue(shapes[i])}};
        }
        return geometries.size() == 1
                   ? geometries.first().toObject()
                   : QJsonObject{{"type", "GeometryCollection"}, {"geometries", geometries}};
    }

private:
    /// Shells run anticlockwise and holes clockwise.
    QJsonArray pathOf(const Vectors::Part &part) const
    {
        std::vector<MapPoint> points;
        double area = 0;
        for (const MapPoint point : m_vectors.pointsOf(part)) {
            std::optional<MapPoint> place = m_transform ? m_transform->forward(point) : point;
            if (!place)
                throw Error(m_vectors.name + " has a point with no longitude and latitude.");
            if (!points.empty())
                area += (points.back().x - place->x)
                        * (points.back().y + place->y - 2 * points.front().y);
            points.push_back(*place);
        }
        if (part.isRing() && (area > 0) != (part.kind == Kind::Shell))
            std::ranges::reverse(points);
        QJsonArray path;
        const bool isDegrees = m_transform || m_vectors.isDegrees;
        const auto rounded = [](double number) { return std::round(number * 1e9) / 1e9; };
        for (const MapPoint point : points)
            path.append(QJsonArray{rounded(isDegrees ? std::remainder(point.x, 360) : point.x),
                                   rounded(point.y)});
        return path;
    }

    const Vectors &m_vectors;
    std::shared_ptr<const CrsTransform> m_transform;
    QString m_crsName;
};

} // namespace

void writeGeoJson(const QString &path, const Vectors &vectors)
{
    const GeoJsonShapes shapes(vectors);
    const auto text = [](const QJsonObject &object) {
        return QJsonDocument(object).toJson(QJsonDocument::Compact);
    };
    QByteArray json = R"({"type":"FeatureCollection",)";
    if (!shapes.crsName().isEmpty())
        json += "\"crs\":"
                + text({{"type", "name"}, {"properties", QJsonObject{{"name", shapes.crsName()}}}})
                + ',';
    json += "\"features\":[";
    for (auto first = vectors.parts.begin(); first != vectors.parts.end();) {
        const auto end = std::find_if(first, vectors.parts.end(), [&](const Vectors::Part &part) {
            return part.feature != first->feature;
        });
        QJsonObject properties;
        for (qsizetype field = 0; field < vectors.fields.size(); ++field)
            properties[vectors.fields[field]] = vectors.attribute(first->feature, field);
        json += (first == vectors.parts.begin() ? "\n" : ",\n")
                + text({{"type", "Feature"},
                        {"properties", properties},
                        {"geometry", shapes.geometryOf({first, end})}});
        first = end;
    }
    writeFile(path, json + "\n]}\n");
}

} // namespace tellurion
