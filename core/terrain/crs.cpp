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

/// The name that PROJ's database has for a CRS, or else its own.
QString usualNameOf(PJ_CONTEXT *context, const PJ *crs)
{
    int *confidences = nullptr;
    PJ_OBJ_LIST *matches = proj_identify(context, crs, "EPSG", nullptr, &confidences);
    const bool isKnown = matches && proj_list_get_count(matches) > 0 && confidences[0] >= 70;
    const ProjObject known(isKnown ? proj_list_get(context, matches, 0) : nullptr);
    proj_int_list_destroy(confidences);
    proj_list_destroy(matches);
    return proj_get_name(known ? known.get() : crs);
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

QString wktOf(PJ_CONTEXT *context, const PJ *crs)
{
    const std::array<const char *, 2> options{"MULTILINE=NO", nullptr};
    return proj_as_wkt(context, crs, PJ_WKT2_2019, options.data());
}

ProjObject findByName(PJ_CONTEXT *context, const QString &name, PJ_TYPE type)
{
    PJ_OBJ_LIST *matches =
        proj_create_from_name(context, nullptr, name.toUtf8(), &type, 1, 0, 1, nullptr);
    ProjObject found(
        matches && proj_list_get_count(matches) > 0 ? proj_list_get(context, matches, 0) : nullptr);
    proj_list_destroy(matches);
    return found;
}

QString datumNameOf(PJ_CONTEXT *context, const PJ *vertical)
{
    // A PROJ string names a geoid only by its file.
    static const QRegularExpression geoid(R"(geoidgrids=\S*?(egm(?:96|2008|08))|geoidgrids=(\S+))");
    const ProjObject datum(proj_crs_get_datum_forced(context, vertical));
    if (const auto file = geoid.match(datum ? proj_get_name(datum.get()) : ""); file.hasMatch())
        return file.captured(2) + file.captured(1).toUpper().replace("M08", "M2008");
    // "NAVD88 height (ftUS)" and "NAVD88 depth" share their datum.
    const QString name =
        usualNameOf(context, vertical).remove(QRegularExpression(" (height|depth).*"));
    return name.startsWith("un", Qt::CaseInsensitive) ? QString() : name;
}

QString ellipsoidNameOf(PJ_CONTEXT *context, const PJ *crs)
{
    return usualNameOf(context, ProjObject(proj_crs_get_geodetic_crs(context, crs)).get())
           + " ellipsoid";
}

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
        verticalDatum = datumNameOf(context, vertical.get());
        whole.reset(proj_crs_get_sub_crs(context, whole.get(), 0));
    } else if (proj_get_type(whole.get()) == PJ_TYPE_VERTICAL_CRS) {
        verticalDatum = datumNameOf(context, whole.get());
    }
    horizontal = std::move(whole);
    bare = withoutShift(context, horizontal.get());

    const ProjObject system(proj_crs_get_coordinate_system(context, bare.get()));
    const PJ_COORDINATE_SYSTEM_TYPE type = proj_cs_get_type(context, system.get());
    isAngular = type == PJ_CS_TYPE_ELLIPSOIDAL || type == PJ_CS_TYPE_SPHERICAL;
    if (!isAngular && proj_get_type(bare.get()) != PJ_TYPE_PROJECTED_CRS)
        return;
    if (proj_cs_get_axis_count(context, system.get()) == 3) {
        // A PROJ string has a third axis whenever it gives the heights a unit.
        if (!isProjString) {
            verticalDatum = ellipsoidNameOf(context, bare.get());
            vertical.reset(proj_clone(context, bare.get()));
        }
        horizontal.reset(proj_crs_demote_to_2D(context, nullptr, horizontal.get()));
        bare = withoutShift(context, horizontal.get());
    }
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

namespace {

std::optional<CrsFacts> factsOfCrs(const QString &text)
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
    facts.verticalDatum = crs.verticalDatum;
    if (crs.vertical) {
        const bool isOfItsOwn = proj_get_type(crs.vertical.get()) == PJ_TYPE_VERTICAL_CRS;
        const ProjCrs::Axis axis = crs.axisOf(crs.vertical.get(), isOfItsOwn ? 0 : 2);
        facts.verticalUnit = axis.unit;
        facts.hasDepthAxis = axis.direction == "down";
    }
    return facts;
}

} // namespace

std::optional<CrsFacts> describeCrs(const QString &text)
{
    // The steps of a time axis and the tiles of a mosaic all ask the same, and PROJ takes 10 ms.
    thread_local std::pair<QString, std::optional<CrsFacts>> last;
    if (text != last.first)
        last = {text, factsOfCrs(text)};
    return last.second;
}

QMap<QString, QString> projParametersOf(const QString &crs)
{
    const ProjContext context;
    const ProjCrs parsed(context, crs);
    const QString text = parsed.horizontal ? proj_as_proj_string(context, parsed.horizontal.get(),
                                                                 PJ_PROJ_5, nullptr)
                                           : "";
    QMap<QString, QString> parameters;
    for (const QString &word : text.split(' ', Qt::SkipEmptyParts))
        parameters[word.section('=', 0, 0).mid(1)] = word.section('=', 1);
    return parameters;
}

QString crsNamed(const QString &name)
{
    const ProjContext context;
    for (const PJ_TYPE type : {PJ_TYPE_PROJECTED_CRS, PJ_TYPE_GEOGRAPHIC_2D_CRS}) {
        if (const ProjObject found = name.isEmpty() ? nullptr : findByName(context, name, type))
            return wktOf(context, found.get());
    }
    return {};
}

QString onDatumOf(const QString &crs, const QString &geographic)
{
    const ProjContext context;
    const ProjCrs own(context, crs);
    const ProjCrs base(context, geographic);
    const ProjObject moved(own.bare && base.isAngular ? proj_crs_alter_geodetic_crs(
                               context, own.bare.get(), base.bare.get())
                                                      : nullptr);
    return moved ? wktOf(context, moved.get()) : crs;
}

QString inDegrees(const QString &crs)
{
    const ProjContext context;
    const ProjCrs own(context, crs);
    if (own.degreesPerUnit == 1)
        return crs;
    return wktOf(context, ProjObject(proj_crs_alter_cs_angular_unit(context, own.bare.get(),
                                                                    nullptr, 0, nullptr, nullptr))
                              .get());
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
    static const QRegularExpression method(R"re((?:METHOD|PROJECTION)\["([^"]+)")re");
    QString name = wkt.contains('"') ? wkt.section('"', 1, 1) : wkt;
    if ((name == "unknown" || name == "unnamed") && wkt.contains(method))
        name = method.match(wkt).captured(1).replace('_', ' ');
    const auto match = code.match(wkt);
    return match.hasMatch() ? QString("%1 (%2:%3)").arg(name, match.captured(1), match.captured(2))
                            : name;
}

} // namespace tellurion
