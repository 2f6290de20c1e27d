#include "core/io/grids/products.h"
#include "core/io/reading/load_context.h"

namespace tellurion {

bool readMintPy(const VariableFile &file, const Variable &, RasterFacts &facts,
                LoadContext &context)
{
    // All its attributes are text.
    const Attributes root = file.attributesOf("/");
    if (root.text("X_FIRST").isEmpty())
        return false;
    const auto number = [&](const char *name) {
        bool isNumber = false;
        const double value = root.text(name).toDouble(&isNumber);
        if (!isNumber)
            context.fail(QString("its attribute %1 is no number.").arg(name));
        return value;
    };
    facts.placement = Placement::fromGeoTransform(std::array{
        number("X_FIRST"), number("X_STEP"), 0.0, number("Y_FIRST"), 0.0, number("Y_STEP")});
    const QString zone = root.text("UTM_ZONE").toUpper();
    if (root.text("EPSG").toInt() > 0)
        facts.crs = "EPSG:" + root.text("EPSG");
    else if (zone.endsWith('N') || zone.endsWith('S'))
        facts.crs =
            QString("EPSG:%1").arg((zone.endsWith('S') ? 32700 : 32600) + zone.chopped(1).toInt());
    else if (root.text("X_UNIT").startsWith('m'))
        facts.xyUnits = "m";
    else
        facts.crs = "EPSG:4326";
    if (facts.zUnit.isEmpty())
        facts.zUnit = root.text("UNIT");
    bool hasMarker = false;
    if (const double marker = root.text("NO_DATA_VALUE").toDouble(&hasMarker); hasMarker)
        facts.nodata.push_back(marker);
    return true;
}

} // namespace tellurion
