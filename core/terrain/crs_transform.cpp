#include "core/terrain/crs.h"
#include "core/terrain/proj_crs.h"

#include <QStringList>

#include <list>
#include <mutex>

#include <proj_experimental.h>

namespace tellurion {
namespace {

/// Longitude east and geodetic latitude on the datum of another system.
ProjCrs lonLatOn(const ProjCrs &crs)
{
    ProjCrs lonLat(crs.context, {});
    if (!crs.figure)
        return lonLat;
    const ProjObject base(proj_crs_get_geodetic_crs(crs.context, crs.bare.get()));
    const ProjObject datum(proj_crs_get_datum_forced(crs.context, base.get()));
    const ProjObject axes(
        proj_create_ellipsoidal_2D_cs(crs.context, PJ_ELLPS2D_LONGITUDE_LATITUDE, nullptr, 0));
    lonLat.horizontal.reset(
        proj_create_geographic_crs_from_datum(crs.context, "unknown", datum.get(), axes.get()));
    lonLat.figure = crs.figure;
    return lonLat;
}

/// One of PROJ's operations. With no `to`, it leads to the longitude and latitude of `from`.
class ProjTransform final : public CrsTransform {
public:
    ProjTransform(const QString &from, const QString &to, MapPoint near)
        : m_from(m_context, from), m_to(to.isEmpty() ? lonLatOn(m_from) : ProjCrs(m_context, to))
    {
        if (!m_from.figure || !m_to.figure)
            return;
        m_operation.reset(proj_create_crs_to_crs_from_pj(m_context, m_from.horizontal.get(),
                                                         m_to.horizontal.get(), nullptr, nullptr));
        if (!m_operation || !forward(near))
            return;
        if (ProjObject chosen{proj_trans_get_last_used_operation(m_operation.get())})
            m_anyOperation = std::exchange(m_operation, std::move(chosen));
        findShift();
    }

    bool works() const { return m_operation != nullptr; }
    const std::optional<Figure> &fromFigure() const { return m_from.figure; }
    const std::optional<Figure> &toFigure() const { return m_to.figure; }

    std::optional<MapPoint> forward(MapPoint point) const override
    {
        return apply(PJ_FWD, m_from, m_to, point);
    }
    std::optional<MapPoint> inverse(MapPoint point) const override
    {
        return apply(PJ_INV, m_to, m_from, point);
    }
    std::optional<DatumShift> datumShift() const override { return m_shift; }

private:
    std::optional<MapPoint> apply(PJ_DIRECTION direction, const ProjCrs &from, const ProjCrs &to,
                                  MapPoint point) const
    {
        if (from.isNorthFirst)
            std::swap(point.x, point.y);
        const std::scoped_lock lock(m_mutex);
        const PJ_COORD given =
            proj_coord(point.x / from.degreesPerUnit, point.y / from.degreesPerUnit, 0, HUGE_VAL);
        PJ_XY found{HUGE_VAL, HUGE_VAL};
        for (PJ *operation : {m_operation.get(), m_anyOperation.get()}) {
            if (operation && !std::isfinite(found.x + found.y)) {
                found = proj_trans(operation, direction, given).xy;
                proj_errno_reset(operation);
            }
        }
        if (!std::isfinite(found.x + found.y))
            return {};
        point = {found.x * to.degreesPerUnit, found.y * to.degreesPerUnit};
        return to.isNorthFirst ? MapPoint{point.y, point.x} : point;
    }

    void findShift()
    {
        const PJ *whole = m_operation.get();
        QStringList names;
        const auto consider = [&](const PJ *step) {
            if (proj_get_type(step) == PJ_TYPE_TRANSFORMATION)
                names << proj_get_name(step);
        };
        consider(whole);
        if (proj_get_type(whole) == PJ_TYPE_CONCATENATED_OPERATION) {
            for (int i = 0; i < proj_concatoperation_get_step_count(m_context, whole); ++i)
                consider(ProjObject(proj_concatoperation_get_step(m_context, whole, i)).get());
        }
        names.removeIf([](const QString &name) { return name.contains("Null geographic offset"); });
        const double accuracy = proj_coordoperation_get_accuracy(m_context, whole);
        if (!names.isEmpty() && m_from.figure->body() == "Earth")
            m_shift = {names.join(" + "), accuracy >= 0 ? std::optional(accuracy) : std::nullopt};
    }

    ProjContext m_context;
    ProjCrs m_from;
    ProjCrs m_to;
    ProjObject m_operation;
    ProjObject m_anyOperation; ///< PROJ's choice for each point, for where the chosen one ends
    std::optional<DatumShift> m_shift;
    mutable std::mutex m_mutex;
};

/// PROJ takes two spheres of one planet for two bodies, and latitudes on different figures for the
/// same. So each side goes to its own longitude and latitude.
class PlanetTransform final : public CrsTransform {
public:
    PlanetTransform(const QString &from, const QString &to, MapPoint near)
        : m_from(from, {}, near), m_to(to, {}, {})
    {
    }

    bool works() const { return m_from.works() && m_to.works(); }

    std::optional<MapPoint> forward(MapPoint point) const override
    {
        return apply(m_from, m_to, point);
    }
    std::optional<MapPoint> inverse(MapPoint point) const override
    {
        return apply(m_to, m_from, point);
    }
    std::optional<DatumShift> datumShift() const override { return {}; }

private:
    static std::optional<MapPoint> apply(const ProjTransform &from, const ProjTransform &to,
                                         MapPoint point)
    {
        const std::optional<MapPoint> lonLat = from.forward(point);
        return lonLat ? to.inverse(to.toFigure()->sameDirection(*from.toFigure(), *lonLat))
                      : std::nullopt;
    }

    ProjTransform m_from;
    ProjTransform m_to;
};

std::shared_ptr<const CrsTransform> makeTransform(const QString &from, const QString &to,
                                                  MapPoint near)
{
    const auto direct = std::make_shared<ProjTransform>(from, to, near);
    const std::optional<Figure> &a = direct->fromFigure();
    const std::optional<Figure> &b = direct->toFigure();
    if (!a || !b)
        return nullptr;
    if (a->body() == "Earth" && b->body() == "Earth")
        return direct->works() ? direct : nullptr;
    const auto onPlanet = std::make_shared<PlanetTransform>(from, to, near);
    return onPlanet->works() ? onPlanet : nullptr;
}

} // namespace

QString DatumShift::text() const
{
    return accuracyMetres ? QString("%1, accurate to %2 m").arg(name).arg(*accuracyMetres)
                          : name + ", of unknown accuracy";
}

std::shared_ptr<const CrsTransform> CrsTransform::between(const QString &from, const QString &to,
                                                          MapPoint near)
{
    struct Kept {
        MapPoint near;
        QString from;
        QString to;
        std::shared_ptr<const CrsTransform> transform;
    };
    constexpr std::size_t mostKept = 64;
    static std::mutex mutex;
    // Never destroyed: at exit, PROJ's own tables may have gone first.
    static auto &kept = *new std::list<Kept>;

    const std::scoped_lock lock(mutex);
    const auto found = std::ranges::find_if(kept, [&](const Kept &one) {
        return one.near == near && one.to == to && one.from == from;
    });
    if (found != kept.end()) {
        kept.splice(kept.begin(), kept, found);
    } else {
        kept.push_front({near, from, to, makeTransform(from, to, near)});
        if (kept.size() > mostKept)
            kept.pop_back();
    }
    return kept.front().transform;
}

} // namespace tellurion
