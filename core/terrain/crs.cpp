#include "core/terrain/crs.h"

#include "core/base/error.h"
#include "core/base/host.h"
#include "core/terrain/proj_crs.h"

#include <QRegularExpression>

#include <map>

#include <QFile>
#include <proj_experimental.h>

namespace tellurion {
namespace {

ProjObject withoutShift(PJ_CONTEXT *context, const PJ *crs)
{
    return ProjObject(proj_get_type(crs) == PJ_TYPE_BOUND_CRS ? proj_get_source_crs(context, crs)
                                                              : proj_clone(context, crs));
}

QString wktOf(PJ_CONTEXT *context, const PJ *crs)
{
    const std::array<const char *, 2> options{"MULTILINE=NO", nullptr};
    return proj_as_wkt(context, crs, PJ_WKT2_2019, options.data());
}

/// USGS DEMs and early BAGs give a datum and a zone, and no name for the two together.
ProjObject named(const ProjCrs &crs)
{
    static const QRegularExpression utm(R"(\+proj=utm \+zone=(\d+)( \+south)?)");
    const PJ *whole = crs.horizontal.get();
    if (QString(proj_get_name(whole)).startsWith("un")) {
        const auto zone = utm.match(proj_as_proj_string(crs.context, whole, PJ_PROJ_5, nullptr));
        if (zone.hasMatch()) {
            const ProjObject base(proj_crs_get_geodetic_crs(crs.context, whole));
            const QString name = QString("%1 / UTM zone %2%3")
                                     .arg(proj_get_name(base.get()), zone.captured(1),
                                          zone.captured(2).isEmpty() ? "N" : "S");
            return ProjObject(proj_alter_name(crs.context, whole, name.toUtf8()));
        }
    }
    return ProjObject(proj_clone(crs.context, whole));
}

/// PROJ's equirectangular projection is on the sphere of the semi-major axis, and so is linear.
std::optional<CrsFacts::Equirectangular> equirectangularOf(const ProjCrs &crs, double metresPerUnit)
{
    const ProjObject conversion(proj_crs_get_coordoperation(crs.context, crs.bare.get()));
    const char *method = "";
    proj_coordoperation_get_method_info(crs.context, conversion.get(), &method, nullptr, nullptr);
    const ProjObject base(proj_crs_get_geodetic_crs(crs.context, crs.bare.get()));
    if (!QString(method).startsWith("Equidistant Cylindrical")
        || crs.axisOf(crs.bare.get(), int(crs.isNorthFirst)).direction != "east"
        || crs.axisOf(base.get(), 0).direction == "west"
        || crs.axisOf(base.get(), 1).direction == "west")
        return {};

    std::map<QString, double> values; // in metres and radians
    for (int i = 0; i < proj_coordoperation_get_param_count(crs.context, conversion.get()); ++i) {
        const char *name = nullptr;
        double value = 0;
        double siPerUnit = 1;
        proj_coordoperation_get_param(crs.context, conversion.get(), i, &name, nullptr, nullptr,
                                      &value, nullptr, &siPerUnit, nullptr, nullptr, nullptr,
                                      nullptr);
        values[name] = value * siPerUnit;
    }
    const double latitudePerMetre = glm::degrees(1 / crs.figure->equatorialRadiusMetres);
    const double longitudePerMetre =
        latitudePerMetre / std::cos(values["Latitude of 1st standard parallel"]);
    return {{wktOf(crs.context, base.get()),
             {glm::degrees(values["Longitude of natural origin"])
                  - values["False easting"] * longitudePerMetre,
              glm::degrees(values["Latitude of natural origin"])
                  - values["False northing"] * latitudePerMetre},
             {longitudePerMetre * metresPerUnit, latitudePerMetre * metresPerUnit}}};
}

} // namespace

ProjContext::ProjContext()
{
    proj_context_set_enable_network(m_context, 0);
    proj_log_level(m_context, PJ_LOG_NONE);
    // An install may bring its own database, and PROJ_DATA belongs to other users of PROJ too.
    const QByteArray own = QFile::encodeName(Host::get().dataFolder + "/proj");
    if (const char *folder = own.constData(); QFile::exists(own + "/proj.db"))
        proj_context_set_search_paths(m_context, 1, &folder);
    if (proj_context_get_database_path(m_context) == nullptr) {
        proj_context_destroy(m_context);
        throw Error("PROJ's database, proj.db, is missing. Install proj-data, or name its folder "
                    "in PROJ_DATA.");
    }
}

ProjCrs::ProjCrs(PJ_CONTEXT *context, const QString &text) : context(context)
{
    // PROJ takes any other word for part of a name: "foo" would be Amersfoort.
    if (!text.contains(QRegularExpression(R"([:=\[])")))
        return;
    const QString trimmed = text.trimmed();
    const bool isProjString = trimmed.startsWith('+') || trimmed.startsWith("proj=");
    ProjObject whole(
        proj_create(context, (isProjString ? trimmed + " +type=crs" : trimmed).toUtf8()));
    if (!whole || proj_is_crs(whole.get()) == 0)
        return;
    if (proj_get_type(whole.get()) == PJ_TYPE_COMPOUND_CRS) {
        vertical =
            withoutShift(context, ProjObject(proj_crs_get_sub_crs(context, whole.get(), 1)).get());
        whole.reset(proj_crs_get_sub_crs(context, whole.get(), 0));
    }
    horizontal = std::move(whole);
    bare = withoutShift(context, horizontal.get());

    const ProjObject system(proj_crs_get_coordinate_system(context, bare.get()));
    const PJ_COORDINATE_SYSTEM_TYPE type = proj_cs_get_type(context, system.get());
    isAngular = type == PJ_CS_TYPE_ELLIPSOIDAL || type == PJ_CS_TYPE_SPHERICAL;
    if (!isAngular && proj_get_type(bare.get()) != PJ_TYPE_PROJECTED_CRS)
        return;
    const ProjObject ellipsoid(proj_get_ellipsoid(context, bare.get()));
    double radius = 0;
    double inverseFlattening = 0;
    proj_ellipsoid_get_parameters(context, ellipsoid.get(), &radius, nullptr, nullptr,
                                  &inverseFlattening);
    figure = {radius, inverseFlattening > 0 ? 1 / inverseFlattening : 0};

    const auto isMeridional = [](const Axis &axis) {
        return axis.direction == "north" || axis.direction == "south";
    };
    const Axis first = axisOf(bare.get(), 0);
    const Axis second = axisOf(bare.get(), 1);
    // Round a pole both axes run along meridians. As in GDAL, south and west stay in that order.
    isNorthFirst = isMeridional(second) ? first.name.startsWith("northing", Qt::CaseInsensitive)
                                        : first.direction == "north";
    if (isAngular && std::abs(glm::degrees(first.siPerUnit) - 1) > 1e-9)
        degreesPerUnit = glm::degrees(first.siPerUnit);
}

ProjCrs::Axis ProjCrs::axisOf(const PJ *crs, int index) const
{
    const ProjObject system(proj_crs_get_coordinate_system(context, crs));
    const char *name = nullptr;
    const char *direction = nullptr;
    const char *unit = nullptr;
    double siPerUnit = 1;
    proj_cs_get_axis_info(context, system.get(), index, &name, nullptr, &direction, &siPerUnit,
                          &unit, nullptr, nullptr);
    return {name, direction, siPerUnit, unit};
}

std::optional<CrsFacts> describeCrs(const QString &text)
{
    const ProjContext context;
    const ProjCrs crs(context, text);
    if (!crs.horizontal)
        return {};
    CrsFacts facts;
    facts.wkt = wktOf(context, named(crs).get());
    facts.figure = crs.figure;
    if (crs.isAngular) {
        facts.degreesPerUnit = crs.degreesPerUnit;
    } else {
        facts.metresPerUnit = crs.axisOf(crs.bare.get(), 0).siPerUnit;
        if (crs.figure)
            facts.equirectangular = equirectangularOf(crs, facts.metresPerUnit);
    }
    if (crs.vertical) {
        const ProjCrs::Axis axis = crs.axisOf(crs.vertical.get(), 0);
        // "NAVD88 height (ftUS)" and "NAVD88 depth" share their datum.
        facts.verticalDatum = QString(proj_get_name(crs.vertical.get()))
                                  .remove(QRegularExpression(" (height|depth).*"));
        facts.verticalUnit = axis.unit;
        facts.hasDepthAxis = axis.direction == "down";
        if (facts.verticalDatum.startsWith("un"))
            facts.verticalDatum.clear();
    }
    return facts;
}

bool isSameCrs(const QString &a, const QString &b)
{
    if (a == b)
        return true;
    const ProjContext context;
    const auto normalised = [&](const QString &text) {
        const ProjCrs crs(context, text);
        return ProjObject(crs.bare ? proj_normalize_for_visualization(context, crs.bare.get())
                                   : nullptr);
    };
    const ProjObject first = normalised(a);
    const ProjObject second = normalised(b);
    return first && second
           && proj_is_equivalent_to_with_ctx(context, first.get(), second.get(),
                                             PJ_COMP_EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS)
                  != 0;
}

QString lonLatCrsOn(const Figure &figure)
{
    if (figure.body() == "Earth")
        return QStringLiteral("EPSG:4326");
    return QString("+proj=longlat +a=%1 +f=%2")
        .arg(figure.equatorialRadiusMetres, 0, 'g', 17)
        .arg(figure.flattening, 0, 'g', 17);
}

QString crsLabel(const QString &wkt)
{
    static const QRegularExpression code(R"re((?:ID|AUTHORITY)\["(\w+)","?(\w+)"?\]\]$)re");
    const QString name = wkt.contains('"') ? wkt.section('"', 1, 1) : wkt;
    const auto match = code.match(wkt);
    return match.hasMatch() ? QString("%1 (%2:%3)").arg(name, match.captured(1), match.captured(2))
                            : name;
}

} // namespace tellurion
