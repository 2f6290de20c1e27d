#include "app/gdal_helper/requests.h"

#include <ogr_api.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <span>
#include <vector>

#include <QDir>
#include <QFileInfo>

namespace tellurion::helper {
namespace {

using Feature = Owned<OGRFeatureH, OGR_F_Destroy>;
using Geometry = Owned<OGRGeometryH, OGR_G_DestroyGeometry>;

void refuseIfFailed()
{
    if (CPLGetLastErrorType() >= CE_Failure)
        throw Failure::withCause("the file is damaged or incomplete");
}

/// Features as the arrays of Vectors.
struct Gathered {
    enum Kind : std::uint32_t { Point, Line, Shell, Hole };

    std::vector<std::array<std::uint32_t, 4>> parts;
    std::vector<std::array<double, 2>> points;
    QByteArray attributes;
    std::uint32_t features = 0;

    void addPart(Kind kind, OGRGeometryH geometry)
    {
        const std::size_t first = points.size();
        points.resize(first + std::size_t(OGR_G_GetPointCount(geometry)));
        if (points.size() == first)
            return;
        OGR_G_GetPoints(geometry, points[first].data(), sizeof points[0], &points[first][1],
                        sizeof points[0], nullptr, 0);
        if (kind >= Shell && points.back() != points[first])
            points.push_back(points[first]);
        parts.push_back(
            {kind, features, std::uint32_t(first), std::uint32_t(points.size() - first)});
    }

    void add(OGRGeometryH geometry)
    {
        if (!geometry || OGR_G_IsEmpty(geometry) != 0)
            return;
        if (OGR_G_HasCurveGeometry(geometry, FALSE) != 0) {
            const Geometry straight(OGR_G_GetLinearGeometry(geometry, 0, nullptr));
            return add(straight.get());
        }
        const OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(geometry));
        if (type == wkbPoint || type == wkbLineString)
            return addPart(type == wkbPoint ? Point : Line, geometry);
        for (int i = 0; i < OGR_G_GetGeometryCount(geometry); ++i) {
            if (type == wkbPolygon || type == wkbTriangle)
                addPart(i == 0 ? Shell : Hole, OGR_G_GetGeometryRef(geometry, i));
            else
                add(OGR_G_GetGeometryRef(geometry, i));
        }
    }

    void addLayer(OGRLayerH layer, const QStringList &fields, OGRSpatialReferenceH crs)
    {
        std::vector<int> indices;
        for (const QString &field : fields)
            indices.push_back(OGR_FD_GetFieldIndex(OGR_L_GetLayerDefn(layer), field.toUtf8()));
        OGRSpatialReferenceH own = OGR_L_GetSpatialRef(layer);
        const bool isForeign = crs && own && OSRIsSame(own, crs) == 0;
        OGR_L_ResetReading(layer);
        while (const Feature held{OGR_L_GetNextFeature(layer)}) {
            OGRFeatureH feature = held.get();
            OGRGeometryH geometry = OGR_F_GetGeometryRef(feature);
            if (geometry && isForeign && OGR_G_TransformTo(geometry, crs) != OGRERR_NONE)
                throw Failure::withCause(
                    "its layers are in different CRSs. Name one, as in FILE:/LAYER");
            const std::size_t before = parts.size();
            add(geometry);
            refuseIfFailed();
            if (parts.size() == before)
                continue;
            for (const int index : indices)
                attributes.append(index < 0 ? "" : OGR_F_GetFieldAsString(feature, index))
                    .append('\0');
            ++features;
        }
        refuseIfFailed();
    }
};

std::vector<OGRLayerH> layersOf(GDALDatasetH source, const QString &wanted)
{
    const bool isGpx = driverOf(source) == "GPX";
    std::vector<OGRLayerH> layers;
    QStringList names;
    for (int i = 0; i < GDALDatasetGetLayerCount(source); ++i) {
        OGRLayerH layer = GDALDatasetGetLayer(source, i);
        if (!layer || OGR_L_GetGeomType(layer) == wkbNone)
            continue;
        names << QString::fromUtf8(OGR_L_GetName(layer));
        // GPX gives every track again as its points.
        if (wanted.isEmpty() ? !(isGpx && names.last().endsWith("_points"))
                             : names.last() == wanted)
            layers.push_back(layer);
    }
    refuseIfFailed();
    if (layers.empty() && !wanted.isEmpty())
        throw Failure(
            QString("there is no layer %1 in the file. It has: %2.").arg(wanted, names.join(", ")));
    return layers;
}

QStringList fieldsOf(const std::vector<OGRLayerH> &layers)
{
    QStringList fields;
    for (OGRLayerH layer : layers) {
        OGRFeatureDefnH definition = OGR_L_GetLayerDefn(layer);
        for (int i = 0; i < OGR_FD_GetFieldCount(definition); ++i)
            fields << QString::fromUtf8(OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(definition, i)));
    }
    fields.removeDuplicates();
    return fields;
}

