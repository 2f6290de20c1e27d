#include "app/invocation.h"
#include "core/geodata/point_set.h"
#include "core/geodata/vectors.h"
#include "core/io/file_tree.h"
#include "core/io/grids/placing.h"
#include "core/io/hdf5/hdf5_probe.h"
#include "core/io/load.h"
#include "core/io/pyramids/pyramid_file.h"
#include "core/measure/grid_windows.h"
#include "core/orbits/motion.h"
#include "core/orbits/satellite.h"
#include "operations/open.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

struct HeightRange {
    double minMetres = HUGE_VAL;
    double maxMetres = -HUGE_VAL;
    double missingFraction = 0;
};

HeightRange scanHeights(GridSource &source, Task &task)
{
    const GridDescription &grid = source.description();
    const std::int64_t bandRows = std::max<std::int64_t>(1, (1 << 22) / grid.columns);
    HeightRange range;
    std::int64_t missing = 0;
    std::vector<float> heights;
    for (const GridWindow &band :
         blocksOf({0, 0, grid.columns, grid.rows}, grid.columns, bandRows)) {
        task.report("Reading " + grid.name, double(band.row) / double(grid.rows));
        heights.resize(cellsOf(band));
        source.read(band, heights);
        for (const double height : heights) {
            missing += std::isnan(height) ? 1 : 0;
            range.minMetres = height < range.minMetres ? height : range.minMetres;
            range.maxMetres = height > range.maxMetres ? height : range.maxMetres;
        }
    }
    source.warnOfSamples(task);
    range.missingFraction = double(missing) / (double(grid.columns) * double(grid.rows));
    return range;
}

/// Heights are single precision: 1680.8 is not to be shown as 1680.800048828125.
QJsonValue heightValue(double metres, const HeightRange &range)
{
    if (range.missingFraction == 1)
        return QJsonValue::Null;
    for (int digits = 6;; ++digits) {
        const double rounded = QString::number(metres, 'g', digits).toDouble();
        if (float(rounded) == float(metres))
            return rounded;
    }
}

QString xyUnitsOf(const Georeference &place)
{
    if (place.isDegrees)
        return "degrees";
    if (std::abs(place.metresPerUnit - 0.3048) < 1e-5)
        return place.metresPerUnit > 0.3048003 ? "us-ft" : "ft";
    return place.metresPerUnit == 1      ? "m"
           : place.metresPerUnit == 1000 ? "km"
                                         : QString("%1 m").arg(place.metresPerUnit);
}

QJsonObject terrainJson(const GridDescription &grid, const HeightRange &range)
{
    const Georeference &place = grid.georeference;
    const CellSize cell = middleCellOf(grid);
    const MapBounds bounds = boundsOf(grid);
    return {{"name", grid.name},
            {"columns", qint64(grid.columns)},
            {"rows", qint64(grid.rows)},
            {"min_m", heightValue(range.minMetres, range)},
            {"max_m", heightValue(range.maxMetres, range)},
            {"nodata_fraction", range.missingFraction},
            {"cell_m", QJsonArray{cell.columnMetres, cell.rowMetres}},
            {"crs", crsLabel(place.crs)},
            {"crs_wkt", place.crs},
            {"vertical_datum", place.verticalDatum.isEmpty() ? QJsonValue() : place.verticalDatum},
            {"body", place.body},
            {"body_radius_m", place.equatorialRadiusMetres},
            {"xy_units", xyUnitsOf(place)},
            {"bounds", QJsonArray{bounds.west, bounds.south, bounds.east, bounds.north}}};
}

QString numberText(const QJsonValue &value, int digits = 10)
{
    return QString::number(value.toDouble(), 'g', digits);
}

/// The lines "bounds" and "CRS".
QString placeText(const QJsonObject &data)
{
    const QJsonValue bounds = data["bounds"];
    const QString crs = data["crs"].toString();
    return QString("  bounds   %1,%2 to %3,%4%5\n  CRS      %6")
        .arg(numberText(bounds[0]), numberText(bounds[1]), numberText(bounds[2]),
             numberText(bounds[3]),
             data.contains("xy_units") ? ' ' + data["xy_units"].toString() : "",
             crs.isEmpty() ? "none" : crs);
}

QString terrainText(const QJsonObject &terrain)
{
    const QString body = terrain["body"].toString();
    QStringList lines{
        terrain["name"].toString()
            + QString(": %1×%2 samples")
                  .arg(terrain["columns"].toInt())
                  .arg(terrain["rows"].toInt()),
        "  heights  "
            + (terrain["min_m"].isNull() ? "none"
                                         : numberText(terrain["min_m"], 7) + " to "
                                               + numberText(terrain["max_m"], 7) + " m")
            + QString(", %1% missing").arg(100 * terrain["nodata_fraction"].toDouble(), 0, 'g', 3),
        "  cell     " + numberText(terrain["cell_m"][0], 6) + " × "
            + numberText(terrain["cell_m"][1], 6) + " m",
        placeText(terrain) + ", on "
            + (body.isEmpty() ? "a body of radius " + numberText(terrain["body_radius_m"]) + " m"
                              : body)};
    if (terrain["vertical_datum"].isString())
        lines << "  above    " + terrain["vertical_datum"].toString();
    for (const auto &assumption : terrain["assumptions"].toArray())
        lines << "  note     " + assumption.toString();
    return lines.join('\n');
}

