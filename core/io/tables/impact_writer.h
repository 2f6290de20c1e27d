#pragma once

#include "core/base/atomic_file.h"
#include "core/sky/impact.h"

namespace tellurion {

/// Appends, each after a comma, the latitude, longitude, height, speed, angle and heading.
void appendEntryCells(std::string &line, const Entry &entry);

/// Writes impacts as they come: to a CSV table, or to GeoJSON points with the same properties.
/// Failures throw Error.
class ImpactWriter {
public:
    /// Throws UsageError unless the path ends in .csv or .geojson, or is "-" for CSV.
    static void checkName(const QString &path);

    explicit ImpactWriter(const QString &path);

    void add(const QString &body, const QString &with, std::span<const Impact> impacts);
    void commit();

private:
    void begin();

    bool m_isGeoJson;
    bool m_isEmpty = true;
    OutputFile m_file;
};

} // namespace tellurion
