#include "core/io/vectors/vector_files.h"

#include "core/io/grids/gdal_helper.h"
#include "core/io/grids/length_unit.h"
#include "core/io/reading/load_context.h"
#include "core/terrain/crs.h"
#include "core/text/angles.h"
#include "core/text/csv.h"
#include "core/text/numbers.h"

#include <QFileInfo>
#include <QJsonArray>

#include <cstring>

namespace tellurion {
namespace {

constexpr std::size_t mostVertices = 200'000'000;

/// Applies --crs, and checks what every reader has read. `unitMetres` is of x and y, if they state
/// it.
std::shared_ptr<const Vectors> finished(Vectors vectors, LoadContext &context,
                                        std::optional<MapPoint> unitMetres = {})
{
    vectors.name = context.dataName();
    if (vectors.parts.empty())
        context.fail("the file holds no point, line or polygon.");
    if (!vectors.isConsistent())
        context.fail("the file is damaged: a coordinate is not a number.");
    if (const QString given = context.request.overrides.value("crs").trimmed(); !given.isEmpty()) {
        vectors.isDegrees = given == "degrees";
        vectors.crs = vectors.isDegrees || metresPerUnit(given) ? QString() : given;
    } else if (vectors.crs.isEmpty() && !vectors.isDegrees) {
        context.assume("crs", {}, "there is no CRS, so the coordinates are taken as the terrain's");
    }
    const CrsFacts crs = describeCrs(vectors.crs).value_or(CrsFacts());
    const MapPoint scale = crs.degreesPerUnit ? MapPoint{*crs.degreesPerUnit, *crs.degreesPerUnit}
                           : unitMetres       ? MapPoint{unitMetres->x / crs.metresPerUnit,
                                                   unitMetres->y / crs.metresPerUnit}
                                              : MapPoint{1, 1};
    for (MapPoint &point : vectors.points)
        point = {point.x * scale.x, point.y * scale.y};
    return std::make_shared<const Vectors>(std::move(vectors));
}

struct PlaceColumns {
    std::optional<std::size_t> x;
    std::optional<std::size_t> y;
    bool areDegrees = true;