QString bodiesText(const QString &path, const Bodies &bodies, qint64 massive)
{
    const auto [first, last] = std::ranges::minmax(bodies.epochs);
    const auto date = [](Time epoch) {
        return "JD" + QString::number(epoch.julianDate(), 'g', 13);
    };
    if (areSatellites(bodies))
        return path
               + QString(": %1 %2 of the Earth, for SGP4\n  epoch    %3")
                     .arg(bodies.size())
                     .arg(bodies.size() == 1 ? "satellite" : "satellites",
                          first.toUtcText() + (first == last ? "" : " to " + last.toUtcText()));
    return path
           + QString(": %1 massive and %2 small bodies%3\n  epoch    %4")
                 .arg(massive)
                 .arg(qint64(bodies.size()) - massive)
                 .arg(bodies.isSynthetic ? ", synthetic" : "",
                      first == last ? date(first) : date(first) + " to " + date(last));
}

/// Adds each track to `all`, and returns lines for the first few.
QString describeTracks(const Bodies &bodies, QJsonArray &all)
{
    constexpr int mostLines = 20;
    QString text;
    int count = 0;
    for (const auto &[row, motion] : bodies.motions) {
        const std::optional<TimeSpan> span = motion->span();
        if (!span)
            continue;
        const QString name = bodies.names.text(row);
        const QString first = span->first.toUtcText();
        const QString last = span->last.toUtcText();
        const Identity &identity = bodies.identities[row];
        const bool hasId = identity.kind == Identity::Kind::Naif;
        all << QJsonObject{{"name", name},
                           {"naif_id", hasId ? identity.number : QJsonValue()},
                           {"first_utc", first},
                           {"last_utc", last},
                           {"centers", QJsonArray::fromStringList(motion->centers())}};
        if (++count <= mostLines)
            text += QString("\n  track    %1%2, about %3, from %4 to %5")
                        .arg(name, hasId ? QString(" (%1)").arg(identity.number) : QString(),
                             motion->centers().join(" and "), first, last);
    }
    return count > mostLines ? text + QString("\n           and %1 more").arg(count - mostLines)
                             : text;
}

QJsonObject vectorsJson(const Vectors &vectors)
{
    const auto [west, east] = std::ranges::minmax(vectors.points, {}, &MapPoint::x);
    const auto [south, north] = std::ranges::minmax(vectors.points, {}, &MapPoint::y);
    const std::optional<CrsFacts> crs = describeCrs(vectors.crs);
    return {{"name", vectors.name},
            {"features", qint64(vectors.featureCount)},
            {"points", qint64(vectors.points.size())},
            {"bounds", QJsonArray{west.x, south.y, east.x, north.y}},
            {"crs", crs                 ? crsLabel(crs->wkt)
                    : vectors.isDegrees ? "degrees"
                                        : ""},
            {"attributes", QJsonArray::fromStringList(vectors.fields)}};
}

QString vectorsText(const QJsonObject &vectors)
{
    return vectors["name"].toString()
           + QString(": %1 features of %2 points\n%3\n  fields   %4")
                 .arg(vectors["features"].toVariant().toString(),
                      vectors["points"].toVariant().toString(), placeText(vectors),
                      vectors["attributes"].toVariant().toStringList().join(", "));
}

QJsonObject pointsJson(const PointSet &points)
{
    QJsonArray columns;
    for (const PointSet::Column &column : points.columns)
        columns << column.name;
    const PointSet::Column &value = points.columns.front();
    const Georeference &place = points.georeference();
    const MapBounds &box = points.bounds;
    return {{"name", points.name},
            {"count", qint64(points.size())},
            {"bounds", QJsonArray{box.west, box.south, box.east, box.north}},
            {"min", heightValue(value.range.first, {})},
            {"max", heightValue(value.range.second, {})},
            {"unit", value.quantity.unit},
            {"crs", crsLabel(place.crs)},
            {"xy_units", xyUnitsOf(place)},
            {"vertical_datum", place.verticalDatum.isEmpty() ? QJsonValue() : place.verticalDatum},
            {"columns", columns}};
}

QString pointsText(const QJsonObject &points)
{
    return QStringList{points["name"].toString() + ": " + numberText(points["count"]) + " points",
                       "  values   " + numberText(points["min"]) + " to "
                           + numberText(points["max"]) + ' ' + points["unit"].toString(),
                       placeText(points),
                       "  above    " + points["vertical_datum"].toString("no stated datum"),
                       "  columns  " + points["columns"].toVariant().toStringList().join(", ")}
        .join('\n');
}

