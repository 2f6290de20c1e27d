#pragma once

#include "operations/operation.h"
#include "operations/propagate.h"
#include "tests/support/tables.h"

namespace tellurion::test {

inline std::vector<float> cellsOf(const GridArrays &grids, std::size_t layer)
{
    const std::span<float> cells = grids.kept().at(layer).cells();
    return {cells.begin(), cells.end()};
}

/// Runs an operation on the CPU, on data in memory.
inline Result performOn(const QString &operation, const std::map<QString, Data> &inputs,
                        const Arguments &arguments = {},
                        const Environment &where = {
                            .device = "cpu", .keepsGrids = true, .keepsStreams = true})
{
    Call call{arguments};
    for (const auto &[name, data] : inputs)
        call.inputs[name] = {OpenedFiles{{}, {}, {{0, name, data}}, {}, name}};
    Task task;
    return perform(operation, call, where, task);
}

inline std::vector<Approach> approachesOf(const std::shared_ptr<const Bodies> &bodies,
                                          const Arguments &arguments, Task &task,
                                          const Environment &where = {.device = "cpu"},
                                          const Settings &settings = {})
{
    const Call call{arguments,
                    {{"data", {OpenedFiles{{}, {}, {{0, "bodies", bodies}}, {}, "bodies"}}}},
                    {},
                    {settings, {}}};
    return std::any_cast<Approaches>(perform("approaches", call, where, task).detail).list;
}

inline double figureOf(const Result &result, const QString &key)
{
    return toJsonObject(result.figures)[key].toDouble(NAN);
}

} // namespace tellurion::test