/// GeoPackage has names for the lack of a CRS.
OGRSpatialReferenceH crsOfLayer(OGRLayerH layer)
{
    OGRSpatialReferenceH crs = OGR_L_GetSpatialRef(layer);
    return crs && !QByteArray(OSRGetName(crs)).startsWith("Undefined") ? crs : nullptr;
}

/// GDAL opens a shapefile without the attributes that it cannot read.
void refuseLostAttributes(GDALDatasetH source, const QStringList &fields)
{
    constexpr qint64 headerBytes = 33;
    const QFileInfo file(QString::fromUtf8(GDALGetDescription(source)));
    for (const char *suffix : {".dbf", ".DBF"}) {
        const QFileInfo table(file.dir(), file.completeBaseName() + suffix);
        if (driverOf(source) == "ESRI Shapefile" && fields.isEmpty() && table.isFile()
            && (table.size() < headerBytes || filesOf(source).filter(table.fileName()).isEmpty()))
            throw Failure(
                QString("its attributes, in %1, are damaged or cut short. Copy that file again.")
                    .arg(table.fileName()));
    }
}

} // namespace

Message readVectors(const QJsonObject &request)
{
    const Dataset source = openDataset(request["dataset"].toString(), GDAL_OF_VECTOR);
    if (!source)
        refuseIfFailed();
    const QJsonArray files = source ? membersOf(source.get(), request) : QJsonArray();
    const std::vector<OGRLayerH> layers =
        source ? layersOf(source.get(), request["layer"].toString()) : std::vector<OGRLayerH>();
    if (layers.empty())
        return {{{"isUnknown", true}}};
    const QStringList fields = fieldsOf(layers);
    refuseLostAttributes(source.get(), fields);
    OGRSpatialReferenceH crs = crsOfLayer(layers.front());
    Gathered all;
    QJsonArray names;
    for (OGRLayerH layer : layers) {
        const std::uint32_t before = all.features;
        all.addLayer(layer, fields, crs);
        if (all.features > before)
            names << QString::fromUtf8(OGR_L_GetName(layer));
    }
    Message reply{{{"crs", wktOf(crs)},
                   {"fields", QJsonArray::fromStringList(fields)},
                   {"layers", names},
                   {"files", files},
                   {"features", qint64(all.features)},
                   {"parts", qint64(all.parts.size())},
                   {"points", qint64(all.points.size())}}};
    const auto append = [&](const auto &array) {
        reply.payload.append(reinterpret_cast<const char *>(array.data()),
                             qsizetype(std::span(array).size_bytes()));
    };
    append(all.parts);
    append(all.points);
    reply.payload += all.attributes;
    if (reply.payload.size() > std::numeric_limits<std::int32_t>::max())
        throw Failure(
            "the vectors take more than 2 GB. Cut out a part, for example with ogr2ogr -spat.");
    return reply;
}

} // namespace tellurion::helper
