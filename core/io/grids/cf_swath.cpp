#include "core/io/grids/cf_swath.h"

#include "core/geodata/swath.h"
#include "core/io/grids/cf_crs.h"
#include "core/io/grids/placing.h"
#include "core/io/reading/load_context.h"

#include <QRegularExpression>

#include <cmath>

namespace tellurion {
Direction kindOfCoordinate(const Variable &variable)
{
    static const QRegularExpression east("^(degrees?_?e(ast)?|(nav_|x)?lon(g|s|gitude)?(_\\w+)?)$",
                                         QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression north("^(degrees?_?n(orth)?|(nav_|x)?lat(s|itude)?(_\\w+)?)$",
                                          QRegularExpression::CaseInsensitiveOption);
    for (const QString &hint : {variable.attributes.text("units"),
                                variable.attributes.text("standard_name"), variable.name()}) {
        if (east.match(hint).hasMatch())
            return Direction::X;
        if (north.match(hint).hasMatch())
            return Direction::Y;
    }
    return Direction::Unknown;
}

namespace {

/// By their names if they have any, and else by their lengths.
std::optional<std::pair<int, int>> dimensionsSpanned(const Variable &places, const Variable &grid)
{
    const std::vector<int> own = longDimensions(places.shape);
    if (own.size() != 2)
        return {};
    const auto isAlike = [&](int mine, int theirs) {
        const QString name = places.axes[mine].section('/', -1);
        return places.shape[mine] == grid.shape[theirs]
               && (name.isEmpty() || grid.axes[theirs].isEmpty()
                   || name == grid.axes[theirs].section('/', -1));
    };
    for (const bool isSwapped : {false, true}) {
        for (int second = int(grid.shape.size()); second-- > 0;) {
            for (int first = second; first-- > 0;) {
                if (isAlike(own[int(isSwapped)], first) && isAlike(own[int(!isSwapped)], second))
                    return isSwapped ? std::pair(second, first) : std::pair(first, second);
            }
        }
    }
    return {};
}

std::optional<SwathPlaces> swathAmong(const VariableFile &file, const Variable &grid,
                                      const QStringList &paths)
{
    std::map<Direction, Variable> found;
    for (const QString &path : paths) {
        const std::optional<Variable> one = file.numericArray(path);
        if (one && dimensionsSpanned(*one, grid))
            found.emplace(kindOfCoordinate(*one), *one);
    }
    if (!found.contains(Direction::X) || !found.contains(Direction::Y)
        || found[Direction::X].shape != found[Direction::Y].shape)
        return {};
    const auto [first, second] = dimensionsSpanned(found[Direction::X], grid).value();
    return SwathPlaces{found[Direction::X],
                       found[Direction::Y],
                       {std::min(first, second), std::max(first, second)},
                       first > second};
}

std::vector<double> degreesIn(const Variable &coordinate, std::size_t count, double largest)
{
    std::vector<double> values(count);
    coordinate.read(Extent(coordinate.shape.size()), coordinate.shape, values);
    const std::optional<double> fill = coordinate.attributes.number("_FillValue");
    const double scale = coordinate.attributes.number("scale_factor").value_or(1);
    const double offset = coordinate.attributes.number("add_offset").value_or(0);
    for (double &value : values)
        value = value == fill || !(std::abs(value * scale + offset) <= largest)
                    ? NAN
                    : value * scale + offset;
    return values;
}

} // namespace

std::optional<SwathPlaces> findSwathPlaces(const VariableFile &file, const Variable &grid,
                                           const LoadContext &context)
{
    constexpr int mostNeighbours = 2000;
    if (context.request.overrides.contains("cell-size"))
        return {};
    std::optional<SwathPlaces> found = swathAmong(file, grid, pathsOfCoordinates(file, grid));
    for (QString group = grid.path; !found && group != "/";) {
        group = '/' + group.section('/', 1, -2);
        QStringList beside;
        // HDF-EOS and VIIRS keep them in a group of their own.
        for (const QString &holder :
             {group, pathIn(group, "Geolocation Fields"), pathIn(group, "geolocation_data"),
              pathIn(group, "navigation_data")}) {
            for (const QString &name :
                 file.namesIn(holder)
                     .filter(
                         QRegularExpression("lon|lat", QRegularExpression::CaseInsensitiveOption))
                     .mid(0, mostNeighbours))
                beside << pathIn(holder, name);
        }
        found = swathAmong(file, grid, beside);
    }
    return found;
}

Resampler resamplerFor(const SwathPlaces &places, RasterFacts &facts, LoadContext &context)
{
    const std::int64_t count = facts.columns * facts.rows;
    if (count > Swath::mostSamples)
        context.fail(QString("the swath has %1 samples; the limit is %2.")
                         .arg(count)
                         .arg(Swath::mostSamples));
    const std::vector<double> longitudes = degreesIn(places.longitudes, count, 720);
    const std::vector<double> latitudes = degreesIn(places.latitudes, count, 90);
    std::vector<MapPoint> points(count);
    for (std::int64_t i = 0; i < count; ++i) {
        const std::int64_t stored =
            places.isTransposed ? i % facts.columns * facts.rows + i / facts.columns : i;
        points[i] = std::isnan(longitudes[stored] + latitudes[stored])
                        ? MapPoint{NAN, NAN}
                        : MapPoint{longitudes[stored], latitudes[stored]};
    }
    context.files << places.longitudes.files << places.latitudes.files;
    std::shared_ptr<const Swath> swath;
    try {
        swath = std::make_shared<const Swath>(points, facts.columns, context.task);
    } catch (const Error &error) {
        context.task.throwIfCancelled();
        context.fail(error.message());
    }
    // Only the body and the datum of this place count.
    facts.placement = Placement{{0, 0}, {1e-6, 0}, {0, -1e-6}};
    facts.xyUnits = "degrees";
    const std::optional<CrsFacts> own = describeCrs(facts.crs);
    if (!(own && own->degreesPerUnit))
        facts.crs = facts.bodyRadiusMetres ? "" : "EPSG:4326";
    return [swath, path = context.path](const std::shared_ptr<GridSource> &samples) {
        if (!samples->description().georeference.isDegrees)
            throw Error(path
                        + ": its places are longitudes and latitudes, so its ⟦crs⟧ must be one in "
                          "degrees.");
        return Swath::resample(swath, *samples, samples->description().georeference);
    };
}

} // namespace tellurion
