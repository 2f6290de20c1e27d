#include "core/io/grids/products.h"
#include "core/io/reading/load_context.h"

#include <QRegularExpression>

#include <cmath>

namespace tellurion {
namespace {

/// The lines of one grid in StructMetadata.
class EosGrid {
public:
    EosGrid(const QString &metadata, const QString &name)
        : m_text(metadata.section("GridName=\"" + name + '"', 1).section("END_GROUP=GRID_", 0, 0))
    {
    }

    /// The first that follows `after`.
    QString value(const QString &key, const QString &after = {}) const
    {
        return QRegularExpression("\\b" + key + "=(.*)")
            .match(m_text, std::max<qsizetype>(m_text.indexOf(after), 0))
            .captured(1)
            .trimmed();
    }

    double number(const QString &key, int index) const
    {
        return value(key).remove('(').remove(')').section(',', index, index).toDouble();
    }

private:
    QString m_text;
};

/// From DDDMMMSSS.SS.
double degreesOfPacked(double packed)
{
    const double size = std::abs(packed);
    return std::copysign(std::floor(size / 1e6) + std::floor(std::fmod(size, 1e6) / 1e3) / 60
                             + std::fmod(size, 1e3) / 3600,
                         packed);
}

/// The parameters are in the order of the General Cartographic Transformation Package.
QString crsOfEosGrid(const EosGrid &grid, const LoadContext &context)
{
    const QString projection = grid.value("Projection").section("GCTP_", -1);
    const auto text = [](double number) { return QString::number(number, 'g', 15); };
    const auto parameter = [&](int index) { return grid.number("ProjParams", index); };
    if (projection == "GEO")
        return "EPSG:4326";
    const QString sphere = grid.value("SphereCode");
    if (const int zone = grid.value("ZoneCode").toInt();
        projection == "UTM" && zone != 0 && sphere == "12")
        return QString("EPSG:%1").arg((zone < 0 ? 32700 : 32600) + std::abs(zone));
    const QMap<QString, QString> kinds{
        {"SNSOID", "+proj=sinu +lon_0=%1"},
        {"PS", "+proj=stere +lon_0=%1 +lat_ts=%2 +lat_0=" + text(std::copysign(90, parameter(5)))},
        {"LAMAZ", "+proj=laea +lon_0=%1 +lat_0=%2"},
        {"CEA", "+proj=cea +lon_0=%1 +lat_ts=%2"}};
    // The second is the polar radius, or below 1 the square of the eccentricity.
    const double second = std::abs(parameter(1));
    const QString figure = sphere == "12"      ? " +datum=WGS84"
                           : sphere == "19"    ? " +R=6370997"
                           : sphere == "20"    ? " +R=6371228"
                           : parameter(0) <= 0 ? ""
                           : second == 0       ? " +R=" + text(parameter(0))
                                               : " +a=" + text(parameter(0))
                                               + (second < 1 ? " +es=" : " +b=") + text(second);
    if (!kinds.contains(projection) || figure.isEmpty())
        context.fail(QString("the HDF-EOS projection %1 on sphere %2 is not known. Give its ⟦crs⟧.")
                         .arg(projection, sphere));
    return QString(kinds[projection])
               .replace("%1", text(degreesOfPacked(parameter(4))))
               .replace("%2", text(degreesOfPacked(parameter(5))))
           + " +x_0=" + text(parameter(6)) + " +y_0=" + text(parameter(7)) + figure;
}

} // namespace

bool readHdfEos(const VariableFile &file, const Variable &grid, RasterFacts &facts,
                LoadContext &context)
{
    if (!grid.path.startsWith("/HDFEOS/GRIDS/"))
        return false;
    const EosGrid eos(file.textOf("/HDFEOS INFORMATION/StructMetadata.0"),
                      grid.path.section('/', 3, 3));
    if (!eos.value("UpperLeftPointMtrs").startsWith('('))
        return false;
    const bool isDegrees = eos.value("Projection").endsWith("GCTP_GEO");
    const auto corner = [&](const QString &key) {
        const MapPoint point{eos.number(key, 0), eos.number(key, 1)};
        return isDegrees ? MapPoint{degreesOfPacked(point.x), degreesOfPacked(point.y)} : point;
    };
    MapPoint first = corner("UpperLeftPointMtrs");
    MapPoint last = corner("LowerRightMtrs");
    const QString origin = eos.value("GridOrigin");
    if (origin.endsWith("_LL") || origin.endsWith("_LR"))
        std::tie(last.y, first.y) = std::pair(std::max(first.y, last.y), std::min(first.y, last.y));
    if (origin.endsWith("_UR") || origin.endsWith("_LR"))
        std::swap(first.x, last.x);
    const QString dimensions = eos.value("DimList", "DataFieldName=\"" + grid.name() + '"');
    const bool isTransposed = dimensions.indexOf("XDim") < dimensions.indexOf("YDim");
    const auto [across, down] =
        isTransposed ? std::pair(facts.rows, facts.columns) : std::pair(facts.columns, facts.rows);
    if (across != eos.value("XDim").toInt() || down != eos.value("YDim").toInt())
        context.fail(grid.path + " has not the size that its HDF-EOS grid states.");
    facts.placement =
        Placement::fromGeoTransform(std::array{first.x, (last.x - first.x) / double(across), 0.0,
                                               first.y, 0.0, (last.y - first.y) / double(down)});
    if (isTransposed)
        std::swap(facts.placement->columnStep, facts.placement->rowStep);
    if (!context.request.overrides.contains("crs"))
        facts.crs = crsOfEosGrid(eos, context);
    return true;
}

} // namespace tellurion
