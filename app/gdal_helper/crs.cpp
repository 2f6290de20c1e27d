#include "app/gdal_helper/requests.h"

#include <QtMath>

namespace tellurion::helper {
namespace {

OGRSpatialReference parseCrs(const QString &text)
{
    OGRSpatialReference crs;
    const QByteArray utf8 = text.trimmed().toUtf8();
    const std::array<const char *, 2> limits{"ALLOW_NETWORK_ACCESS=NO", nullptr};
    if (crs.SetFromUserInput(utf8, limits.data()) != OGRERR_NONE) {
        // The .prj beside an ASCII grid may be in ArcInfo's old form, a keyword on each line.
        CPLStringList lines(CSLTokenizeString2(utf8, "\r\n", 0));
        if (!utf8.toLower().startsWith("projection")
            || crs.importFromESRI(lines.List()) != OGRERR_NONE)
            throw Failure(QString("\"%1\" is no CRS that GDAL knows. --crs takes a code such as "
                                  "EPSG:32610, WKT, a PROJ string, degrees or metres.")
                              .arg(text.simplified().left(60)));
    }
    crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

OGRSpatialReference geographicBase(const OGRSpatialReference &crs)
{
    OGRSpatialReference base;
    base.CopyGeogCSFrom(&crs);
    base.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return base;
}

/// USGS DEMs and early BAGs give a datum and a zone, and no name for the two together.
void nameIfUnnamed(OGRSpatialReference &crs)
{
    int isNorth = 0;
    const int zone = crs.GetUTMZone(&isNorth);
    if (zone != 0 && QString(crs.GetName()).startsWith("un"))
        crs.SetProjCS(
            QString("%1 / UTM zone %2%3")
                .arg(geographicBase(crs).GetName(), QString::number(zone), isNorth != 0 ? "N" : "S")
                .toUtf8());
}

/// PROJ's equirectangular projection is on the sphere of the semi-major axis, and so is linear.
QJsonObject equirectangularToDegrees(const OGRSpatialReference &crs)
{
    const double latitudePerMetre = qRadiansToDegrees(1 / crs.GetSemiMajor());
    const double longitudePerMetre =
        latitudePerMetre
        / std::cos(qDegreesToRadians(crs.GetNormProjParm(SRS_PP_STANDARD_PARALLEL_1)));
    return {
        {"wkt", wktOf(geographicBase(crs))},
        {"longitudePerUnit", longitudePerMetre * crs.GetLinearUnits()},
        {"latitudePerUnit", latitudePerMetre * crs.GetLinearUnits()},
        {"longitudeAtZero", crs.GetNormProjParm(SRS_PP_CENTRAL_MERIDIAN)
                                - crs.GetNormProjParm(SRS_PP_FALSE_EASTING) * longitudePerMetre},
        {"latitudeAtZero", crs.GetNormProjParm(SRS_PP_LATITUDE_OF_ORIGIN)
                               - crs.GetNormProjParm(SRS_PP_FALSE_NORTHING) * latitudePerMetre}};
}

} // namespace

QString wktOf(const OGRSpatialReference &crs)
{
    const std::array<const char *, 3> options{"FORMAT=WKT2_2019", "MULTILINE=NO", nullptr};
    char *wkt = nullptr;
    crs.exportToWkt(&wkt, options.data());
    QString text = QString::fromUtf8(wkt);
    CPLFree(wkt);
    return text;
}

OGRSpatialReference crsOfGrid(const QJsonObject &grid)
{
    if (!grid["crs"].toString().isEmpty())
        return parseCrs(grid["crs"].toString());
    if (!grid["isDegrees"].toBool())
        return OGRSpatialReference();
    const double radius = grid["radius"].toDouble();
    const double flattening = grid["flattening"].toDouble();
    if (radius == SRS_WGS84_SEMIMAJOR && flattening > 0)
        return parseCrs("EPSG:4326");
    return parseCrs(
        QString("+proj=longlat +a=%1 +f=%2").arg(radius, 0, 'g', 17).arg(flattening, 0, 'g', 17));
}

std::array<double, 6> transformOfGrid(const QJsonObject &grid)
{
    std::array<double, 6> transform{};
    for (int i = 0; i < 6; ++i)
        transform[i] = grid["transform"][i].toDouble();
    return transform;
}

Message describeCrs(const QJsonObject &request)
{
    OGRSpatialReference crs = parseCrs(request["crs"].toString());
    QJsonObject found;
    if (crs.IsCompound() != 0) {
        const char *unit = nullptr;
        crs.GetTargetLinearUnits("VERT_CS", &unit);
        found["verticalUnit"] = unit;
        OGRAxisOrientation direction = OAO_Up;
        crs.GetAxis("VERT_CS", 0, &direction);
        found["hasDepthAxis"] = direction == OAO_Down;
        crs.DemoteTo2D(nullptr);
    }
    nameIfUnnamed(crs);
    found["wkt"] = wktOf(crs);
    if (crs.IsGeographic() != 0 || crs.IsProjected() != 0) {
        const double inverseFlattening = crs.GetInvFlattening();
        found["radius"] = crs.GetSemiMajor();
        found["flattening"] = inverseFlattening > 0 ? 1 / inverseFlattening : 0;
    }
    if (crs.IsGeographic() != 0) {
        const double degrees = qRadiansToDegrees(crs.GetAngularUnits());
        found["degreesPerUnit"] = std::abs(degrees - 1) < 1e-9 ? 1 : degrees;
        return {found};
    }
    found["metresPerUnit"] = crs.GetLinearUnits();
    if (QLatin1String(crs.GetAttrValue("PROJECTION")) == QLatin1String(SRS_PT_EQUIRECTANGULAR))
        found["equirectangular"] = equirectangularToDegrees(crs);
    return {found};
}

Message compareCrs(const QJsonObject &request)
{
    const OGRSpatialReference other = parseCrs(request["other"].toString());
    const std::array<const char *, 2> options{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", nullptr};
    return {{{"isSame", parseCrs(request["crs"].toString()).IsSame(&other, options.data()) != 0}}};
}

Message unproject(const QJsonObject &request)
{
    const OGRSpatialReference crs = parseCrs(request["crs"].toString());
    if (crs.IsProjected() == 0)
        return {};
    const OGRSpatialReference base = geographicBase(crs);
    const std::unique_ptr<OGRCoordinateTransformation> inverse(
        OGRCreateCoordinateTransformation(&crs, &base));
    const double degrees = qRadiansToDegrees(base.GetAngularUnits());
    const QJsonArray points = request["points"].toArray();
    QJsonArray lonLat;
    for (qsizetype i = 0; i + 1 < points.size(); i += 2) {
        double x = points[i].toDouble();
        double y = points[i + 1].toDouble();
        if (!inverse || inverse->Transform(1, &x, &y) == 0)
            return {};
        lonLat << x * degrees + base.GetPrimeMeridian() << y * degrees;
    }
    return {{{"points", lonLat}}};
}

} // namespace tellurion::helper
