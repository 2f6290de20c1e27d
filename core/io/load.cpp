#include "core/io/load.h"

#include "core/base/host.h"
#include "core/io/bodies/dated_rows.h"
#include "core/io/bodies/readers.h"
#include "core/io/bodies/spk.h"
#include "core/io/glacier_samples.h"
#include "core/io/grids/cf_grid.h"
#include "core/io/grids/gdal_helper.h"
#include "core/io/grids/gdal_raster.h"
#include "core/io/grids/netcdf3.h"
#include "core/io/grids/plain_picture.h"
#include "core/io/grids/text_grids.h"
#include "core/io/grids/tile_folder.h"
#include "core/io/hdf5/hdf5.h"
#include "core/io/hdf5/hdf5_probe.h"
#include "core/io/hdf5_contents.h"
#include "core/io/points/point_readers.h"
#include "core/io/reading/load_context.h"
#include "core/io/satellites/satellite_readers.h"
#include "core/io/vectors/vector_files.h"
#include "core/text/numbers.h"

#include <QDir>

#include <QRegularExpression>
#include <QSet>
#include <algorithm>

namespace tellurion {
namespace {

constexpr QLatin1String samplePrefix("sample:");

/// A file's own name may hold ":/", so the longest part that exists is the file.
std::pair<QString, QString> splitArgument(const QString &argument)
{
    if (QFileInfo::exists(argument))
        return {argument, {}};
    if (argument.startsWith(samplePrefix))
        return {Host::get().dataFolder + "/samples/" + argument.mid(samplePrefix.size()) + ".h5",
                {}};
    for (qsizetype colon = argument.lastIndexOf(':'); colon > 0;
         colon = argument.lastIndexOf(':', colon - 1)) {
        if (QFileInfo(argument.left(colon)).isFile())
            return {argument.left(colon),
                    '/' + argument.mid(colon + 1).split('/', Qt::SkipEmptyParts).join('/')};
    }
    return {argument, {}};
}

void refuseUnreadable(const LoadContext &context)
{
    const QString &argument = context.request.argument;
    const QFileInfo file(context.path);
    if (!file.exists() && argument.startsWith(samplePrefix)) {
        QStringList names;
        for (const QFileInfo &sample :
             QDir(Host::get().dataFolder + "/samples").entryInfoList({"*.h5"}))
            names << samplePrefix + sample.completeBaseName();
        throw Error(argument + ": there is no such sample. There are: "
                    + (names + glacierSampleNames()).join(", ") + '.');
    }
    if (!file.exists() && (argument.contains("://") || argument.startsWith("/vsi")))
        context.fail("only local files are opened, never the network. Download the file first.");
    if (!file.exists())
        context.fail("there is no such file.");
    if (!file.isReadable())
        context.fail("you have no permission to read the file.");
    if (!file.isFile() && !file.isDir())
        context.fail("this is a pipe or a device. Save the data as a file first.");
    if (file.isFile() && file.size() == 0)
        context.fail("the file is empty.");
}

/// A grid, or else scattered points.
void loadXyz(TextInput &input, LoadContext &context, LoadedFile &loaded)
{
    try {
        loaded.grids.push_back(readXyzGrid(input, context));
    } catch (const ScatteredPoints &) {
        if (context.request.use())
            throw;
        TextInput again(context.path, context.task);
        loaded.points = readTextPoints(again, context);
    }
}

bool loadNetCdf(LoadContext &context, LoadedFile &loaded)
{
    const std::unique_ptr<VariableFile> file = openNetCdf3(context.path);
    const bool wantsPoints = file && asksForPoints(*file, context);
    return file
           && ((!wantsPoints && loadNetCdf3(*file, context, loaded))
               || (loaded.points = readVariablePoints(*file, wantsPoints, context)));
}

/// False if the file is in none of the text formats.
bool loadText(LoadContext &context, LoadedFile &loaded)
{
    TextInput input(context.path, context.task);
    // Fixed-width exports leave a stray zero byte here and there. Binary files are full of control
    // bytes, though bare heights may have no zero among them.
    const auto isControl = [](unsigned char byte) {
        return byte < '\t' || (byte > '\r' && byte < ' ');
    };
    const std::string_view start = input.start().substr(0, 4096);
    if (std::ranges::count_if(start, isControl) * 50 > std::ssize(start))
        return false;
    const std::span<const Line> head = input.head();
    const bool isStrict = context.request.isStrict;
    if (std::optional<Bodies> satellites = readSatellites(input, isStrict))
        loaded.bodies = std::move(*satellites);
    else if (isOem(input.start()))
        loaded.bodies = readOem(input);
    else if (isVectorText(input.start()))
        return false;
    else if (context.request.use() == Use::Points)
        loaded.points = readTextPoints(input, context);
    else if (isJsonText(input.start()))
        loaded.bodies = readJsonBodies(input, isStrict);
    else if (isOef(head))
        loaded.bodies = readOef(input, isStrict);
    else if (isHorizons(head))
        loaded.bodies = readHorizons(input);
    else if (isAsciiGrid(head))
        loaded.grids.push_back(readAsciiGrid(input, context));
    else if (isMpcOrbits(head))
        loaded.bodies = readMpcOrbits(input, isStrict);
    else if (isMpcComets(head))
        loaded.bodies = readMpcComets(input, isStrict);
    else if (const auto states = findStateHeader(head);
             states && context.request.use() != Use::Vectors)
        loaded.bodies = readStateCsv(input, *states, isStrict);
    else if (const auto elements = findSbdbHeader(head))
        loaded.bodies = readSbdbCsv(input, *elements, isStrict);
    else if (isSlf(head))
        loaded.bodies = readSlf(input, isStrict);
    else if (const auto places = findPlacesHeader(head, context.request.use() == Use::Vectors))
        loaded.vectors = readPlaces(input, *places, context);
    else if (isXyzGrid(head))
        loadXyz(input, context, loaded);
    else
        return false;
    if (!context.innerPath.isEmpty())
        context.fail("a text file has no " + context.innerPath + ". Leave that out.");
    return true;
}

void refusePointCloud(const LoadContext &context)
{
    static const QRegularExpression signature(R"(^(LASF|ASTM-E57|ply\r?\nformat |# \.PCD))");
    QFile file(context.path);
    if (file.open(QIODevice::ReadOnly)
        && signature.match(QString::fromLatin1(file.read(16))).hasMatch())
        context.fail(QString("this is a point cloud, not a grid. Grid it first, for example with: "
                             "pdal translate \"%1\" dem.tif range "
                             "--filters.range.limits=\"Classification[2:2]\" "
                             "--writers.gdal.resolution=1 "
                             "--writers.gdal.output_type=idw")
                         .arg(context.path));
}

[[noreturn]] void refuseUnknown(LoadContext &context)
{
    if (QFileInfo(context.path).isDir())
        context.fail("this folder holds no tiles of a raster. Name the files in it.");
    if (context.path.endsWith(".hgt", Qt::CaseInsensitive) && context.gdal->isAvailable())
        context.fail("an SRTM tile is placed by its name, such as N27E086.hgt, and has 1201² or "
                     "3601² samples. This one is renamed or truncated.");
    const TextInput input(context.path, context.task);
    const std::string_view start = trimmed(input.start());
    if (start.empty())
        context.fail("the file holds only blank lines.");
    const std::string_view first = start.substr(0, std::min<std::size_t>(start.find('\n'), 64));
    const bool isBinary =
        std::any_of(first.begin(), first.end(), [](char c) { return c >= 0 && c < '\t'; });
    const QString found =
        isBinary
            ? "starts with the bytes "
                  + QString(QByteArray(first.data(), qsizetype(first.size())).left(8).toHex(' '))
            : "starts with " + quotation(first);
    if (!context.gdal->isAvailable())
        context.fail("the file is not HDF5, a text grid or a table of orbits (it " + found
                     + "). Other rasters need GDAL, as do vectors. " + GdalHelper::installAdvice());
    context.fail("the format is unknown (the file " + found
                 + "). Tellurion reads HDF5, GDAL's rasters, MPC and JPL orbit files, SPK, OEM, "
                   "TLE, OMM, .slf, and CSV "
                   "with the header jd_tdb,body,x,y,z,vx,vy,vz.");
}

void loadByContent(LoadContext &context, LoadedFile &loaded)
{
    if (loadGlacierSample(context, loaded))
        return;
    refuseUnreadable(context);
    refusePointCloud(context);
    if (context.request.argument.startsWith(samplePrefix) || isHdf5File(context.path))
        return loadHdf5(context, loaded);
    if (isDafFile(context.path)) {
        loaded.bodies = readSpk(context.path, context.task, context.request.isStrict);
        return;
    }
    if (QFileInfo(context.path).isFile()
        && (loadNetCdf(context, loaded) || loadText(context, loaded)))
        return;
    const TileLoading loadTile = [gdal = context.gdal](const FileRequest &request, Task &task) {
        return loadFile(request, task, gdal);
    };
    if (QFileInfo(context.path).isDir() && context.request.use() != Use::Vectors
        && loadTileFolder(context, loaded, loadTile))
        return;
    const bool wantsVectors = context.request.use() == Use::Vectors;
    if (!context.gdal->isAvailable()
            ? !loadPlainPicture(context, loaded)
            : !((wantsVectors && loadOgrVectors(context, loaded)) || loadGdalRaster(context, loaded)
                || loadOgrVectors(context, loaded)))
        refuseUnknown(context);
}

void settleUse(LoadContext &context, LoadedFile &loaded)
{
    const std::optional<Use> use = context.request.use();
    const bool hasGrid = !loaded.grids.empty() || !loaded.terrains.empty();
    if (use
        && (use == Use::Vectors  ? !loaded.vectors
            : use == Use::Points ? !loaded.points
                                 : !hasGrid))
        context.fail(QString("it holds %1, which cannot be taken as %2.")
                         .arg(hasGrid          ? "a grid"
                              : loaded.vectors ? "vectors"
                              : loaded.points  ? "points"
                                               : "bodies",
                              useNames().at(int(*use))));
    if (use == Use::Image && loaded.use != Use::Image)
        context.fail(
            "an image is a raster such as GeoTIFF, PNG or JPEG. Take this grid ⟦as values⟧.");
    loaded.use = use.value_or(loaded.use);
    loaded.title = context.title;
    loaded.unit = context.unit;
    loaded.coloring = context.coloring;
    loaded.slice = context.slice;
    loaded.sliceAxes = context.sliceAxes;
    loaded.dates = std::move(context.dates);
    loaded.openStep = std::move(context.openStep);
}

/// Takes the date of the tracks that the request names. Returns whether there were any.
bool settleTracks(LoadContext &context, Bodies &bodies)
{
    if (!hasTracks(bodies))
        return false;
    // When such a session was saved, only a table's first date counted.
    if (context.request.isOfOlderSession)
        context.request.overrides["step"] = "0";
    const std::optional<int> step = context.request.step();
    if (!step) {
        // Massive bodies are integrated together, from their first date.
        std::erase_if(bodies.motions, [&](const auto &one) { return bodies.gms[one.first] > 0; });
        return true;
    }
    const std::size_t count = bodies.size();
    bodies = bodiesAtStep(std::move(bodies), *step);
    if (bodies.empty())
        context.fail(QString("no body has a row for ⟦step %1⟧. Steps count from 0.").arg(*step));
    if (bodies.size() < count)
        context.warn(QString("%1 of the bodies have no row for ⟦step %2⟧, and are left out.")
                         .arg(count - bodies.size())
                         .arg(*step));
    return true;
}

void refuseIdleOptions(LoadContext &context, const LoadedFile &loaded, bool hasDatedRows)
{
    const bool hasGrid = !loaded.grids.empty() || !loaded.terrains.empty();
    const bool hasNumbers = (hasGrid && loaded.use != Use::Image) || loaded.points;
    const bool hasStep = context.hasDimensions || hasDatedRows || context.request.step() == 0;
    const std::array<std::tuple<QString, bool, QString>, 8> options{{
        {"columns", bool(loaded.points), "is for points"},
        {"keep", bool(loaded.points), "is for points"},
        {"z-unit", hasNumbers, "is for heights and values"},
        {"nodata", hasNumbers, "is for heights and values"},
        {"cell-size", hasGrid, "is for grids"},
        {"crs", hasGrid || loaded.vectors || loaded.points, "is for grids, vectors and points"},
        {"step", hasStep, "needs a time axis, and this file has only its step 0"},
        {"slice", context.hasDimensions, "needs a grid of more than two dimensions"},
    }};
    for (const auto &[option, applies, why] : options) {
        if (!applies && context.request.overrides.remove(option) > 0
            && !context.request.isOfOlderSession)
            context.fail(QString("⟦%1⟧ %2. Leave it out.").arg(option, why));
    }
}

} // namespace

LoadedFile loadFile(const FileRequest &request, Task &task, std::shared_ptr<GdalHelper> gdal)
{
    const auto [path, innerPath] = splitArgument(request.argument);
    LoadContext context{request, path, innerPath == "/" ? QString() : innerPath, task,
                        std::move(gdal)};
    if (!request.use()
        && (request.overrides.contains("columns") || request.overrides.contains("keep")))
        context.request.overrides["as"] = "points";
    if (context.request.use() == Use::Points && request.overrides.contains("cell-size"))
        context.fail("⟦cell-size⟧ is for grids. Leave it out.");
    LoadedFile loaded;
    loaded.path = path;
    try {
        loadByContent(context, loaded);
    } catch (const std::bad_alloc &) {
        context.fail("there is not enough memory for what the file declares.");
    }
    settleUse(context, loaded);
    refuseIdleOptions(context, loaded, settleTracks(context, loaded.bodies));
    loaded.overrides = context.request.overrides;
    loaded.assumptions = std::move(context.assumptions);
    loaded.files << path;
    QSet<QString> listed{QFileInfo(path).canonicalFilePath()};
    for (const QString &member : std::as_const(context.files)) {
        if (const QString file = QFileInfo(member).canonicalFilePath();
            !file.isEmpty() && !listed.contains(file))
            loaded.files << *listed.insert(file);
    }
    return loaded;
}

LoadedFile loadFile(const FileRequest &request, Task &task)
{
    return loadFile(request, task, std::make_shared<GdalHelper>());
}

QString pathOfArgument(const QString &argument)
{
    const QString path = splitArgument(argument).first;
    return QFileInfo::exists(path) ? path : path.section(":/", 0, 0);
}

QStringList fileDialogFilters()
{
    const QString terrain =
        "*.h5 *.hdf5 *.he5 *.nc *.grd *.bag *.tif *.tiff *.dem *.asc *.xyz *.hgt *.dt0 "
        "*.dt1 *.dt2 *.lbl *.img *.cub *.png *.vrt";
    const QString orbits = "*.h5 *.hdf5 *.csv *.dat *.txt *.json *.slf *.gz *.ke? *.eq? *.oef "
                           "*.oem *.xml *.bsp *.tle *.3le *.kvn";
    const QString vectors = "*.gpkg *.shp *.geojson *.json *.gpx *.kml *.kmz *.fgb *.zip *.csv";
    const QString images = "*.tif *.tiff *.png *.jpg *.jpeg *.jp2";
    return {
        QString("Supported files (*.tellurion %1 %2 %3 %4)").arg(terrain, orbits, vectors, images),
        "Sessions (*.tellurion)",
        QString("Terrain (%1)").arg(terrain),
        QString("Images (%1)").arg(images),
        QString("Vectors (%1)").arg(vectors),
        QString("Orbits (%1)").arg(orbits),
        "All files (*)"};
}

} // namespace tellurion
