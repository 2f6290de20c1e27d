// ICESat-2 has a group for each of its six beams, and heights above WGS 84's ellipsoid.
#include "core/io/points/point_readers.h"
#include "core/terrain/vertical_datum.h"

#include <QRegularExpression>

namespace tellurion {

QString heightsOfIcesat2(const VariableFile &file)
{
    for (const QString beam : {"/gt1l", "/gt1r", "/gt2l", "/gt2r", "/gt3l", "/gt3r"}) {
        for (const QString heights : {"/heights/h_ph", "/land_ice_segments/h_li",
                                      "/land_segments/terrain/h_te_best_fit", "/ht_water_surf"}) {
            if (file.variable(beam + heights))
                return "/gt*" + heights;
        }
    }
    return {};
}

void describeIcesat2(const QString &path, StoredPoints &points)
{
    static const QRegularExpression beam("^/gt[123][lr]/");
    static const QRegularExpression height(
        "/(h_ph|h_li|h_mean|dem_h|ht_water_surf|\\w+_abs|h_te_(best_fit(_20m)?|mean|median|min|max|"
        "mode|interp|rh25))$");
    if (!path.contains(beam))
        return;
    RasterFacts &facts = points.columns.front().packing;
    facts.crs = "EPSG:4326";
    if (points.hasHeights.emplace(path.contains(height))) {
        facts.zUnit = "m";
        facts.verticalDatum = verticalDatumIn("ellipsoid");
    }
}

} // namespace tellurion
