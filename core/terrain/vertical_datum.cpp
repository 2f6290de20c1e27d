#include "core/terrain/vertical_datum.h"

#include "core/base/error.h"
#include "core/terrain/computed_grid.h"
#include "core/terrain/proj_crs.h"
#include "core/terrain/smooth_field.h"

#include <proj_experimental.h>

#include <mutex>

namespace tellurion {
namespace {

constexpr QLatin1String ofEllipsoid(" ellipsoid");

ProjObject verticalCrsNamed(PJ_CONTEXT *context, const QString &datum)
{
    ProjObject found = findByName(context, datum + " height", PJ_TYPE_VERTICAL_CRS);
    return found ? std::move(found) : findByName(context, datum, PJ_TYPE_VERTICAL_CRS);
}

/// Longitude, latitude and metres above a datum. Null if PROJ does not know it.
ProjObject heightsAbove(PJ_CONTEXT *context, const QString &datum)
{
    if (datum.endsWith(ofEllipsoid))
        return findByName(context, datum.chopped(ofEllipsoid.size()), PJ_TYPE_GEOGRAPHIC_3D_CRS);
    const ProjObject vertical = verticalCrsNamed(context, datum);
    const ProjObject wgs84(proj_create(context, "EPSG:4326"));
    return ProjObject(vertical ? proj_create_compound_crs(context, "", wgs84.get(), vertical.get())
                               : nullptr);
}

} // namespace

QString verticalDatumIn(const QString &text)
{
    const ProjContext context;
    const ProjCrs crs(context, text);
    if (crs.horizontal)
        return crs.verticalDatum;
    if (text.compare("ellipsoid", Qt::CaseInsensitive) == 0)
        return "WGS 84" + ofEllipsoid;
    if (text.endsWith(ofEllipsoid))
        return heightsAbove(context, text) ? text : QString();
    const ProjObject vertical = verticalCrsNamed(context, text);
    return vertical ? datumNameOf(context, vertical.get()) : QString();
}

QString crsWithHeights(const Georeference &place)
{
    if (place.verticalDatum.isEmpty())
        return place.crs;
    const ProjContext context;
    const ProjCrs crs(context, crsOf(place));
    if (!crs.figure)
        return place.crs;
    ProjObject whole;
    if (const ProjObject vertical = verticalCrsNamed(context, place.verticalDatum)) {
        const QByteArray name =
            QByteArray(proj_get_name(crs.horizontal.get())) + " + " + proj_get_name(vertical.get());
        whole.reset(proj_create_compound_crs(context, name, crs.horizontal.get(), vertical.get()));
    } else if (place.verticalDatum == ellipsoidNameOf(context, crs.bare.get())) {
        whole.reset(proj_crs_promote_to_3D(context, nullptr, crs.horizontal.get()));
    }
    return whole ? wktOf(context, whole.get()) : place.crs;
}

bool datumsDiffer(const QString &a, const QString &b)
{
    return !a.isEmpty() && !b.isEmpty() && a.compare(b, Qt::CaseInsensitive) != 0;
}

struct HeightShift::Operation {
    ProjContext context;
    ProjObject object;
};

HeightShift::HeightShift(const GridDescription &grid, const QString &datum)
    : m_place(grid), m_operation(std::make_unique<Operation>()),
      m_refusal(QString("the heights of %1 are above %2, and PROJ has no grid here that takes them "
                        "to %3. Install one, for example with projsync.")
                    .arg(grid.name, grid.georeference.verticalDatum, datum))
{
    PJ_CONTEXT *context = m_operation->context;
    const ProjObject from = heightsAbove(context, grid.georeference.verticalDatum);
    const ProjObject to = heightsAbove(context, datum);
    if (!from || !to || grid.georeference.body != "Earth")
        return;
    // PROJ would otherwise leave heights as they are where it lacks a grid.
    const std::array<const char *, 2> options{"ALLOW_BALLPARK=NO", nullptr};
    if (const ProjObject found{
            proj_create_crs_to_crs_from_pj(context, from.get(), to.get(), nullptr, options.data())})
        m_operation->object.reset(proj_normalize_for_visualization(context, found.get()));
    m_isKnown = !std::isnan(metresAt(centreOf(grid)));
}

HeightShift::~HeightShift() = default;

void HeightShift::require() const
{
    if (!m_isKnown)
        throw Error(m_refusal);
}

double HeightShift::metresAt(GridPoint point) const
{
    PJ *operation = m_operation->object.get();
    const std::optional<MapPoint> lonLat = operation ? m_place.lonLatOf(point) : std::nullopt;
    if (!lonLat)
        return NAN;
    const double metres =
        proj_trans(operation, PJ_FWD,
                   proj_coord(std::remainder(lonLat->x, 360), lonLat->y, 0, HUGE_VAL))
            .xyz.z;
    proj_errno_reset(operation);
    return std::isfinite(metres) ? metres : NAN;
}

std::shared_ptr<GridSource> convertHeights(std::shared_ptr<GridSource> source, const QString &datum)
{
    GridDescription grid = source->description();
    const auto shift = std::make_shared<HeightShift>(grid, datum);
    shift->require();
    grid.georeference.verticalDatum = datum;
    if (!grid.identity.isEmpty())
        grid.identity += "\nabove " + datum;

    constexpr double nodeMetres = 250; // a geoid is straight over this, within a centimetre
    const CellSize cell = middleCellOf(grid);
    const glm::dvec2 spacing = nodeMetres / glm::dvec2(cell.columnMetres, cell.rowMetres);
    const auto mutex = std::make_shared<std::mutex>();
    const auto read = [=](const GridWindow &window, std::span<float> heightsMetres) {
        source->read(window, heightsMetres);
        const std::scoped_lock lock(*mutex);
        const SmoothField gain(window, spacing, std::bind_front(&HeightShift::metresAt, shift));
        for (std::int64_t row = 0, i = 0; row < window.rows; ++row) {
            for (std::int64_t column = 0; column < window.columns; ++column)
                heightsMetres[i++] += float(gain.at(double(column), double(row)));
        }
    };
    return gridReadBy(grid, read, source);
}

} // namespace tellurion
