#include "core/stage/layer_style.h"

#include "core/base/error.h"
#include "core/geodata/point_set.h"
#include "core/geodata/raster.h"
#include "core/stage/map_camera.h"
#include "core/table/report.h"
#include "core/text/numbers.h"

#include <algorithm>

#include <QRegularExpression>

namespace tellurion {

ValuesStyle::ValuesStyle(const Values &values, const Settings &layer)
    : ValuesStyle(values.quantity, {values.grid().minMetres(), values.grid().maxMetres()}, layer)
{
}

ValuesStyle::ValuesStyle(const Quantity &quantity, Interval extremes, const Settings &layer)
    : title(layer[setting::layerTitle].value_or(quantity.label())),
      classes(quantity.coloring.classes)
{
    const Coloring &own = quantity.coloring;
    std::optional<Interval> range =
        classes.isEmpty() ? layer[setting::layerColorRange] : std::nullopt;
    range = range ? range : own.range;
    std::tie(low, high) = range.value_or(extremes);
    isLog = layer[setting::layerScale] == Scale::Log && high > 0 && classes.isEmpty();
    if (isLog && low <= 0)
        low = high / 1000;
    // A change, which goes well to both sides of nothing.
    const bool diverges = range ? low == -high : std::min(-low, high) > 0.2 * std::max(-low, high);
    const QString name = mapName = !layer.isAuto(setting::layerColorMap)
                                       ? layer[setting::layerColorMap].text
                                   : ColorMap::names().contains(own.colorMap) ? own.colorMap
                                   : diverges                                 ? "vik"
                                                                              : "viridis";
    const ColorMap map = colors = ColorMap::named(name);
    if ((name == "vik" || name == "change") && !range && low < 0 && high > 0)
        low = -(high = std::max(-low, high));
    if (low >= high)
        high = low + std::max(1.0, std::abs(low));
    // No change must never look like a gain or a loss, whatever the range.
    const bool hasMiddle = name == "change" && !isLog;
    if (const double reach = 2 * std::max(-low, high); hasMiddle && low != -high)
        colors = map.part(0.5 + low / reach, 0.5 + high / reach);
    for (int i = 0; i < ColorMap::size && name == own.colorMap; ++i) {
        if (std::abs(valueAt((i + 0.5) / ColorMap::size)) < own.noise)
            colors.colors[i] = map.at(hasMiddle ? 0.5 : low / (low - high));
    }
    if (layer[setting::layerReverse])
        std::ranges::reverse(colors.colors);
    if (const auto wanted = layer[setting::layerClasses]; wanted && classes.isEmpty())
        classify(*wanted, extremes, !isLog && (name == "vik" || name == "change"),
                 layer[setting::layerReverse]);
}

void ValuesStyle::classify(const std::vector<double> &wanted, Interval extremes, bool isDiverging,
                           bool isReversed)
{
    edges = wanted;
    if (wanted.size() == 1) {
        edges.resize(std::size_t(wanted[0]) + 1);
        for (std::size_t i = 0; i < edges.size(); ++i)
            edges[i] = valueAt(double(i) / wanted[0]);
    } else {
        if (extremes.first < edges.front())
            edges.insert(edges.begin(), -HUGE_VAL);
        if (extremes.second > edges.back() || edges.size() == 2)
            edges.push_back(HUGE_VAL);
    }
    const auto count = int(edges.size()) - 1;
    const auto losses =
        int(std::count_if(edges.begin() + 1, edges.end(), [](double upper) { return upper <= 0; }));
    const auto gains =
        int(std::count_if(edges.begin(), edges.end() - 1, [](double lower) { return lower >= 0; }));
    const ColorMap map = ColorMap::named(mapName);
    for (int i = 0; i < count; ++i) {
        const int fromZero = i < losses ? i - losses : std::max(i + 1 + gains - count, 0);
        const double share =
            isDiverging ? 0.5 + 0.5 * fromZero / std::max({losses, gains, 1}) : i / (count - 1.0);
        colors.colors[i] = map.at(isReversed ? 1 - share : share);
    }
}

glm::vec3 ValuesStyle::colorOf(double value) const
{
    if (!edges.empty())
        return colors.colors[std::ranges::count_if(
            breaks(), [&](double edge) { return float(value) >= float(edge); })];
    const double share = isLog ? std::log(std::max(value / low, 1.0)) / std::log(high / low)
                               : (value - low) / (high - low);
    return colors
        .colors[std::size_t(std::clamp(share * ColorMap::size, 0.0, ColorMap::size - 1.0))];
}

FeatureValues::FeatureValues(const Vectors &vectors, const QString &field)
{
    constexpr qsizetype mostClasses = 16;
    const qsizetype index = vectors.labelField(field).value();
    quantity.title = titleOfKey(vectors.fields[index]);
    QStringList texts;
    for (std::size_t feature = 0; feature < vectors.featureCount; ++feature) {
        const QString &text = texts.emplace_back(vectors.attribute(feature, index).trimmed());
        values.push_back(float(parseNumber(text.toStdString()).value_or(NAN)));
        if (std::isnan(values.back())
            && !QStringList{"", "nan", "na", "null"}.contains(text, Qt::CaseInsensitive))
            quantity.coloring.colorMap = "batlow";
    }
    if (quantity.coloring.colorMap.isEmpty()) {
        static const QRegularExpression change(
            "^(total|net|rate|mass|mean)_m(3|_we_per_year|_per_year)?$");
        quantity.coloring.colorMap = field.contains(change) ? "change" : "";
        return;
    }
    QStringList &classes = quantity.coloring.classes = texts;
    classes.removeDuplicates();
    classes.removeAll({});
    classes.sort();
    if (classes.size() > mostClasses)
        throw Error(QString("%1 of %2 has %3 different texts, and colours tell %4 apart. Colour by "
                            "a number, or label them.")
                        .arg(field, vectors.name, QString::number(classes.size()),
                             QString::number(mostClasses)));
    std::ranges::transform(texts, values.begin(), [&](const QString &text) {
        return text.isEmpty() ? NAN : float(classes.indexOf(text));
    });
}

ValuesStyle FeatureValues::styleFor(const Settings &layer) const
{
    const Interval extremes = extremesOf(values);
    return {quantity, extremes.first <= extremes.second ? extremes : Interval(0, 1), layer};
}

std::shared_ptr<const Vectors> clipOf(const Scene &scene, const Settings &layer)
{
    const std::optional<QString> name = layer[setting::layerClip];
    const Dataset *found = name ? scene.findDataset(*name) : nullptr;
    if (name && !(found && found->as<Vectors>() && found->as<Vectors>()->has(Vectors::Kind::Shell)))
        throw Error(QString("⟦layer.clip⟧ takes a layer or a file of polygons, and \"%1\" is none.")
                        .arg(*name));
    return found ? found->as<Vectors>() : nullptr;
}

double ValuesStyle::valueAt(double share) const
{
    return isLog ? low * std::pow(high / low, share) : std::lerp(low, high, share);
}

int swipedLayerOf(const Scene &scene, int view)
{
    if (!scene.view(view).settings[setting::viewSwipe] || scene.view(view).showsOrbits())
        return 0;
    // No terrain: where two overlap the higher one shows, whatever name the divider would bear.
    int top = 0;
    for (const Dataset *dataset : scene.shownIn(view)) {
        if (dataset->as<Values>() || dataset->as<Image>()
            || (dataset->recipe && dataset->recipe->operation == "viewshed"))
            top = dataset->id;
    }
    return top;
}

bool isShaded(const Settings &layer, const View &view, bool isRead)
{
    const Shaded choice = layer[setting::layerShaded];
    return choice == Shaded::Auto ? !(isRead && isMap(view)) : choice == Shaded::On;
}

void greyTerrainUnderValues(Scene &scene)
{
    if (scene.settings[setting::terrainColorBy] == ColorBy::Height
        && scene.settings.isAuto(setting::terrainColorMap))
        scene.settings.set(setting::terrainColorBy, ColorBy::None);
}

Rgb colorOfVectors(const Scene &scene, const Dataset &dataset)
{
    static constexpr std::array<std::uint32_t, 5> palette{0xd7191c, 0x0b4fd0, 0x111111, 0xf07c00,
                                                          0xa01fc0};
    const auto before = std::ranges::count_if(scene.datasets, [&](const Dataset &other) {
        return other.as<Vectors>() && other.id < dataset.id;
    });
    return dataset.settings[setting::layerColor].value_or(
        Rgb(palette[std::size_t(before) % palette.size()]));
}

} // namespace tellurion
