#include "core/io/reading/loaded_file.h"

namespace tellurion {
namespace {

QString listOfChoices(const QString &path, const std::vector<SeveralGrids::Choice> &choices)
{
    constexpr std::size_t mostListed = 40;
    QString text = QString("%1: the file holds %2 grids. Name one, as in %3:")
                       .arg(path, QString::number(choices.size()), choices.front().argument);
    for (std::size_t i = 0; i < std::min(choices.size(), mostListed); ++i)
        text += "\n  " + choices[i].label;
    return choices.size() > mostListed ? text + "\n  and more" : text;
}

} // namespace

QStringList fileOptions()
{
    return {"z-unit", "cell-size", "nodata", "crs", "as", "step", "slice", "columns", "keep"};
}

QStringList useNames()
{
    return {"terrain", "values", "image", "vectors", "points"};
}

std::optional<Use> FileRequest::use() const
{
    const qsizetype index = useNames().indexOf(overrides.value("as"));
    if (index < 0 && overrides.contains("as"))
        throw UsageError(
            QString("⟦as⟧ takes terrain, values, image, vectors or points, not \"%1\".")
                .arg(overrides["as"]));
    return index < 0 ? std::nullopt : std::optional(Use(index));
}

std::optional<int> FileRequest::step() const
{
    bool isWhole = false;
    const int number = overrides.value("step").toInt(&isWhole);
    if (overrides.contains("step") && (!isWhole || number < 0))
        throw UsageError(
            QString("⟦step⟧ takes a whole number from 0, not \"%1\".").arg(overrides["step"]));
    return isWhole ? std::optional(number) : std::nullopt;
}

SeveralGrids::SeveralGrids(const QString &path, std::vector<Choice> choices)
    : Error(listOfChoices(path, choices)), m_choices(std::move(choices))
{
}

} // namespace tellurion
