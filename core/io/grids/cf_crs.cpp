#include "core/io/grids/cf_crs.h"

#include "core/io/grids/length_unit.h"
#include "core/io/reading/load_context.h"
#include "core/terrain/crs.h"
#include "core/terrain/vertical_datum.h"
#include "core/text/numbers.h"

#include <QDir>
#include <QRegularExpression>

namespace tellurion {
namespace {

constexpr const char *centralMeridian = "longitude_of_central_meridian";
constexpr const char *originLongitude = "longitude_of_projection_origin";
constexpr const char *poleMeridian = "straight_vertical_longitude_from_pole";
constexpr const char *originScale = "scale_factor_at_projection_origin";
constexpr const char *meridianScale = "scale_factor_at_central_meridian";

/// A row of CF's appendix F.
struct CfProjection {
    QString name;
    QString proj;
    const char *longitude = originLongitude;
    bool isConic = false; ///< its standard parallels are PROJ's lat_1 and lat_2, and not lat_ts
};

std::vector<CfProjection> cfProjections()
{
    return {{"albers_conical_equal_area", "aea", centralMeridian, true},
            {"azimuthal_equidistant", "aeqd"},
            {"geostationary", "geos"},
            {"lambert_azimuthal_equal_area", "laea"},
            {"lambert_conformal_conic", "lcc", centralMeridian, true},
            {"lambert_cylindrical_equal_area", "cea", centralMeridian},
            {"latitude_longitude", "longlat"},
            {"mercator", "merc"},
            {"oblique_mercator", "omerc"},
            {"orthographic", "ortho"},
            {"stereographic", "stere"},
            {"polar_stereographic", "stere", poleMeridian},
            {"sinusoidal", "sinu"},
            {"transverse_mercator", "tmerc", centralMeridian},
            {"vertical_perspective", "nsper"}};
}

/// CF's attributes beside PROJ's parameters. Of several for one parameter, any is read.
std::vector<std::pair<const char *, QString>> parametersOf(const CfProjection &projection)
{
    const QString longitude = projection.proj == "omerc" ? "lonc" : "lon_0";
    const bool isTransverse = projection.proj == "tmerc";
    return {{projection.longitude, longitude},
            {originLongitude, longitude},
            {centralMeridian, longitude},
            {isTransverse ? meridianScale : originScale, "k_0"},
            {isTransverse ? originScale : meridianScale, "k_0"},
            {"latitude_of_projection_origin", "lat_0"},
            {"azimuth_of_central_line", "alpha"},
            {"perspective_point_height", "h"},
            {"longitude_of_prime_meridian", "pm"}};
}

QString exactText(double number)
{
    return QString::number(number, 'g', 17);
}

void readGeoTransform(const Attributes &attributes, RasterFacts &facts)
{
    std::vector<double> numbers = attributes.numbers("GeoTransform");
    for (const QString &word : attributes.text("GeoTransform").split(' ', Qt::SkipEmptyParts))
        numbers.push_back(parseNumber(word.toStdString()).value_or(NAN));
    if (numbers.size() == 6 && !facts.placement)
        facts.placement = Placement::fromGeoTransform(std::span(numbers).first<6>());
}

void takeCrsText(const Attributes &attributes, std::initializer_list<const char *> names,
                 RasterFacts &facts)
{
    for (const char *name : names) {
        const QString text = attributes.text(name).trimmed();
        const double code = attributes.number(name).value_or(text.toInt());
        if (facts.crs.isEmpty())
            facts.crs = code > 0 ? "EPSG:" + exactText(code) : text;
    }
}

void readFigure(const Attributes &mapping, RasterFacts &facts)
{
    for (const char *name : {"earth_radius", "semi_major_axis"}) {
        if (const auto radius = mapping.number(name))
            facts.bodyRadiusMetres = radius;
    }
    if (const auto inverse = mapping.number("inverse_flattening"))
        facts.flattening = *inverse > 0 ? 1 / *inverse : 0;
    else if (const auto minor = mapping.number("semi_minor_axis"))
        facts.flattening = 1 - *minor / facts.bodyRadiusMetres.value_or(*minor);
}

/// The part of a PROJ string that is not the figure.
QString projectionText(const Attributes &mapping, RasterFacts &facts, const LoadContext &context)
{
    const auto number = [&](const char *name) { return mapping.number(name).value_or(0); };
    const QString kind = mapping.text("grid_mapping_name").trimmed().toLower();
    if (kind == "universal_transverse_mercator")
        return QString("+proj=utm +zone=%1%2")
            .arg(std::abs(number("utm_zone_number")))
            .arg(number("utm_zone_number") < 0 ? " +south" : "");
    if (kind == "rotated_latitude_longitude") {
        // As a map whose unit is the length of a degree, so that X,Y are the file's own.
        facts.xyUnits.clear();
        return QString("+proj=ob_tran +o_proj=eqc +o_lat_p=%1 +o_lon_p=%2 +lon_0=%3 +to_meter=%4")
            .arg(exactText(number("grid_north_pole_latitude")),
                 exactText(number("north_pole_grid_longitude")),
                 exactText(180 + number("grid_north_pole_longitude")),
                 exactText(glm::radians(
                     facts.bodyRadiusMetres.value_or(Figure().equatorialRadiusMetres))));
    }
    const std::vector<CfProjection> all = cfProjections();
    const auto projection = std::ranges::find(all, kind, &CfProjection::name);
    if (projection == all.end())
        context.fail(QString("CF has no grid mapping \"%1\". Give the CRS with ⟦crs⟧.").arg(kind));

    QMap<QString, double> values;
    for (const auto &[attribute, parameter] : parametersOf(*projection)) {
        if (mapping.number(attribute) && !values.contains(parameter))
            values[parameter] = number(attribute);
    }
    const std::vector<double> parallels = mapping.numbers("standard_parallel");
    if (!parallels.empty())
        values[projection->isConic ? "lat_1" : "lat_ts"] = parallels.front();
    if (!parallels.empty() && projection->isConic)
        values["lat_2"] = parallels.back();
    if (kind == "polar_stereographic" && !values.contains("lat_0"))
        values["lat_0"] = std::copysign(90, values.value("lat_ts"));
    // An imager's scan angles are distances on a plane at its height.
    const bool isScan = facts.xyUnits.startsWith("rad") && values.contains("h");
    const double metres = isScan ? values["h"] : metresPerUnit(facts.xyUnits).value_or(1);
    values["x_0"] = number("false_easting") * metres;
    values["y_0"] = number("false_northing") * metres;

    QString text = "+proj=" + projection->proj;
    for (const auto &[parameter, value] : values.asKeyValueRange())
        text += QString(" +%1=%2").arg(parameter, exactText(value));
    if (mapping.text("sweep_angle_axis") == "x" || mapping.text("fixed_angle_axis") == "y")
        text += " +sweep=x";
    return text;
}

QString crsOfParameters(const Attributes &mapping, RasterFacts &facts, const LoadContext &context)
{
    if (const QString named = crsNamed(mapping.text("projected_crs_name")); !named.isEmpty())
        return named;
    const Figure figure =
        facts.bodyRadiusMetres ? Figure{*facts.bodyRadiusMetres, facts.flattening} : Figure();
    const bool isWgs84 = figure.equatorialRadiusMetres == Figure().equatorialRadiusMetres
                         && std::abs(figure.flattening - Figure().flattening) < 1e-9;
    QStringList shift;
    for (const double number : mapping.numbers("towgs84"))
        shift << exactText(number);
    const QString text =
        projectionText(mapping, facts, context)
        + (isWgs84 && shift.isEmpty()
               ? " +datum=WGS84"
               : QString(" +a=%1 +f=%2")
                     .arg(exactText(figure.equatorialRadiusMetres), exactText(figure.flattening)));
    if (!shift.isEmpty())
        return text + " +towgs84=" + shift.join(',');
    QString geographic = crsNamed(mapping.text("geographic_crs_name"));
    if (const QString datum = mapping.text("horizontal_datum_name").remove('"');
        geographic.isEmpty() && !datum.isEmpty() && !datum.startsWith("un", Qt::CaseInsensitive))
        geographic =
            QString(
                R"(GEOGCS["%1",DATUM["%1",SPHEROID["unknown",%2,%3]],PRIMEM["unknown",%4],UNIT["degree",0.0174532925199433]])")
                .arg(datum, exactText(figure.equatorialRadiusMetres),
                     exactText(figure.flattening > 0 ? 1 / figure.flattening : 0),
                     exactText(mapping.number("longitude_of_prime_meridian").value_or(0)));
    return geographic.isEmpty() ? text : onDatumOf(text, geographic);
}

void readGridMapping(const Attributes &mapping, RasterFacts &facts, LoadContext &context)
{
    readGeoTransform(mapping, facts);
    readFigure(mapping, facts);
    for (const char *name : {"geopotential_datum_name", "geoid_name"}) {
        const QString datum = mapping.text(name);
        const QString known = datum.isEmpty() ? QString() : verticalDatumIn(datum);
        if (facts.verticalDatum.isEmpty())
            facts.verticalDatum = known.isEmpty() ? datum : known;
    }
    const QString kind = mapping.text("grid_mapping_name");
    // PROJ reads the WKT of a rotated pole as angles that are no longitudes and latitudes.
    if (kind != "rotated_latitude_longitude")
        takeCrsText(mapping,
                    {"crs_wkt", "spatial_ref", "esri_pe_string", "wkt", "epsg_code", "EPSG_code",
                     "epsg", "spatial_epsg", "proj4", "proj4text", "proj4_params", "proj4string",
                     "proj4_string"},
                    facts);
    const auto says = [&](const char *name) {
        return !mapping.text(name).isEmpty() || mapping.number(name).value_or(0) != 0;
    };
    const bool isPlain =
        kind == "latitude_longitude"
        && std::ranges::none_of(std::array{"geographic_crs_name", "horizontal_datum_name",
                                           "towgs84", "longitude_of_prime_meridian"},
                                says);
    if (kind == "latitude_longitude" && !metresPerUnit(facts.xyUnits))
        facts.xyUnits = "degrees";
    if (facts.crs.isEmpty() && !kind.isEmpty() && !isPlain
        && !context.request.overrides.contains("crs"))
        facts.crs = crsOfParameters(mapping, facts, context);
    if (const auto height = mapping.number("perspective_point_height");
        height && facts.placement && facts.xyUnits.startsWith("rad"))
        scaleByHeight(facts, *height);
}

/// The names that may be of the grid's mapping, the likeliest first.
QStringList mappingNames(const Variable &grid)
{
    // "wgs: lat lon utm: x y" has a mapping for each set of coordinates.
    QStringList names;
    QString current;
    for (const QString &word : grid.attributes.text("grid_mapping")
                                   .replace(':', ": ")
                                   .simplified()
                                   .split(' ', Qt::SkipEmptyParts)) {
        const auto isIt = [&](const QString &axis) {
            return axis.section('/', -1) == word.section('/', -1);
        };
        if (word.endsWith(':') || current.isEmpty())
            names << (current = word.section(':', 0, 0));
        else if (std::ranges::any_of(grid.axes, isIt))
            names.prepend(current);
    }
    return names + grid.attributes.text("coordinates").simplified().split(' ', Qt::SkipEmptyParts)
           + QStringList{"crs", "spatial_ref"};
}

} // namespace

void scaleByHeight(RasterFacts &facts, double heightMetres)
{
    Placement &place = facts.placement.value();
    for (MapPoint *point : {&place.origin, &place.columnStep, &place.rowStep})
        *point = {point->x * heightMetres, point->y * heightMetres};
    facts.xyUnits = "m";
}

QString pathOfReference(const VariableFile &file, const Variable &variable, const QString &name)
{
    for (QString group = variable.groupPath();; group = '/' + group.section('/', 1, -2)) {
        const QString path = QDir::cleanPath(name.startsWith('/') ? name : pathIn(group, name));
        if (file.namesIn('/' + path.section('/', 1, -2)).contains(path.section('/', -1)))
            return path;
        if (group == "/")
            return {};
    }
}

QStringList pathsOfCoordinates(const VariableFile &file, const Variable &variable)
{
    QStringList paths = variable.attributes.text("coordinates")
                            .split(QRegularExpression("[ ,]+"), Qt::SkipEmptyParts);
    for (QString &name : paths)
        name = pathOfReference(file, variable, name);
    return paths;
}

void readCoordinateSystem(const VariableFile &file, const Variable &grid, RasterFacts &facts,
                          LoadContext &context)
{
    const auto readOwn = [&] {
        for (const Attributes &owner :
             {grid.attributes, file.attributesOf(grid.groupPath()), file.attributesOf("/")}) {
            takeCrsText(owner,
                        {"crs_wkt", "crs", "pyproj_srs", "spatial_ref", "esri_pe_string", "proj4"},
                        facts);
            if (!facts.bodyRadiusMetres)
                facts.bodyRadiusMetres = owner.number("body_radius_m");
        }
    };
    const bool namesMapping = !grid.attributes.text("grid_mapping").isEmpty();
    if (!namesMapping)
        readOwn();
    const bool isDegrees = facts.xyUnits == "degrees";
    for (const QString &name : mappingNames(grid)) {
        const QString path = pathOfReference(file, grid, name);
        const Attributes mapping = path.isEmpty() ? Attributes() : file.attributesOf(path);
        RasterFacts found = facts;
        readGridMapping(mapping, found, context);
        // A projection that a grid in degrees does not name is that of another grid.
        const std::optional<CrsFacts> crs = describeCrs(found.crs);
        if (namesMapping || !isDegrees || !crs || crs->degreesPerUnit)
            facts = found;
        if (!facts.crs.isEmpty() || !mapping.text("grid_mapping_name").isEmpty())
            break;
    }
    readOwn();
    readGeoTransform(grid.attributes, facts);
    if (grid.attributes.text("standard_name").endsWith("above_reference_ellipsoid"))
        facts.verticalDatum = verticalDatumIn("ellipsoid");
}

std::map<QByteArray, Attributes::Value> gridMappingOf(const Georeference &place)
{
    std::map<QByteArray, Attributes::Value> mapping;
    if (!place.isDegrees && place.crs.isEmpty())
        return mapping;
    QMap<QString, QString> given =
        place.isDegrees ? QMap<QString, QString>{{"proj", "longlat"}} : projParametersOf(place.crs);
    if (given["proj"] == "utm")
        given = {{"proj", "tmerc"}, {"lon_0", QString::number(6 * given["zone"].toInt() - 183)},
                 {"lat_0", "0"},    {"k", "0.9996"},
                 {"x_0", "500000"}, {"y_0", given.contains("south") ? "1e7" : "0"}};
    if (given.contains("k"))
        given["k_0"] = given.take("k");
    if (given["proj"] == "merc" && given["lat_ts"].toDouble() == 0)
        given.remove("lat_ts");
    const bool isPolar =
        given["proj"] == "stere" && std::abs(given.value("lat_0").toDouble()) == 90;
    const std::vector<CfProjection> all = cfProjections();
    const auto projection = isPolar
                                ? std::ranges::find(all, "polar_stereographic", &CfProjection::name)
                                : std::ranges::find(all, given["proj"], &CfProjection::proj);
    if (projection == all.end())
        return mapping;

    mapping["grid_mapping_name"].text = projection->name;
    for (const auto &[attribute, parameter] : parametersOf(*projection)) {
        if (const auto value = parseNumber(given.take(parameter).toStdString()))
            mapping[attribute].numbers = {*value};
    }
    for (const char *parameter : {"lat_1", "lat_2", "lat_ts"}) {
        if (given.contains(parameter))
            mapping["standard_parallel"].numbers.push_back(given[parameter].toDouble());
    }
    if (!place.isDegrees) {
        mapping["false_easting"].numbers = {given["x_0"].toDouble() / place.metresPerUnit};
        mapping["false_northing"].numbers = {given["y_0"].toDouble() / place.metresPerUnit};
    }
    if (projection->proj == "geos")
        mapping["sweep_angle_axis"].text = given.value("sweep", "y");
    // Web Mercator projects from a sphere, whatever its datum.
    const bool isSphere =
        place.flattening == 0 || (given.contains("b") && given["a"] == given["b"]);
    mapping["semi_major_axis"].numbers = {place.equatorialRadiusMetres};
    mapping["inverse_flattening"].numbers = {isSphere ? 0 : 1 / place.flattening};
    return mapping;
}

} // namespace tellurion
