#include "core/io/grids/products.h"
#include "core/io/reading/load_context.h"

#include <QRegularExpression>

#include <cmath>

namespace tellurion {

QStringList depthsOfS102(const QStringList &paths)
{
    const QStringList depths =
        paths.filter(QRegularExpression("^/BathymetryCoverage/.*/values/depth$"));
    return depths.isEmpty() ? paths : depths;
}

bool readS102(const VariableFile &file, const Variable &grid, RasterFacts &facts,
              LoadContext &context)
{
    const Attributes root = file.attributesOf("/");
    if (!root.text("productSpecification").contains("S-102") || !grid.path.contains("/values"))
        return false;
    const Attributes coverage = file.attributesOf(grid.path.section('/', 0, 2));
    const auto number = [&](const char *name) {
        if (!coverage.number(name))
            context.fail(QString("the S-102 coverage has no %1.").arg(name));
        return coverage.number(name).value_or(NAN);
    };
    // The origin is the centre of the south-western cell, whose row comes first.
    facts.placement = Placement{{number("gridOriginLongitude"), number("gridOriginLatitude")},
                                {number("gridSpacingLongitudinal"), 0},
                                {0, number("gridSpacingLatitudinal")}};
    // Edition 2.1 has the second name.
    for (const char *name : {"horizontalCRS", "horizontalDatumValue"}) {
        if (facts.crs.isEmpty() && root.number(name) > 0)
            facts.crs = QString("EPSG:%1").arg(root.number(name).value_or(0), 0, 'f', 0);
    }
    facts.zUnit = "m";
    facts.nodata.push_back(1e6);
    facts.isDepth = grid.name() == "depth";
    return true;
}

} // namespace tellurion
