#include "core/geodata/vectors.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>

namespace tellurion {

bool Vectors::has(Kind kind) const
{
    return std::ranges::find(parts, kind, &Part::kind) != parts.end();
}

std::optional<qsizetype> Vectors::labelField(const std::optional<QString> &wanted) const
{
    const QStringList usual{"name", "label", "title", "place", "site", "station", "id"};
    for (const QString &candidate : wanted ? QStringList(*wanted) : usual) {
        for (qsizetype field = 0; field < fields.size(); ++field) {
            if (fields[field].compare(candidate, Qt::CaseInsensitive) == 0)
                return field;
        }
    }
    if (wanted)
        throw Error(QString("%1 has no attribute \"%2\". It has: %3.")
                        .arg(name, *wanted, fields.isEmpty() ? "none" : fields.join(", ")));
    return {};
}

void Vectors::add(Kind kind, std::span<const MapPoint> vertices, const QStringList &texts)
{
    parts.push_back({kind, std::uint32_t(featureCount++), std::uint32_t(points.size()),
                     std::uint32_t(vertices.size())});
    points.insert(points.end(), vertices.begin(), vertices.end());
    if (parts.back().isRing() && vertices.back() != vertices.front()) {
        points.push_back(vertices.front());
        ++parts.back().count;
    }
    for (qsizetype field = 0; field < fields.size(); ++field)
        attributes.push_back(texts.value(field).toStdString());
}

bool Vectors::isConsistent() const
{
    const auto fits = [&](const Part &part) {
        return part.kind <= Kind::Hole && part.feature < featureCount && part.count > 0
               && std::size_t(part.first) + part.count <= points.size();
    };
    return attributes.size() == featureCount * fields.size() && featureCount <= parts.size()
           && std::ranges::all_of(parts, fits) && std::ranges::is_sorted(parts, {}, &Part::feature)
           && std::ranges::all_of(points, [](MapPoint p) { return std::isfinite(p.x + p.y); });
}

} // namespace tellurion
