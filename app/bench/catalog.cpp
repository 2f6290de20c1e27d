#include "app/bench_case.h"
#include "app/invocation.h"
#include "core/io/load.h"

#include <QTemporaryFile>
#include <QTextStream>

#include <ctime>
#include <random>

namespace tellurion {
namespace {

void writeCatalog(QFile &file, qint64 rows, Task &task)
{
    std::mt19937 random(1);
    std::uniform_real_distribution<double> unit;
    std::array<char, 256> line{};
    for (qint64 row = 0; row < rows; ++row) {
        if (row % 65536 == 0)
            task.report("Writing a catalogue", double(row) / double(rows));
        const int length =
            std::snprintf(line.data(), line.size(),
                          "K25X01A 15.25  0.15 K25BL %9.5f  %9.5f  %9.5f  %9.5f  %9.7f  0.20000000 "
                          "%11.7f%63s(%-27lld20260101\n",
                          360 * unit(random), 360 * unit(random), 360 * unit(random),
                          30 * unit(random), 0.4 * unit(random), 2 + unit(random), "", row + 1);
        if (file.write(line.data(), length) != length)
            throw Error(file.fileName() + ": cannot write the file: " + file.errorString());
    }
    file.flush();
}

/// The obvious way, and less work: it reads the six elements but computes no state.
std::size_t readWithTextStream(const QString &path)
{
    QFile file(path);
    file.open(QIODevice::ReadOnly);
    QTextStream stream(&file);
    std::vector<std::pair<QString, std::array<double, 6>>> rows;
    for (QString line; stream.readLineInto(&line);) {
        const auto field = [&](int start, int width) { return line.mid(start, width).toDouble(); };
        rows.emplace_back(line.mid(166, 28).trimmed(),
                          std::array{field(26, 9), field(37, 9), field(48, 9), field(59, 9),
                                     field(70, 9), field(92, 11)});
    }
    return rows.size();
}

QJsonObject timedReading(const QString &label, const std::function<std::size_t()> &read)
{
    const std::clock_t start = std::clock();
    std::size_t rows = 0;
    const double seconds = secondsOf([&] { rows = read(); });
    return {{"label", label},
            {"rows", qint64(rows)},
            {"wall_s", seconds},
            {"cpu_s", double(std::clock() - start) / CLOCKS_PER_SEC}};
}

std::vector<QJsonObject> measureReading(Invocation &invocation)
{
    QTemporaryFile file;
    if (!file.open())
        throw Error("cannot make a temporary file: " + file.errorString());
    writeCatalog(file, invocation.integer("rows", 1, 100'000'000).value_or(1'500'000),
                 invocation.task());
    return {
        timedReading("MPCORB to states",
                     [&] { return loadFile({file.fileName()}, invocation.task()).bodies.size(); }),
        timedReading("baseline: QTextStream to elements",
                     [&] { return readWithTextStream(file.fileName()); })};
}

} // namespace

BenchCase catalogBench()
{
    return {.name = "catalog",
            .summary = "Reads a made-up catalogue in the format of MPCORB.DAT.",
            .flags = {{{"rows"}, "N", "Rows of the catalogue. The default is 1500000."}},
            .run = measureReading};
}

} // namespace tellurion
