#include "app/bench_case.h"
#include "app/invocation.h"
#include "core/base/host.h"
#include "core/io/bodies/hdf5_bodies.h"
#include "core/orbits/population.h"

#include <QElapsedTimer>
#include <QProcess>
#include <QTemporaryDir>

#include <sys/resource.h>

namespace tellurion {
namespace {

double childrenCpuSeconds()
{
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return double(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec)
           + 1e-6 * double(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

std::vector<QJsonObject> measureWholeCommand(Invocation &invocation)
{
    const DeviceInfo device = invocation.openDevice(Precision::Fp64)->info();
    const qint64 count =
        invocation.integer("count", 1, 100'000'000).value_or(device.isGpu ? 1'500'000 : 100'000);
    const QTemporaryDir folder;
    const QString input = folder.filePath("bodies.h5");
    writeBodiesFile(input, generatePopulation(Population::Catalog, count, 1, invocation.task()));

    std::vector<QJsonObject> results;
    for (const auto &[label, arguments] :
         {std::pair<QString, QStringList>(
              "propagate for 10 years on " + device.id,
              {"propagate", "--to", "2036-01-01", "--device", device.id}),
          {"propagate for no time on the CPU",
           {"propagate", "--to", "JD2461041.5", "--device", "cpu"}},
          {"baseline: import, which only reads and writes the file", {"import"}}}) {
        results.push_back(
            timeCommand(label, arguments + QStringList{input, "-o", folder.filePath("out.h5")}));
        results.back()["bodies"] = count;
    }
    return results;
}

} // namespace

QJsonObject timeCommand(const QString &label, const QStringList &arguments)
{
    const double cpuBefore = childrenCpuSeconds();
    QElapsedTimer timer;
    timer.start();
    QProcess child;
    child.start(Host::get().probeProgram, arguments);
    if (!child.waitForFinished(-1) || child.exitCode() != 0)
        throw Error(label + " failed: " + child.readAllStandardError().trimmed());
    return {{"label", label},
            {"seconds", double(timer.nsecsElapsed()) * 1e-9},
            {"cpu_seconds", childrenCpuSeconds() - cpuBefore}};
}

BenchCase commandBench()
{
    return {"command",
            "The whole command propagate, from an HDF5 file to another.",
            {{{"count"}, "N", "The number of bodies."}},
            measureWholeCommand};
}

} // namespace tellurion
