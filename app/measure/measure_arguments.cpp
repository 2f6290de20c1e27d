#include "app/measure/measure_arguments.h"

#include "app/terminal.h"
#include "core/io/load.h"
#include "core/io/pyramid_cache.h"
#include "core/io/pyramid_file.h"

#include <QFileInfo>
#include <QJsonDocument>

#include <cmath>

namespace tellurion {
namespace {

std::optional<MapPoint> parsePoint(const QString &text)
{
    const QStringList parts = text.split(',');
    bool isX = false;
    bool isY = false;
    const MapPoint point{parts.value(0).toDouble(&isX), parts.value(1).toDouble(&isY)};
    constexpr double largest = 1e15;
    if (parts.size() != 2 || !isX || !isY || !(std::hypot(point.x, point.y) < largest))
        return {};
    return point;
}

} // namespace

MapPoint pointArgument(const Invocation &invocation, const QString &flag)
{
    const std::optional<MapPoint> point = parsePoint(invocation.text(flag));
    if (!point)
        throw UsageError(QString("--%1 takes X,Y, such as -119.53,37.75, not \"%2\".")
                             .arg(flag, invocation.text(flag)));
    return *point;
}

std::optional<MapRegion> pointPairArgument(const Invocation &invocation, const QString &flag)
{
    if (!invocation.has(flag))
        return {};
    const QString text = invocation.text(flag);
    const std::optional<MapPoint> first = parsePoint(text.section(':', 0, 0));
    const std::optional<MapPoint> second = parsePoint(text.section(':', 1));
    if (!first || !second)
        throw UsageError(QString("--%1 takes two points, X,Y:X,Y, not \"%2\".").arg(flag, text));
    return MapRegion{*first, *second};
}

Time requiredTime(const Invocation &invocation)
{
    const std::optional<Time> time = invocation.time("time");
    if (!time)
        throw UsageError("--sun-hours needs the day, such as --time 2026-06-21.");
    return *time;
}

const Operand &measuredFile(const Invocation &invocation)
{
    const std::vector<Operand> &operands = invocation.operands();
    if (operands.empty())
        throw UsageError("measure needs a terrain FILE.");
    if (operands.size() > 1 && !invocation.has("against") && !invocation.has("sky"))
        throw UsageError(
            QString("measure takes one FILE, and \"%1\" is a second.").arg(operands[1].text));
    return operands.front();
}

QString outputArgument(const Invocation &invocation, const QString &flag,
                       const QStringList &suffixes)
{
    if (!invocation.has(flag))
        return {};
    const QFileInfo output(invocation.text(flag));
    if (!suffixes.contains(output.suffix(), Qt::CaseInsensitive))
        throw UsageError(QString("%1: this result is written to a name that ends in .%2.")
                             .arg(output.filePath(), suffixes.join(" or .")));
    for (const auto &inputs : {invocation.operands(), invocation.fileValues("against")}) {
        for (const Operand &input : inputs) {
            if (output.exists() && output == QFileInfo(pathOfArgument(input.text)))
                throw UsageError(output.filePath() + ": the result would replace an input.");
        }
    }
    return output.filePath();
}

std::shared_ptr<const Terrain> openTerrain(const Operand &file, Task &task)
{
    const LoadedFile loaded = loadFile({file.text, file.overrides}, task);
    const std::size_t count = loaded.grids.size() + loaded.pyramids.size();
    if (count == 0)
        throw Error(file.text + ": there is no terrain in it to measure.");
    if (count > 1) {
        QStringList arguments;
        for (const StoredPyramid &pyramid : loaded.pyramids)
            arguments << pyramid.path + ':' + pyramid.group;
        throw Error(QString("%1: it holds %2 terrains. Name one: %3")
                        .arg(file.text, QString::number(count), arguments.join(", ")));
    }
    if (!loaded.grids.empty())
        return loadTerrain(*loaded.grids[0], task);
    const StoredPyramid &pyramid = loaded.pyramids[0];
    return openPyramid(hdf5::open(hdf5::openFile(pyramid.path), pyramid.group));
}

QJsonValue orNull(std::optional<double> value)
{
    return value && std::isfinite(*value) ? QJsonValue(*value) : QJsonValue();
}

QJsonObject toJsonObject(const Results &results)
{
    QJsonObject object;
    for (const auto &[key, value] : results)
        object.insert(key, value);
    return object;
}

void printResults(const Invocation &invocation, const Results &results)
{
    if (invocation.has("json")) {
        print(QJsonDocument(toJsonObject(results)));
        return;
    }
    QList<QStringList> rows;
    for (const auto &[key, value] : results) {
        rows.append({key, value.isDouble() ? QString::number(value.toDouble(), 'g', 10)
                                           : value.toString("null")});
    }
    printTable(rows);
}

} // namespace tellurion
