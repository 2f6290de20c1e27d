#pragma once

#include "python/native/binding.h"

namespace tellurion::python {

/// Of float32 or float64, with any strides.
using AnyArray = nb::ndarray<nb::ro, nb::device::cpu>;
using AttributeValues = std::map<QString, std::variant<QString, std::vector<double>>>;
/// By name: the array, the names of its dimensions, and its attributes.
using Variables = std::map<QString, std::tuple<AnyArray, QStringList, AttributeValues>>;

Dataset pointsOfVariables(const Variables &variables, const QString &name, const Texts &overrides,
                          Task &task);
/// The variable "samples", placed by the others or by GDAL's six numbers.
Dataset gridOfVariables(const Variables &variables, const QString &name,
                        const std::optional<std::array<double, 6>> &transform,
                        const Texts &overrides, Task &task);

} // namespace tellurion::python
