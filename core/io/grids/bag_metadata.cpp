#include "core/io/grids/bag_metadata.h"

#include "core/io/text/numbers.h"

#include <QXmlStreamReader>

namespace tellurion {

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
        } else if (parents.contains("referenceSystemIdentifier") && parents.contains("code")
                   && metadata.crs.isEmpty()) {
            metadata.crs = text.toInt() > 0 ? "EPSG:" + text : text;
        }
    }
    if (west && south && columnStep && rowStep)
        metadata.placement = Placement{{*west, *south}, {*columnStep, 0}, {0, *rowStep}};
    return metadata;
}

} // namespace tellurion
