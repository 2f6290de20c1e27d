#include "core/terrain/quantity.h"

#include <cmath>

namespace tellurion {

Coloring Coloring::of(const std::function<QString(const char *)> &find)
{
    Coloring coloring{find("color_map"),
                      {},
                      find("color_classes").split(',', Qt::SkipEmptyParts),
                      find("color_noise").toDouble()};
    const QStringList ends = find("color_range").split(',');
    const std::pair range(ends.front().toDouble(), ends.back().toDouble());
    if (range.first < range.second && std::isfinite(range.second - range.first))
        coloring.range = range;
    return coloring;
}

QMap<QString, QString> Coloring::attributes() const
{
    QMap<QString, QString> all{
        {"color_map", colorMap},
        {"color_range", range ? QString::asprintf("%.9g,%.9g", range->first, range->second) : ""},
        {"color_classes", classes.join(',')},
        {"color_noise", noise > 0 ? QString::number(noise) : ""}};
    all.removeIf([](const auto &entry) { return entry.value().isEmpty(); });
    return all;
}

QString Quantity::label() const
{
    return unit.isEmpty() || unit == "1"
               ? title
               : QString("%1 (%2)").arg(title, unit == "degree" ? "°" : unit);
}

} // namespace tellurion
