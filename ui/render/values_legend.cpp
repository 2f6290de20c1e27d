#include "ui/render/values_legend.h"

#include "core/base/mentions.h"
#include "core/text/quantities.h"

namespace tellurion {

void paintValuesLegend(const ValuesStyle &style, int dataset, Frame &frame, Overlay &overlay)
{
    frame.meanings[{dataset, "layer.color_range"}] = intervalText({style.low, style.high});
    frame.meanings[{dataset, "layer.color_map"}] = style.mapName;
    frame.meanings[{dataset, "layer.title"}] = style.title;
    QList<QColor> colors;
    for (const glm::vec3 &color : style.colors.colors)
        colors << QColor::fromRgbF(color.r, color.g, color.b);
    if (!style.edges.empty())
        colors.resize(std::ssize(style.edges) - 1);
    Overlay::Entries key;
    for (qsizetype i = 0; i < style.classes.size(); ++i)
        key.prepend(
            {colors[i * (colors.size() - 1) / std::max<qsizetype>(style.classes.size() - 1, 1)],
             style.classes[i]});
    key.isEmpty() ? overlay.colorBar(
        {style.title, colors, style.low, style.high, style.isLog, dataset, style.edges})
                  : overlay.key(style.title, key);
}

void paintCaptions(const Scene &scene, const Results &results, int dataset, Overlay &overlay)
{
    const auto answer = results.answer(dataset);
    if (!answer || !answer->result)
        return;
    const Recipe &recipe = *scene.dataset(dataset)->recipe;
    for (const QString &caption : answer->result->result.captions)
        overlay.caption(spelled(caption, [&](const Mention &named) {
            const Dataset *input = scene.dataset(recipe.inputs.value(named.name).value(0));
            return !input            ? named.name
                   : input->timeAxis ? input->name + ", " + input->stepText()
                                     : input->name;
        }));
}

} // namespace tellurion