    explicit PlaceColumns(const TableHeader &header)
        : x(header.find({"longitude", "lon", "long", "lng", "longitude_deg", "lon_deg"})),
          y(header.find({"latitude", "lat", "latitude_deg", "lat_deg"}))
    {
        if (!x || !y) {
            x = header.find({"x", "easting", "east"});
            y = header.find({"y", "northing", "north"});
            areDegrees = false;
        }
    }
};

} // namespace

bool isVectorText(std::string_view start)
{
    const std::string_view text = trimmed(start.substr(0, 1 << 16));
    if (text.starts_with("<?xml") || text.starts_with("<kml") || text.starts_with("<gpx"))
        return true;
    return text.starts_with('{')
           && (text.find("\"FeatureCollection\"") != text.npos
               || text.find("\"coordinates\"") != text.npos);
}

bool loadOgrVectors(LoadContext &context, LoadedFile &loaded)
{
    const GdalHelper::Reply reply =
        GdalHelper(GdalHelper::Purpose::Vectors)
            .call(context.path,
                  {{"do", "vectors"},
                   {"dataset", QFileInfo(context.path).absoluteFilePath()},
                   {"layer", context.innerPath.mid(1)},
                   {"followsLinks", hdf5::linksMayLeaveFolder()}},
                  &context.task);
    const QJsonObject &found = reply.fields;
    if (found["isUnknown"].toBool())
        return false;
    if (const QStringList layers = found["layers"].toVariant().toStringList(); layers.size() > 1)
        context.warn(QString("its layers %1 are read as one; FILE:/%2 names the first alone.")
                         .arg(layers.join(", "), layers.first()));
    context.files << found["files"].toVariant().toStringList();

    Vectors vectors{{}, found["crs"].toString()};
    vectors.fields = found["fields"].toVariant().toStringList();
    vectors.featureCount = found["features"].toInteger();
    QByteArrayView rest(reply.payload);
    const auto take = [&](auto &array, const char *count) {
        array.resize(found[count].toInteger());
        const auto bytes = std::as_writable_bytes(std::span(array));
        std::copy_n(reinterpret_cast<const std::byte *>(rest.data()), bytes.size(), bytes.data());
        rest = rest.sliced(qsizetype(bytes.size()));
    };
    take(vectors.parts, "parts");
    take(vectors.points, "points");
    for (const char *text = rest.begin(); text < rest.end(); text += std::strlen(text) + 1)
        vectors.attributes.push_back(text);
    loaded.vectors = finished(std::move(vectors), context);
    return true;
}

std::optional<TableHeader> findPlacesHeader(std::span<const Line> head, bool areWanted)
{
    const auto header = findTableHeader(head,
                                        {"longitude", "lon", "long", "lng", "longitude_deg",
                                         "lon_deg", "latitude", "lat", "latitude_deg", "lat_deg",
                                         "x", "y", "easting", "northing", "east", "north"},
                                        2);
    if (!header || !PlaceColumns(*header).x || !PlaceColumns(*header).y)
        return {};
    if (areWanted || header->names.size() == 2
        || Vectors{.name = {}, .fields = header->names}.labelField())
        return header;
    const auto first = std::ranges::find(head, header->line + 1, &Line::number);
    if (first == head.end())
        return {};
    const std::vector<std::string> cells = splitCsvLine(first->text, header->separator);
    const auto isText = [](const std::string &cell) {
        return !trimmed(cell).empty() && !parseNumber(cell)
               && toQString(trimmed(cell)).toLower() != "nan";
    };
    const auto isAngle = [](const std::string &cell) {
        return parseLatitude(toQString(cell)).has_value();
    };
    if (std::ranges::any_of(cells, isText))
        return !std::ranges::all_of(cells, isText) || std::ranges::any_of(cells, isAngle)
                   ? header
                   : std::nullopt;
    // On a lattice, one row shares its x or its y with the next.
    const std::vector<std::string> next = first + 1 == head.end()
                                              ? std::vector<std::string>()
                                              : splitCsvLine(first[1].text, header->separator);
    const auto isShared = [&](std::size_t i) {
        return i < std::min(cells.size(), next.size()) && cells[i] == next[i];
    };
    const bool isGridLike = header->names.size() == 3 || isShared(*PlaceColumns(*header).x)
                            || isShared(*PlaceColumns(*header).y);
    return head.end() - first < 4 || !isGridLike ? header : std::nullopt;
}

std::shared_ptr<const Vectors> readPlaces(TextInput &input, const TableHeader &header,
                                          LoadContext &context)
{
    const PlaceColumns columns(header);
    Vectors places{.name = {}, .isDegrees = columns.areDegrees, .fields = header.names};
    readCsv(input, header.separator, header.line + 1,
            [&](std::span<const std::string> cells, std::size_t line) {
                if (header.isRemark(cells))
                    return;
                RecordNumbers numbers(header, cells);
                const auto coordinate = [&](std::size_t column, auto parseAngle) {
                    const std::string_view text = withoutFormulaGuard(numbers.text(column));
                    const std::optional<double> angle = columns.areDegrees && !parseNumber(text)
                                                            ? parseAngle(toQString(text))
                                                            : std::nullopt;
                    return angle ? *angle : numbers.required(column);
                };
                const MapPoint point{coordinate(*columns.x, parseLongitude),
                                     coordinate(*columns.y, parseLatitude)};
                QString problem = header.mismatchOf(cells);
                problem = problem.isEmpty() ? numbers.problem() : problem;
                if (problem.isEmpty() && columns.areDegrees && std::abs(point.y) > 90)
                    problem = QString("%1 is no latitude").arg(point.y);
                if (!problem.isEmpty())
                    input.fail(line, problem + (problem.endsWith('.') ? "" : "."));
                QStringList texts;
                for (const std::string &cell : cells)
                    texts << toQString(withoutFormulaGuard(trimmed(cell)));
                places.add(Vectors::Kind::Point, {&point, 1}, texts);
            });
    const std::optional<double> x = metresPerUnit(header.units[qsizetype(*columns.x)]);
    const std::optional<double> y = metresPerUnit(header.units[qsizetype(*columns.y)]);
    return finished(std::move(places), context,
                    x && y ? std::optional(MapPoint{*x, *y}) : std::nullopt);
}

void writeVectors(hid_t group, const Vectors &vectors)
{
    hdf5::setAttribute(group, "name", vectors.name);
    hdf5::setAttribute(group, "crs", vectors.crs);
    hdf5::setIntegerAttribute(group, "is_degrees", vectors.isDegrees ? 1 : 0);
    hdf5::writeDataset(group, "points", H5T_NATIVE_DOUBLE, vectors.points.data(),
                       {vectors.points.size(), 2}, {});
    const hdf5::Handle parts = hdf5::writeDataset(
        group, "parts", H5T_NATIVE_UINT32, vectors.parts.data(), {vectors.parts.size(), 4}, {});
    hdf5::setAttribute(parts, "columns",
                       "kind (point, line, shell, hole), feature, first point, points");
    hdf5::writeTexts(group, "fields", std::span(vectors.fields.constData(), vectors.fields.size()));
    hdf5::writeTexts(group, "attributes", vectors.attributes);
}

std::shared_ptr<const Vectors> readVectors(hid_t group)
{
    auto vectors =
        std::make_shared<Vectors>(Vectors{hdf5::textAttribute(group, "name").value_or(QString()),
                                          hdf5::textAttribute(group, "crs").value_or(QString()),
                                          hdf5::numberAttribute(group, "is_degrees") == 1});
    const auto xy = hdf5::readArray<double>(hdf5::open(group, "points"), 2 * mostVertices);
    for (std::size_t i = 0; i + 1 < xy.size(); i += 2)
        vectors->points.push_back({xy[i], xy[i + 1]});
    const auto rows = hdf5::readArray<std::uint32_t>(hdf5::open(group, "parts"), mostVertices);
    for (std::size_t i = 0; i + 3 < rows.size(); i += 4)
        vectors->parts.push_back({Vectors::Kind(rows[i]), rows[i + 1], rows[i + 2], rows[i + 3]});
    vectors->featureCount = vectors->parts.empty() ? 0 : vectors->parts.back().feature + 1;
    for (const QString &field : hdf5::readTexts(hdf5::open(group, "fields"), 1 << 16))
        vectors->fields << field;
    vectors->attributes = hdf5::readTextColumn(hdf5::open(group, "attributes"), mostVertices);
    if (!vectors->isConsistent())
        throw Error(hdf5::describe(group) + ": the parts do not fit the points and attributes.");
    return vectors;
}

} // namespace tellurion