void printTrees(Invocation &invocation)
{
    QJsonArray nodes;
    for (const QString &path : invocation.operands()) {
        const auto show = [&](const TreeNode &node) {
            if (invocation.has("json"))
                return nodes.append(node.toJson());
            const QString type = node.kind == "link" ? "→ " + node.type : node.type;
            print(
                (QStringList(QString("%1  %2 %3").arg(node.path, node.shapeText(), type).trimmed())
                 + node.attributeLines())
                    .join("\n    "));
        };
        FileTree(path).walk(show, invocation.task());
    }
    if (invocation.has("json"))
        print(QJsonDocument(QJsonObject{{"tree", nodes}}));
}

void describeFiles(Invocation &invocation)
{
    if (invocation.operands().empty())
        throw UsageError("name at least one file.");
    if (invocation.has("probe"))
        return walkHdf5Structures(invocation.operands().front());
    if (invocation.has("tree"))
        return printTrees(invocation);
    Task &task = invocation.task();
    QJsonArray terrains;
    QJsonArray tracks;
    QStringList paragraphs;
    qint64 massiveCount = 0;
    qint64 smallCount = 0;
    QJsonArray vectors;
    QJsonArray points;
    std::vector<LoadedFile> files;
    for (FileRequest request : invocation.fileRequests()) {
        if (request.use() == Use::Image)
            throw UsageError("info describes a raster's numbers. Leave out --as image.");
        request.followsClock = true;
        for (LoadedFile &file : openForOnePass({request}, task)) {
            file.path = request.argument;
            files.push_back(std::move(file));
        }
    }
    for (const LoadedFile &file : files) {
        if (file.use == Use::Image) {
            paragraphs << file.title + ": an image";
            continue;
        }
        if (file.vectors) {
            vectors << vectorsJson(*file.vectors);
            paragraphs << vectorsText(vectors.last().toObject());
        }
        if (file.points) {
            points << pointsJson(*file.points);
            paragraphs << pointsText(points.last().toObject());
        }
        QJsonArray assumptions;
        for (const Assumption &assumption : file.assumptions) {
            if (assumption.isEvident)
                assumptions << assumption.warning + "; --" + assumption.option + " overrides this";
        }
        const auto addTerrain = [&](const GridDescription &grid, const HeightRange &range) {
            QJsonObject terrain = terrainJson(grid, range);
            terrain["assumptions"] = assumptions;
            paragraphs << terrainText(terrain);
            if (file.use == Use::Values) {
                terrain["unit"] = file.unit;
                paragraphs.last()
                    .replace("\n  heights  ", "\n  values   ")
                    .replace(QRegularExpression(" m(?=, [^\n]*% missing)"),
                             file.unit.isEmpty() ? "" : ' ' + file.unit);
            }
            QJsonArray dates;
            for (const Time date : file.dates)
                dates << date.toUtcText();
            if (!dates.isEmpty()) {
                terrain["steps_utc"] = dates;
                paragraphs.last() +=
                    QString("\n  steps    %1, from %2 to %3; the figures are the first's")
                        .arg(dates.size())
                        .arg(dates.first().toString(), dates.last().toString());
            }
            terrains << terrain;
        };
        for (const auto &grid : file.grids)
            addTerrain(grid->description(), scanHeights(*grid, task));
        for (const auto &[argument, terrain] : file.terrains) {
            addTerrain(terrain->description(),
                       {terrain->minMetres(), terrain->maxMetres(), terrain->missingFraction()});
        }
        const std::vector<double> &rows = file.bodies.gms;
        const qint64 massive =
            std::count_if(rows.begin(), rows.end(), [](double gm) { return gm > 0; });
        massiveCount += massive;
        smallCount += qint64(rows.size()) - massive;
        if (!rows.empty())
            paragraphs << bodiesText(file.path, file.bodies, massive)
                              + describeTracks(file.bodies, tracks);
    }
    QJsonArray warnings;
    for (const QString &warning : task.warnings())
        warnings << withFlags(warning);
    if (invocation.has("json"))
        print(QJsonDocument(
            QJsonObject{{"terrains", terrains},
                        {"vectors", vectors},
                        {"points", points},
                        {"tracks", tracks},
                        {"bodies", QJsonObject{{"massive", massiveCount}, {"small", smallCount}}},
                        {"warnings", warnings}}));
    else
        print(paragraphs.join('\n'));
}

} // namespace

Command infoCommand()
{
    return {.name = "info",
            .arguments = "FILE... [--json]",
            .summary = "Describe the terrains, vectors, points and bodies in files.",
            .flags = {{{"json"}, "", "Write JSON."},
                      {{"tree"},
                       "",
                       "List every group, dataset, link and attribute of an HDF5 or netCDF file."},
                      {{"probe"},
                       "",
                       "Only walk an HDF5 file's structures, as is done in a child process before "
                       "one is opened."}},
            .readsFiles = true,
            .run = describeFiles};
}

} // namespace tellurion
