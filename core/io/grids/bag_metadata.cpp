#include "core/io/grids/bag_metadata.h"

#include "core/io/grids/gdal_raster.h"
#include "core/io/reading/load_context.h"
#include "core/terrain/vertical_datum.h"
#include "core/text/numbers.h"

#include <QXmlStreamReader>

namespace tellurion {

RasterFacts factsOfBag(hid_t group, LoadContext &context)
{
    constexpr std::size_t maxMetadataBytes = 1 << 24;
    const hdf5::Handle dataset = hdf5::open(group, "metadata");
    const hdf5::Handle type(H5Dget_type(dataset));
    if (H5Tget_size(type) != 1)
        context.fail("/BAG_root/metadata is not an array of characters, as BAG requires.");
    QByteArray xml(qsizetype(hdf5::elementCount(dataset, maxMetadataBytes)), '\0');
    hdf5::check(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, xml.data()), dataset, "read");

    const BagMetadata metadata = parseBagMetadata(xml);
    if (!metadata.placement)
        context.fail("/BAG_root/metadata gives no corner point or no resolution.");
    RasterFacts facts;
    facts.placement = metadata.placement;
    facts.crs = metadata.crs.isEmpty() ? crsByGdal(context) : metadata.crs;
    facts.verticalDatum =
        metadata.verticalCrs.isEmpty() ? QString() : verticalDatumIn(metadata.verticalCrs);
    facts.zUnit = "m";
    facts.nodata = {1e6};
    if (hdf5::hasChild(group, "varres_refinements"))
        context.warn("the coarse grid is read, without its variable-resolution refinements.");
    return facts;
}

BagMetadata parseBagMetadata(const QByteArray &xml)
{
    QXmlStreamReader reader(QByteArray(xml.constData())); // up to the padding of zeros
    reader.setNamespaceProcessing(false);
    QStringList parents;
    QString dimension;
    std::optional<double> rowStep;
    std::optional<double> columnStep;
    std::optional<double> west;
    std::optional<double> south;
    BagMetadata metadata;
    constexpr qsizetype maxDepth = 64;
    while (!reader.atEnd() && parents.size() < maxDepth) {
        reader.readNext();
        if (reader.isStartElement())
            parents << reader.qualifiedName().toString().section(':', -1);
        else if (reader.isEndElement() && !parents.isEmpty())
            parents.removeLast();
        if (!reader.isCharacters() || reader.isWhitespace())
            continue;

        const QString text = reader.text().toString().simplified();
        if (parents.contains("dimensionName")) {
            dimension = text;
        } else if (parents.contains("resolution") && parents.contains("axisDimensionProperties")) {
            (dimension == "row" ? rowStep : columnStep) = parseNumber(text.toStdString());
        } else if (parents.contains("cornerPoints") && parents.endsWith("coordinates")) {
            const QString corner = text.section(' ', 0, 0);
            west = parseNumber(corner.section(',', 0, 0).toStdString());
            south = parseNumber(corner.section(',', 1, 1).toStdString());
        } else if (parents.contains("referenceSystemIdentifier") && parents.contains("code")) {
            (metadata.crs.isEmpty() ? metadata.crs : metadata.verticalCrs) =
                text.toInt() > 0 ? "EPSG:" + text : text;
        }
    }
    if (west && south && columnStep && rowStep)
        metadata.placement = Placement{{*west, *south}, {*columnStep, 0}, {0, *rowStep}};
    return metadata;
}

} // namespace tellurion
