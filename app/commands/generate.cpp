#include "app/invocation.h"
#include "core/base/error.h"
#include "core/io/bodies/hdf5_bodies.h"
#include "core/io/pyramids/pyramid_file.h"
#include "core/orbits/population.h"
#include "core/terrain/terrain_generator.h"

#include <unistd.h>

namespace tellurion {
namespace {

void refuseFlags(const Invocation &invocation, const QStringList &flags, const QString &kind)
{
    for (const QString &flag : flags) {
        if (invocation.has(flag))
            throw UsageError(QString("--%1 does not apply to generate %2.").arg(flag, kind));
    }
}

void generateTerrain(Invocation &invocation, const QString &path, std::uint64_t seed)
{
    refuseFlags(invocation, {"count", "population"}, "terrain");
    const QString size = invocation.required("size").toLower();
    const qint64 columns = size.section('x', 0, 0).toLongLong();
    const qint64 rows = size.section('x', 1).toLongLong();
    if (columns < 2 || rows < 2)
        throw UsageError("--size takes WxH, with at least 2 samples each way, such as 4096x4096.");
    writePyramidFile(path, *generatedTerrain(columns, rows, seed), invocation.task());
}

void generateOrbits(Invocation &invocation, const QString &path, std::uint64_t seed)
{
    refuseFlags(invocation, {"size"}, "orbits");
    invocation.required("count");
    const auto count = std::size_t(invocation.integer("count", 1, 100'000'000).value());
    const Population population = invocation.has("population")
                                      ? populationNamed(invocation.text("population"))
                                      : Population::Catalog;
    constexpr double gigabytesPerBody = 300e-9;
    const double gigabytes = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE)) * 1e-9;
    if (double(count) * gigabytesPerBody > gigabytes) {
        throw Error(QString("%1 bodies need about %2 GB of memory, and this machine has %3 GB")
                        .arg(count)
                        .arg(double(count) * gigabytesPerBody, 0, 'f', 1)
                        .arg(gigabytes, 0, 'f', 1));
    }
    writeBodiesFile(path, generatePopulation(population, count, seed, invocation.task()));
}

void runGenerate(Invocation &invocation)
{
    const QStringList operands = invocation.operands();
    const QString kind = operands.size() == 1 ? operands.front() : QString();
    if (kind != "terrain" && kind != "orbits")
        throw UsageError("say what to generate: terrain or orbits.");
    const QString path = invocation.required("output");
    if (!path.endsWith(".h5", Qt::CaseInsensitive) && !path.endsWith(".hdf5", Qt::CaseInsensitive))
        throw UsageError(QString("generate writes HDF5, so %1 should end in .h5.").arg(path));
    const qint64 seed =
        invocation.integer("seed", 0, std::numeric_limits<qint64>::max()).value_or(1);
    (kind == "terrain" ? generateTerrain : generateOrbits)(invocation, path, seed);
}

} // namespace

Command generateCommand()
{
    return {.name = "generate",
            .arguments =
                "terrain --size WxH | orbits --count N [--population P] [--seed N] -o OUT.h5",
            .summary = "Make a synthetic terrain or catalogue of any size.",
            .flags = {{{"o", "output"}, "OUT.h5", "The file to write."},
                      {{"size"}, "WxH", "Columns and rows of the terrain."},
                      {{"count"}, "N", "The number of small bodies."},
                      {{"population"}, "P", "catalog (the default), belt or oort."},
                      {{"seed"}, "N", "The same seed gives the same data. The default is 1."}},
            .runsKernels = true,
            .run = runGenerate};
}

} // namespace tellurion
