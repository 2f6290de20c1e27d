#include "app/gdal_helper/requests.h"

namespace tellurion::helper {
namespace {

Crs parseCrs(const QString &text)
{
    Crs crs(OSRNewSpatialReference(nullptr));
    const QByteArray utf8 = text.trimmed().toUtf8();
    if (OSRSetFromUserInput(crs.get(), utf8) != OGRERR_NONE) {
        // The .prj beside an ASCII grid may be in ArcInfo's old form, a keyword on each line.
        const Strings lines(CSLTokenizeString2(utf8, "\r\n", 0));
        if (!utf8.toLower().startsWith("projection")
            || OSRImportFromESRI(crs.get(), lines.get()) != OGRERR_NONE)
            throw Failure(QString("\"%1\" is no CRS that GDAL knows. --crs takes a code such as "
                                  "EPSG:32610, WKT, a PROJ string, degrees or metres.")
                              .arg(text.simplified().left(60)));
    }
    OSRSetAxisMappingStrategy(crs.get(), OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

} // namespace

QString wktOf(OGRSpatialReferenceH crs)
{
    // The name that GDAL 3.0 has for WKT2:2019.
    const std::array<const char *, 3> options{"FORMAT=WKT2_2018", "MULTILINE=NO", nullptr};
    char *wkt = nullptr;
    if (crs)
        OSRExportToWktEx(crs, &wkt, options.data());
    QString text = QString::fromUtf8(wkt);
    CPLFree(wkt);
    return text;
}

Crs crsOfGrid(const QJsonObject &grid)
{
    if (!grid["crs"].toString().isEmpty())
        return parseCrs(grid["crs"].toString());
    if (!grid["isDegrees"].toBool())
        return {};
    const double radius = grid["radius"].toDouble();
    const double flattening = grid["flattening"].toDouble();
    if (radius == SRS_WGS84_SEMIMAJOR && flattening > 0)
        return parseCrs("EPSG:4326");
    return parseCrs(
        QString("+proj=longlat +a=%1 +f=%2").arg(radius, 0, 'g', 17).arg(flattening, 0, 'g', 17));
}

Message describeCrs(const QJsonObject &request)
{
    return {{{"wkt", wktOf(parseCrs(request["crs"].toString()).get())}}};
}

} // namespace tellurion::helper
