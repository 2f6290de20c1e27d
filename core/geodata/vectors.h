#pragma once

#include "core/base/text_column.h"
#include "core/terrain/georeference.h"

#include <QStringList>

#include <optional>
#include <span>
#include <vector>

namespace tellurion {

/// Points, lines and polygons with their attributes, in their file's own coordinates.
struct Vectors {
    /// A polygon is a Shell and the Holes that follow it. Rings repeat their first point.
    enum class Kind : std::uint32_t { Point, Line, Shell, Hole };

    struct Part {
        Kind kind = Kind::Point;
        std::uint32_t feature = 0; ///< never less than that of the part before
        std::uint32_t first = 0;   ///< among the points
        std::uint32_t count = 0;

        bool isRing() const { return kind == Kind::Shell || kind == Kind::Hole; }
    };

    QString name;
    QString crs = {};       ///< in any form that PROJ reads; empty if unknown
    bool isDegrees = false; ///< with no CRS, they are on whichever body they are laid on
    std::vector<MapPoint> points = {};
    std::vector<Part> parts = {};
    std::size_t featureCount = 0;
    QStringList fields = {};
    TextColumn attributes = {}; ///< for each feature, a text for each field

    std::span<const MapPoint> pointsOf(const Part &part) const
    {
        return std::span(points).subspan(part.first, part.count);
    }
    QString attribute(std::size_t feature, qsizetype field) const
    {
        return attributes.text(feature * fields.size() + field);
    }
    bool has(Kind kind) const;
    /// The field of this name in any letter case; without a name, the one that names features.
    /// Throws Error, listing the fields, if there is none of that name.
    std::optional<qsizetype> labelField(const std::optional<QString> &wanted = {}) const;
    /// Adds a feature of one part. Missing attributes are empty.
    void add(Kind kind, std::span<const MapPoint> vertices, const QStringList &texts = {});
    /// Whether every part and attribute is where it should be. Readers check it.
    bool isConsistent() const;
};

} // namespace tellurion
