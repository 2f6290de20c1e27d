#pragma once

#include <QJsonObject>

#include <cmath>
#include <optional>
#include <vector>

namespace tellurion {

/// An operation's figures under the names that users know, in the order in which they are printed.
using Report = std::vector<std::pair<QString, QJsonValue>>;

/// A number that is missing or not finite is null.
inline QJsonValue orNull(std::optional<double> value)
{
    return value && std::isfinite(*value) ? QJsonValue(*value) : QJsonValue();
}

inline QJsonObject toJsonObject(const Report &report)
{
    QJsonObject object;
    for (const auto &[key, value] : report)
        object.insert(key, value);
    return object;
}

} // namespace tellurion
