#include "core/io/glacier_samples.h"

#include "core/geodata/vectors.h"
#include "core/io/points/stored_points.h"
#include "core/terrain/computed_grid.h"
#include "core/terrain/grid_mapping.h"

#include <glm/glm.hpp>
#include <glm/gtc/noise.hpp>

namespace tellurion {
namespace {

constexpr double valleyCellMetres = 25;
constexpr MapPoint valleyCorner{640'000, 5'190'000};
constexpr double glacierHead = 900; ///< metres east of that corner
constexpr double glacierSnout = 7000;
constexpr int glacierYears = 20;

/// Metres south of the corner.
double valleyAxisAt(double east)
{
    return 2900 + 420 * std::sin(east / 1150);
}

double glacierHalfWidthAt(double east)
{
    const double along = std::clamp((east - glacierHead) / (glacierSnout - glacierHead), 0.0, 1.0);
    return 2300 * std::sqrt(along * (1 - along)) * (1 - 0.7 * along);
}

/// 1 on the glacier's axis, and 0 from its edge on.
double iceShareAt(glm::dvec2 place)
{
    const double across =
        (place.y - valleyAxisAt(place.x)) / std::max(glacierHalfWidthAt(place.x), 1e-9);
    return std::max(1 - across * across, 0.0) * std::min(glacierHalfWidthAt(place.x) / 350, 1.0);
}

double valleyHeightAt(glm::dvec2 place, int years)
{
    const double aside = std::abs(place.y - valleyAxisAt(place.x));
    const double ice = iceShareAt(place);
    double crags = 0;
    for (int octave = 0; octave < 5; ++octave)
        crags += (0.4 - std::abs(glm::perlin(place * std::ldexp(1 / 1700.0, octave))))
                 * std::ldexp(420, -octave);
    const double rock = 3300 - 0.15 * place.x + 900 * glm::smoothstep(0.0, 2500.0, aside)
                        + crags * (0.08 + glm::smoothstep(500.0, 1700.0, aside));
    const double surveyError = 1.2 * glm::perlin(glm::dvec3(place / 130.0, 0.5 + 7 * years));
    return rock + ice * (120 - years * 3.5 * (place.x - 1500) / glacierSnout) + surveyError;
}

std::shared_ptr<GridSource> valleyGrid(const QString &name,
                                       const std::function<double(glm::dvec2)> &valueAt)
{
    const GridDescription grid{name + " (synthetic)",
                               320,
                               232,
                               {.origin = valleyCorner,
                                .columnStep = {valleyCellMetres, 0},
                                .rowStep = {0, -valleyCellMetres},
                                .crs = describeCrs("EPSG:32632").value().wkt,
                                .verticalDatum = {}},
                               {}};
    return computedGrid(grid, [valueAt](std::int64_t column, std::int64_t row) {
        return float(valueAt(glm::dvec2(column, row) * valleyCellMetres));
    });
}

std::shared_ptr<GridSource> valleyAfter(int years, const QString &name)
{
    return valleyGrid(name, [years](glm::dvec2 place) { return valleyHeightAt(place, years); });
}

double glacierSpeedAt(glm::dvec2 place)
{
    const double ice = iceShareAt(place);
    return ice > 0 ? 1 + ice * 160 * std::exp(-std::pow((place.x - 4200) / 2000, 2)) : NAN;
}

/// Six tracks over the ground of 2010, a little out of place, and now and then on a cloud.
std::shared_ptr<const PointSet> glacierAltimetry(LoadContext &context)
{
    const glm::dvec3 offset(9, -6, 1.5);
    const PointOptions options(context);
    StoredPoints points{{}, {}, {{"height"}, {"quality"}}};
    points.columns[0].packing.name = "altimetry (synthetic)";
    points.columns[0].packing.crs = "EPSG:32632";
    if (!options.columns.isEmpty()
        || std::ranges::count(options.filters, "quality", &PointOptions::Filter::column)
               < std::ssize(options.filters))
        context.fail("of its columns, only quality can be named, with ⟦keep⟧.");
    for (int track = 0; track < 6; ++track) {
        for (int shot = 0; shot < 1100; ++shot) {
            const glm::dvec2 place(400 + 1250 * track + 0.7 * shot, 100 + 5 * shot);
            const bool isCloud = glm::perlin(place / 90.0) > 0.45;
            if (!std::ranges::all_of(options.filters, [&](const auto &filter) {
                    return filter.passes(double(isCloud));
                }))
                continue;
            points.x.push_back(valleyCorner.x + place.x + offset.x);
            points.y.push_back(valleyCorner.y - place.y + offset.y);
            points.columns[0].values.push_back(
                float(valleyHeightAt(place, 10) + offset.z + (isCloud ? 150 : 0)));
            points.columns[1].values.push_back(float(isCloud));
        }
    }
    return interpretPoints(std::move(points), context);
}

Vectors glacierOutline()
{
    constexpr int corners = 120;
    std::vector<MapPoint> ring;
    for (int i = 0; i <= corners; ++i) {
        const double angle = 2 * M_PI * (i % corners) / corners;
        const double east = std::lerp(glacierHead, glacierSnout, (1 - std::cos(angle)) / 2);
        const double south =
            valleyAxisAt(east) + std::copysign(glacierHalfWidthAt(east), std::sin(angle));
        ring.push_back({valleyCorner.x + east, valleyCorner.y - south});
    }
    Vectors outline{.name = "outline (synthetic)", .crs = "EPSG:32632", .fields = {"name"}};
    outline.add(Vectors::Kind::Shell, ring, {"Synthetic glacier"});
    return outline;
}

} // namespace

QStringList glacierSampleNames()
{
    return {"sample:glacier-2000",   "sample:glacier-2020",     "sample:glacier-outline",
            "sample:glacier-speed",  "sample:glacier-vx",       "sample:glacier-vy",
            "sample:glacier-series", "sample:glacier-altimetry"};
}

bool loadGlacierSample(LoadContext &context, LoadedFile &loaded)
{
    const QString &argument = context.request.argument;
    if (!glacierSampleNames().contains(argument))
        return false;
    const QString kind = argument.section('-', 1);
    if (kind == "outline") {
        loaded.vectors = std::make_shared<Vectors>(glacierOutline());
    } else if (kind == "altimetry") {
        loaded.points = glacierAltimetry(context);
    } else if (kind == "speed" || kind.startsWith('v')) {
        loaded.use = Use::Values;
        context.title =
            kind == "speed" ? "Ice speed" : QString("Ice velocity along ") + kind.back();
        context.unit = "m/yr";
        loaded.grids.push_back(valleyGrid(kind, [kind](glm::dvec2 place) {
            const glm::dvec2 way = glm::normalize(
                glm::dvec2(1, valleyAxisAt(place.x - 0.5) - valleyAxisAt(place.x + 0.5)));
            return glacierSpeedAt(place) * (kind == "vx" ? way.x : kind == "vy" ? way.y : 1);
        }));
    } else if (kind == "series") {
        const auto openStep = [](int step) { return valleyAfter(2 * step, "glacier"); };
        const int step = context.request.step().value_or(0);
        if (step > glacierYears / 2)
            context.fail("⟦step⟧ takes 0 to 10.");
        loaded.grids.push_back(openStep(step));
        context.hasDimensions = true;
        for (int year = 0;
             context.request.followsClock && !context.request.step() && year <= glacierYears;
             year += 2)
            context.dates.push_back(Time::parse(QString("%1-09-01").arg(2000 + year)).value());
        context.openStep = openStep;
    } else {
        loaded.grids.push_back(valleyAfter(kind.toInt() - 2000, kind));
    }
    return true;
}

} // namespace tellurion
