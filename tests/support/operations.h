#pragma once

#include "operations/operation.h"
#include "tests/support/tables.h"

namespace tellurion::test {

inline std::vector<float> cellsOf(const GridArrays &grids, std::size_t layer)
{
    const std::span<float> cells = grids.kept().at(layer).cells();
    return {cells.begin(), cells.end()};
}

/// Runs an operation on the CPU, on data in memory.
inline Result performOn(const QString &operation, const std::map<QString, Data> &inputs,
                        const Arguments &arguments = {})
{
    Call call{arguments};
    for (const auto &[name, data] : inputs)
        call.inputs[name] = {OpenedFiles{{}, {}, {{0, name, data}}, {}, name}};
    Task task;
    return perform(operation, call, {.device = "cpu", .keepsGrids = true, .keepsStreams = true},
                   task);
}

inline double figureOf(const Result &result, const QString &key)
{
    return toJsonObject(result.figures)[key].toDouble(NAN);
}

} // namespace tellurion::test
