#include "app/bench_case.h"
#include "app/invocation.h"

#include <sys/resource.h>

namespace tellurion {
namespace {

QJsonObject timeRisk(const QString &label, const QString &device, qint64 clones)
{
    QJsonObject result =
        timeCommand(label + device, {"risk", "sample:2024-yr4", "--to", "2033-01-01", "--clones",
                                     QString::number(clones), "--device", device});
    rusage children{};
    getrusage(RUSAGE_CHILDREN, &children);
    result["clones"] = clones;
    result["clones_per_s"] = double(clones) / result["seconds"].toDouble();
    result["clones_per_cpu_s"] = double(clones) / result["cpu_seconds"].toDouble();
    result["most_host_memory_so_far_mb"] = 1024e-6 * double(children.ru_maxrss);
    return result;
}

std::vector<QJsonObject> measureRisk(Invocation &invocation)
{
    const DeviceInfo device = invocation.openDevice(Precision::Fp64)->info();
    const qint64 clones =
        invocation.integer("count", 1, 4'000'000'000).value_or(device.isGpu ? 1'000'000 : 100'000);
    std::vector<QJsonObject> results;
    if (device.id != "cpu")
        results.push_back(timeRisk("baseline: risk on ", "cpu", std::min<qint64>(clones, 100'000)));
    results.push_back(timeRisk("risk on ", device.id, clones));
    return results;
}

} // namespace

BenchCase riskBench()
{
    return {"risk",
            "The whole command risk on clones of 2024 YR4 up to 2033, beside the CPU.",
            {{{"count"}, "N", "The number of bodies."}},
            measureRisk};
}

} // namespace tellurion
