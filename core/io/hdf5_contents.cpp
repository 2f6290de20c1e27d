#include "core/io/hdf5_contents.h"

#include "core/io/bodies/hdf5_bodies.h"
#include "core/io/bodies/hdf5_motions.h"
#include "core/io/grids/bag_metadata.h"
#include "core/io/grids/cf_grid.h"
#include "core/io/grids/hdf5_variables.h"
#include "core/io/grids/products.h"
#include "core/io/points/point_readers.h"
#include "core/io/pyramids/pyramid_file.h"
#include "core/io/reading/load_context.h"

#include <set>

namespace tellurion {
namespace {

/// What a walk through a file finds, by path.
struct Hdf5Contents {
    QStringList pyramids;
    QStringList bodies;
    QStringList grids;
    QStringList others;   ///< datasets that are none of these, with their shapes
    QStringList problems; ///< of objects that cannot be opened
    std::set<std::pair<unsigned long, haddr_t>> visited; ///< file and address
};

/// The grids that a dataset holds: itself, or its fields. They have two dimensions longer than 1.
QStringList gridsIn(hid_t dataset, const QString &path)
{
    if (std::ranges::count_if(hdf5::shapeOf(dataset), [](hsize_t side) { return side != 1; }) < 2)
        return {};
    const H5T_class_t kind = H5Tget_class(hdf5::Handle(H5Dget_type(dataset)));
    QStringList paths =
        kind == H5T_INTEGER || kind == H5T_FLOAT ? QStringList(path) : QStringList();
    for (const QString &field : numericFieldsOf(dataset))
        paths << path + '/' + field;
    return paths;
}

bool isSoftLink(hid_t group, const QString &name)
{
    H5L_info_t link{};
    return H5Lget_info(group, name.toUtf8(), &link, H5P_DEFAULT) >= 0 && link.type == H5L_TYPE_SOFT;
}

void walk(hid_t object, const QString &path, Hdf5Contents &contents, const LoadContext &context)
{
    constexpr std::size_t mostObjects = 20000;
    constexpr int deepest = 16;
    context.task.throwIfCancelled();
    // Links can lead to one object twice, and in cycles.
    H5O_info_t info{};
    hdf5::check(H5Oget_info2(object, &info, H5O_INFO_BASIC), object, "open");
    if (!contents.visited.emplace(info.fileno, info.addr).second)
        return;
    const auto requireFew = [&](std::size_t count) {
        if (count > mostObjects)
            throw NothingKnown(context.path,
                               "the file has too many objects to search. Name one, as FILE:/path.");
    };
    requireFew(contents.visited.size());

    const H5I_type_t kind = H5Iget_type(object);
    if (kind == H5I_DATASET) {
        if (const QStringList grids = gridsIn(object, path);
            !grids.isEmpty() && !isAuxiliaryName(path.section('/', -1)))
            contents.grids << grids;
        else
            contents.others
                << QString("%1 of shape (%2)").arg(path, joinedSides(hdf5::shapeOf(object), ", "));
    } else if (kind != H5I_GROUP || path.count('/') > deepest) {
        return;
    } else if (isPyramid(object)) {
        contents.pyramids << path;
    } else if (holdsBodies(object)) {
        contents.bodies << path;
    } else if (path == "/BAG_root" && hdf5::hasChild(object, "elevation")) {
        contents.grids << "/BAG_root/elevation";
    } else {
        H5G_info_t group{};
        H5Gget_info(object, &group);
        requireFew(group.nlinks);
        for (const QString &name : hdf5::childNames(object)) {
            hdf5::Handle child;
            try {
                if (!isSoftLink(object, name))
                    child = hdf5::open(object, name);
            } catch (const Error &error) {
                contents.problems << error.message();
            }
            if (child.isValid())
                walk(child, pathIn(path, name), contents, context);
        }
    }
}

[[noreturn]] void refuseEmpty(const Hdf5Contents &contents, const LoadContext &context)
{
    if (!contents.problems.isEmpty())
        throw Error(contents.problems.first());
    const QString found = contents.others.isEmpty()
                              ? "no dataset"
                              : contents.others.mid(0, 5).join(", ")
                                    + (contents.others.size() > 5 ? " and more" : "");
    throw NothingKnown(context.path,
                       QString("found %1. A terrain is a 2-D numeric dataset, points have x and y "
                               "or longitudes and latitudes, and bodies are a group "
                               "with position and velocity.")
                           .arg(found));
}

/// Overrides change a pyramid's heights or place, so it is then read like any other grid.
std::shared_ptr<GridSource> overriddenPyramid(const hdf5::Handle &group, const QString &path,
                                              LoadContext &context)
{
    const auto terrain = openPyramid(group);
    const Georeference &place = terrain->georeference();
    RasterFacts facts;
    facts.name = terrain->name();
    facts.storage = path;
    facts.columns = terrain->columns();
    facts.rows = terrain->rows();
    facts.placement = Placement{place.origin, place.columnStep, place.rowStep};
    facts.crs = place.crs;
    facts.verticalDatum = place.verticalDatum;
    facts.xyUnits = place.isDegrees               ? "degrees"
                    : !place.crs.isEmpty()        ? ""
                    : place.metresPerUnit == 1000 ? "km"
                    : place.metresPerUnit < 1     ? "ft"
                                                  : "m";
    facts.bodyRadiusMetres = place.equatorialRadiusMetres;
    facts.flattening = place.flattening;
    facts.zUnit = "m";
    facts.isFloat32 = true;
    const auto read = [terrain](const GridWindow &window, std::span<double> values) {
        std::vector<float> heights(values.size());
        terrain->read(window, heights);
        std::ranges::copy(heights, values.begin());
    };
    return interpretRaster(std::move(facts), read, context);
}

} // namespace

void loadHdf5(LoadContext &context, LoadedFile &loaded)
{
    const hdf5::Handle file = hdf5::openFile(context.path);
    const QString start = context.innerPath.isEmpty() ? "/" : context.innerPath;
    const Hdf5Variables variables(file);
    if (asksForPoints(variables, context)) {
        loaded.points = readVariablePoints(variables, true, context);
        return;
    }
    Hdf5Contents contents;
    if (const std::optional<Variable> named = variables.variable(start);
        named && longDimensionCount(*named) >= 2)
        contents.grids << start;
    else if (!named || variables.fieldsOf(named->groupPath()).isEmpty())
        walk(hdf5::open(file, start), start, contents, context);
    contents.grids = depthsOfS102(contents.grids);
    if (contents.grids.isEmpty() && contents.pyramids.isEmpty() && contents.bodies.isEmpty()) {
        loaded.points = readVariablePoints(variables, false, context);
        return loaded.points ? void() : refuseEmpty(contents, context);
    }
    if (context.request.use() == Use::Image && !contents.grids.isEmpty())
        return loadCfImage(variables, contents.grids, context, loaded);
    if (!contents.grids.isEmpty()) {
        const bool isBag = contents.grids.size() == 1
                           && contents.grids.front().startsWith("/BAG_root/")
                           && variables.variable("/BAG_root/metadata");
        loaded.grids.push_back(
            openCfGrid(variables, contents.grids, context,
                       isBag ? factsOfBag(hdf5::open(file, "/BAG_root"), context) : RasterFacts()));
    }
    if (!contents.problems.isEmpty())
        context.task.warn(contents.problems.first());
    for (const QString &path : contents.pyramids + contents.bodies)
        context.files << hdf5::filesOf(hdf5::open(file, path));
    for (const QString &path : std::as_const(contents.pyramids)) {
        if (context.request.overrides.isEmpty())
            loaded.terrains.push_back(
                {context.path + ':' + path, openPyramid(hdf5::open(file, path))});
        else
            loaded.grids.push_back(overriddenPyramid(hdf5::open(file, path), path, context));
    }
    for (const QString &path : std::as_const(contents.bodies)) {
        Bodies bodies = readBodies(hdf5::open(file, path), context.task, context.request.isStrict);
        if (context.request.step() != 0)
            readSeries(hdf5::open(file, path), bodies);
        if (loaded.bodies.empty())
            loaded.bodies = std::move(bodies);
        else
            loaded.bodies.append(bodies);
    }
}

} // namespace tellurion
