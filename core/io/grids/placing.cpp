#include "core/io/grids/placing.h"

#include "core/io/grids/gdal_helper.h"
#include "core/io/grids/length_unit.h"
#include "core/io/reading/load_context.h"
#include "core/terrain/grid_mapping.h"
#include "core/text/numbers.h"

#include <QRegularExpression>

#include <cmath>

namespace tellurion {
namespace {

void setBody(Georeference &place, double radiusMetres, double flattening, LoadContext &context)
{
    if (!(radiusMetres > 0 && std::isfinite(radiusMetres) && flattening >= 0 && flattening < 1))
        context.fail(QString("no body has a radius of %1 m and a flattening of %2. Give ⟦crs⟧.")
                         .arg(radiusMetres)
                         .arg(flattening));
    place.equatorialRadiusMetres = radiusMetres;
    place.flattening = flattening;
    place.body = place.figure().body();
}

void scaleCoordinates(Georeference &place, double xFactor, double yFactor)
{
    for (MapPoint *point : {&place.origin, &place.columnStep, &place.rowStep})
        *point = {point->x * xFactor, point->y * yFactor};
}

std::optional<MapPoint> cellSizeOverride(const LoadContext &context)
{
    if (!context.request.overrides.contains("cell-size"))
        return {};
    const QString text = context.request.overrides["cell-size"];
    const QStringList parts = text.split(QRegularExpression("[,x]"));
    const double width = parseNumber(parts.first().toStdString()).value_or(0);
    const double height = parseNumber(parts.last().toStdString()).value_or(0);
    if (parts.size() > 2 || width <= 0 || height <= 0)
        throw UsageError(QString("⟦cell_size⟧ takes one or two positive numbers, such as 30 or "
                                 "74.5,92.6, not \"%1\".")
                             .arg(text));
    return MapPoint{width, height};
}

/// Turns an unrotated grid so that its columns run east and its rows run south.
void turnNorthUp(PlacedRaster &placed, const RasterFacts &facts)
{
    Georeference &place = placed.georeference;
    if (place.columnStep.y != 0 || place.rowStep.x != 0)
        return;
    placed.flipsColumns = place.columnStep.x < 0;
    placed.flipsRows = place.rowStep.y > 0;
    place.origin = toMap(place, {placed.flipsColumns ? double(facts.columns - 1) : 0,
                                 placed.flipsRows ? double(facts.rows - 1) : 0});
    place.columnStep.x = std::abs(place.columnStep.x);
    place.rowStep.y = -std::abs(place.rowStep.y);
}

/// Changes the size of the cells, and keeps the grid's lower left corner where it is.
void resizeCells(Georeference &place, MapPoint size, std::int64_t rows)
{
    const MapPoint corner = toMap(place, {-0.5, double(rows) - 0.5});
    const auto resize = [](MapPoint &step, double length) {
        const double old = std::hypot(step.x, step.y);
        step = {step.x / old * length, step.y / old * length};
    };
    resize(place.columnStep, size.x);
    resize(place.rowStep, size.y);
    place.origin = corner;
    place.origin = toMap(place, {0.5, 0.5 - double(rows)});
}

bool fitsDegrees(const Georeference &place, const RasterFacts &facts)
{
    const double slack = 0.51 * std::abs(place.rowStep.y);
    for (const double column : {0.0, double(facts.columns - 1)}) {
        for (const double row : {0.0, double(facts.rows - 1)}) {
            const MapPoint corner = toMap(place, {column, row});
            if (std::abs(corner.y) > 90 + slack || std::abs(corner.x) > 720)
                return false;
        }
    }
    return std::abs(place.columnStep.x) * double(facts.columns - 1) < 365;
}

/// Small local models also fit the range of degrees, but start at zero or have whole-number cells.
bool looksLikeDegrees(const Georeference &place, const RasterFacts &facts)
{
    if (!fitsDegrees(place, facts))
        return false;
    const double cell = std::hypot(place.columnStep.x, place.columnStep.y);
    const MapPoint lowerLeft = toMap(place, {0, double(facts.rows - 1)});
    const bool startsAtZero = std::abs(lowerLeft.x) <= cell && std::abs(lowerLeft.y) <= cell;
    const bool isGlobal = std::abs(cell * double(facts.columns) - 360) < 1.01 * cell;
    return startsAtZero ? cell < 0.01 : cell < 1 || isGlobal;
}

/// Labels round the map scale, which would leave a sliver open at the seam and at the poles.
void snapToWholeGlobe(Georeference &place, const RasterFacts &facts)
{
    const auto snap = [](double &origin, double &step, std::int64_t count, double span) {
        if (std::abs(std::abs(step) * double(count) - span) > 0.01 * std::abs(step))
            return;
        step = std::copysign(span / double(count), step);
        const double snapped = std::round(origin / step * 2) * step / 2;
        if (std::abs(snapped - origin) < 0.01 * std::abs(step))
            origin = snapped;
    };
    snap(place.origin.x, place.columnStep.x, facts.columns, 360);
    snap(place.origin.y, place.rowStep.y, facts.rows, 180);
}

/// GDAL reads what PROJ does not: a file's name, a word such as NAD27, ArcInfo's old .prj.
CrsFacts readCrs(const QString &text, LoadContext &context)
{
    std::optional<CrsFacts> crs = describeCrs(text);
    if (!crs && context.gdal->isAvailable()) {
        const QJsonObject request{{"do", "crs"}, {"crs", text}};
        crs = describeCrs(context.gdal->call(context.path, request, &context.task)
                              .fields.value("wkt")
                              .toString());
    }
    if (!crs)
        context.fail(QString("\"%1\" is no CRS that PROJ knows. ⟦crs⟧ takes a code such as "
                             "EPSG:32610, WKT, a PROJ string, degrees or metres.")
                         .arg(text.simplified().left(60)));
    return *crs;
}

void applyCrs(PlacedRaster &placed, const QString &text, std::optional<double> axisMetres,
              const RasterFacts &facts, LoadContext &context)
{
    const CrsFacts crs = readCrs(text, context);
    Georeference &place = placed.georeference;
    place.crs = crs.wkt;
    place.verticalDatum = crs.verticalDatum;
    placed.verticalUnit = crs.verticalUnit;
    placed.hasDepthAxis = crs.hasDepthAxis;
    if (crs.figure)
        setBody(place, crs.figure->equatorialRadiusMetres, crs.figure->flattening, context);
    if (crs.degreesPerUnit) {
        place.isDegrees = true;
        if (facts.xyUnits != "degrees")
            scaleCoordinates(place, *crs.degreesPerUnit, *crs.degreesPerUnit);
        return;
    }

    place.metresPerUnit = crs.metresPerUnit;
    // CF files give the axes in kilometres beside a CRS in metres.
    if (axisMetres && std::abs(*axisMetres / place.metresPerUnit - 1) > 1e-4)
        scaleCoordinates(place, *axisMetres / place.metresPerUnit,
                         *axisMetres / place.metresPerUnit);
    if (!crs.equirectangular || place.body == "Earth")
        return;
    const auto &[geographicWkt, degreesAtZero, degreesPerUnit] = *crs.equirectangular;
    scaleCoordinates(place, degreesPerUnit.x, degreesPerUnit.y);
    place.origin = {place.origin.x + degreesAtZero.x, place.origin.y + degreesAtZero.y};
    place.isDegrees = true;
    place.metresPerUnit = 1;
    place.crs = geographicWkt;
    snapToWholeGlobe(place, facts);
}

void placeWithoutCrs(Georeference &place, const RasterFacts &facts, LoadContext &context)
{
    if (facts.bodyRadiusMetres)
        setBody(place, *facts.bodyRadiusMetres, facts.flattening, context);
    if (facts.xyUnits == "degrees") {
        place.isDegrees = true;
        if (!facts.bodyRadiusMetres && facts.crs.isEmpty())
            context.assume("crs", "EPSG:4326",
                           "the longitudes and latitudes have no CRS, so WGS 84 is assumed");
    } else if (const auto metres = metresPerUnit(facts.xyUnits)) {
        place.metresPerUnit = *metres;
    } else if (facts.placement && !context.request.overrides.contains("cell-size")) {
        place.isDegrees = looksLikeDegrees(place, facts);
        if (place.isDegrees)
            context.assume("crs", "EPSG:4326",
                           "there is no CRS, and the coordinates are taken as degrees");
        else
            context.assume("crs", "metres",
                           "there is no CRS, and the coordinates are taken as metres");
    }
}

void applyCoordinateSystem(PlacedRaster &placed, const RasterFacts &facts, LoadContext &context)
{
    Georeference &place = placed.georeference;
    const QString given = context.request.overrides.value("crs").trimmed();
    const bool givesDegrees = given.compare("degrees", Qt::CaseInsensitive) == 0;
    if (givesDegrees || metresPerUnit(given)) {
        place.isDegrees = givesDegrees;
        place.metresPerUnit = metresPerUnit(given).value_or(1);
        if (facts.bodyRadiusMetres)
            setBody(place, *facts.bodyRadiusMetres, facts.flattening, context);
    } else if (!given.isEmpty()) {
        // Metres may have been assumed, and other units were stated.
        const std::optional<double> axisMetres = metresPerUnit(facts.xyUnits);
        applyCrs(placed, given, axisMetres == 1 ? std::nullopt : axisMetres, facts, context);
    } else if (facts.crs.isEmpty()) {
        placeWithoutCrs(place, facts, context);
    } else {
        applyCrs(placed, facts.crs, metresPerUnit(facts.xyUnits), facts, context);
    }
}

} // namespace

Placement Placement::fromGeoTransform(std::span<const double, 6> transform)
{
    return {{transform[0] + (transform[1] + transform[2]) / 2,
             transform[3] + (transform[4] + transform[5]) / 2},
            {transform[1], transform[4]},
            {transform[2], transform[5]}};
}

PlacedRaster placeRaster(const RasterFacts &facts, LoadContext &context)
{
    PlacedRaster placed;
    Georeference &place = placed.georeference;
    const Placement stored =
        facts.placement.value_or(Placement{{0.5, double(facts.rows) - 0.5}, {1, 0}, {0, -1}});
    place.origin = stored.origin;
    place.columnStep = stored.columnStep;
    place.rowStep = stored.rowStep;
    const double area =
        stored.columnStep.x * stored.rowStep.y - stored.columnStep.y * stored.rowStep.x;
    if (!std::isnormal(area) || !std::isfinite(stored.origin.x + stored.origin.y))
        context.fail("the grid's origin or cell size is zero, infinite or not a number.");
    turnNorthUp(placed, facts);

    if (const auto size = cellSizeOverride(context))
        resizeCells(place, *size, facts.rows);
    else if (!facts.placement)
        context.assume("cell-size", "1",
                       "the grid has no coordinates, so cells of 1 m are assumed, north row first");

    applyCoordinateSystem(placed, facts, context);
    if (place.verticalDatum.isEmpty() && !context.request.overrides.contains("crs"))
        place.verticalDatum = facts.verticalDatum;
    if (place.isDegrees && !fitsDegrees(place, facts)) {
        const MapPoint last = toMap(place, {double(facts.columns - 1), double(facts.rows - 1)});
        context.fail(QString("the coordinates should be degrees, but run from %1,%2 to %3,%4. "
                             "Correct them with ⟦crs⟧ or ⟦cell_size⟧.")
                         .arg(place.origin.x)
                         .arg(place.origin.y)
                         .arg(last.x)
                         .arg(last.y));
    }
    if (!place.isDegrees && !place.crs.isEmpty() && !context.request.overrides.contains("crs")
        && std::sqrt(std::abs(area)) < 0.1 && looksLikeDegrees(place, facts))
        context.assume(
            "crs", {},
            QString("the CRS makes the cells %1 mm wide, but the coordinates look like degrees")
                .arg(std::sqrt(std::abs(area)) * place.metresPerUnit * 1000, 0, 'g', 2));
    return placed;
}

} // namespace tellurion
