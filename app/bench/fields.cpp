#include "app/bench_case.h"
#include "app/invocation.h"
#include "core/io/bodies/hdf5_bodies.h"
#include "core/io/hdf5/hdf5.h"
#include "core/orbits/population.h"

#include <QFileInfo>
#include <QTemporaryDir>

#include <glm/trigonometric.hpp>

#include <random>

namespace tellurion {
namespace {

/// Uniform over the sky and over 2026, in no order.
QByteArray surveyLog(qint64 count)
{
    std::mt19937_64 random(1);
    std::uniform_real_distribution<double> unit;
    QByteArray text = "mjd_utc,ra_deg,dec_deg,radius_deg\n";
    for (qint64 row = 0; row < count; ++row) {
        for (const double number : {61041 + 365 * unit(random), 360 * unit(random),
                                    glm::degrees(std::asin(2 * unit(random) - 1))})
            text += QByteArray::number(number, 'f', 6) + ',';
        text += "1.75\n";
    }
    return text;
}

std::vector<QJsonObject> measureFields(Invocation &invocation)
{
    const DeviceInfo device = invocation.openDevice(Precision::Fp64)->info();
    const qint64 bodies =
        invocation.integer("count", 1, 100'000'000).value_or(device.isGpu ? 1'500'000 : 50'000);
    const qint64 fields =
        invocation.integer("fields", 10, 10'000'000).value_or(device.isGpu ? 100'000 : 10'000);
    const QTemporaryDir folder;
    const QString input = folder.filePath("bodies.h5");
    const QString log = folder.filePath("fields.csv");
    const QString output = folder.filePath("found.h5");
    writeBodiesFile(input, generatePopulation(Population::Catalog, bodies, 1, invocation.task()));

    std::vector<QJsonObject> results;
    const auto time = [&](const QString &prefix, const QString &id, qint64 count) {
        QStringList arguments{"ephemeris", input, "--site", "X05", "--device", id, "-o", output};
        if (count == 1) {
            arguments << "--from"
                      << "2027-01-01"
                      << "--field"
                      << "100,23,1.75";
        } else {
            writeFile(log, surveyLog(count));
            arguments << "--fields" << log << "--limit"
                      << "21";
        }
        const QString what = count == 1
                                 ? "one field a year from the epoch"
                                 : QString("%1 fields over a year, to magnitude 21,").arg(count);
        QJsonObject result = timeCommand(prefix + what + " on " + id, arguments);
        result["bodies"] = bodies;
        result["rows"] = qint64(hdf5::shapeOf(hdf5::open(hdf5::openFile(output), "ra_deg")).at(0));
        result["output_mb"] = double(QFileInfo(output).size()) / 1e6;
        QFile::remove(output);
        results.push_back(result);
    };
    for (const qint64 count : {qint64(1), fields / 10, fields})
        time({}, device.id, count);
    if (device.backend != "cpu" && !invocation.has("no-cpu")) {
        for (const qint64 count : {qint64(1), fields})
            time("baseline: ", "cpu", count);
    }
    return results;
}

} // namespace

BenchCase fieldsBench()
{
    return {"fields",
            "The whole command ephemeris, for one field and for a survey's year, HDF5 in and out.",
            {{{"count"}, "N", "The number of bodies."},
             {{"fields"}, "N", "The number of fields. A tenth of them is timed too."},
             {{"no-cpu"}, "", "Leave out the CPU's run of the fields."}},
            measureFields};
}

} // namespace tellurion
