#include "core/io/tables/impact_writer.h"

#include "core/base/error.h"
#include "core/text/csv.h"
#include "core/text/fixed_point.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace tellurion {
namespace {

struct EntryColumn {
    const char *name;
    double Entry::*value;
    int decimals;
};

constexpr std::array<EntryColumn, 6> entryColumns{{{"latitude_deg", &Entry::latitudeDegrees, 6},
                                                   {"longitude_deg", &Entry::longitudeDegrees, 6},
                                                   {"height_km", &Entry::heightKm, 3},
                                                   {"speed_km_s", &Entry::speedKmPerSecond, 6},
                                                   {"entry_angle_deg", &Entry::angleDegrees, 4},
                                                   {"heading_deg", &Entry::headingDegrees, 4}}};

bool isGeoJsonName(const QString &path)
{
    return path.endsWith(".geojson", Qt::CaseInsensitive);
}

QByteArray impactFeature(const QString &body, const QString &with, const Impact &impact)
{
    const auto rounded = [](double value, int decimals) {
        const double scale = std::pow(10.0, decimals);
        return std::isfinite(value) ? QJsonValue(std::round(value * scale) / scale) : QJsonValue();
    };
    const Entry &entry = impact.entry;
    QJsonObject properties{{"body", body},
                           {"clone", qint64(impact.clone)},
                           {"with", with},
                           {"jd_tdb", rounded(entry.time.julianDate(), 8)},
                           {"utc", entry.time.toUtcText(3)}};
    for (const EntryColumn &column : entryColumns)
        properties[column.name] = rounded(entry.*column.value, column.decimals);
    QJsonValue geometry;
    if (std::isfinite(entry.latitudeDegrees)) {
        geometry = QJsonObject{{"type", "Point"},
                               {"coordinates", QJsonArray{properties.value("longitude_deg"),
                                                          properties.value("latitude_deg")}}};
    }
    return QJsonDocument({{"type", "Feature"}, {"geometry", geometry}, {"properties", properties}})
        .toJson(QJsonDocument::Compact);
}

} // namespace

void appendEntryCells(std::string &line, const Entry &entry)
{
    for (const EntryColumn &column : entryColumns)
        appendFixed(line += ',', entry.*column.value, column.decimals);
}

void ImpactWriter::checkName(const QString &path)
{
    if (path != "-" && !isGeoJsonName(path) && !path.endsWith(".csv", Qt::CaseInsensitive))
        throw UsageError(path + ": impacts are written to a name that ends in .csv or .geojson.");
}

ImpactWriter::ImpactWriter(const QString &path) : m_isGeoJson(isGeoJsonName(path)), m_file(path) {}

void ImpactWriter::begin()
{
    std::string header = "body,clone,with,jd_tdb,utc";
    for (const EntryColumn &column : entryColumns)
        (header += ',') += column.name;
    m_file.write(m_isGeoJson ? std::string_view("{\"type\":\"FeatureCollection\",\"features\":[\n")
                             : header += '\n');
}

void ImpactWriter::add(const QString &body, const QString &with, std::span<const Impact> impacts)
{
    if (impacts.empty())
        return;
    const bool isFirst = std::exchange(m_isEmpty, false);
    if (isFirst)
        begin();
    const std::string bodyCell = csvCell(body).toStdString();
    const std::string withCell = csvCell(with).toStdString();
    writeCsvRows(m_file, impacts.size(), [&](std::string &line, std::size_t row) {
        const auto &[clone, entry] = impacts[row];
        if (m_isGeoJson) {
            line += isFirst && row == 0 ? ' ' : ',';
            line += impactFeature(body, with, impacts[row]).toStdString();
            return;
        }
        line += bodyCell + ',' + std::to_string(clone) + ',' + withCell + ',';
        appendFixed(line, entry.time.julianDate(), 8);
        line += ',' + entry.time.toUtcText(3).toStdString();
        appendEntryCells(line, entry);
    });
}

void ImpactWriter::commit()
{
    if (m_isEmpty)
        begin();
    if (m_isGeoJson)
        m_file.write(std::string_view("]}\n"));
    m_file.commit();
}

} // namespace tellurion
