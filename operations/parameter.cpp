#include "operations/parameter.h"

#include "core/base/mentions.h"
#include "core/geodata/vectors.h"
#include "core/settings/setting_keys.h"
#include "operations/outputs.h"
#include "operations/series.h"

namespace tellurion {

std::optional<SettingValue> Parameter::valueOf(const QString &text) const
{
    if (kind != Kind::File && kind != Kind::Text && (text == "auto" || text == "none")
        && !choices.contains(text))
        return {};
    if (validate)
        validate(text);
    if (isOutput())
        checkSuffix(text, suffixes);
    if (std::optional<SettingValue> value = parse(text))
        return value;
    const QString lead = kind == Kind::Number   ? "a number from "
                         : kind == Kind::Whole  ? "a whole number from "
                         : kind == Kind::Choice ? "one of "
                                                : "";
    throw UsageError(
        QString("%1 takes %2, not \"%3\".").arg(mention(key), lead + rangeText(), text.trimmed()));
}

bool Parameter::applies(const Arguments &arguments, const QStringList &inputs) const
{
    const QString other = needs.section(' ', 0, 0);
    return needs.contains(' ')
               ? arguments.value(other).replace('_', '-') == needs.section(' ', 1)
               : needs.isEmpty() || arguments.contains(other) || inputs.contains(other);
}

const Parameter *Parameters::parameter(const QString &name) const
{
    const auto found = std::ranges::find(m_parameters, name, &Parameter::name);
    return found == m_parameters.end() ? nullptr : &*found;
}

Parameter &Parameters::declare(Words words, Kind kind, const char *unit, Interval range)
{
    return m_parameters.emplace_back(Parameter{
        {words.name, words.label, kind, {}, unit, range.first, range.second, {}, words.help}});
}

Parameter &Parameters::region(std::optional<MapRegion> &member)
{
    Parameter &declared =
        declare({"region", "Region", "Only the rectangle with these corners."}, Kind::Region);
    declared.assign = [&member](const SettingValue &value) {
        member = {std::get<Points>(value).front(), std::get<Points>(value).back()};
    };
    return declared;
}

Parameter &Parameters::eyeHeight(double &metres, double highest)
{
    return number({"observer_height", "Eye height", "The eye above the ground."}, metres, "m",
                  {0, highest});
}

Parameter &Parameters::part(Share &member)
{
    Parameter &declared = declare(
        {"part", "Part", "Take the Kth of N shares of the bodies, counting from 0."}, Kind::Text);
    declared.assign = [&member](const SettingValue &value) {
        member = Share::parse(std::get<QString>(value));
    };
    return declared.shownAs("K/N").offered(Offer::OnlyInCommands);
}

Parameter &Parameters::line(Words words, ProfileLine &member,
                            std::shared_ptr<const Vectors> &orVectors)
{
    Parameter &declared = vectors(words, orVectors).shownAs("X,Y:X,Y|VECTORS");
    declared.kind = Kind::Line;
    declared.assign = [&member](const SettingValue &value) {
        member = ProfileLine::through(std::get<Points>(value));
    };
    return declared;
}

Parameter &Parameters::file(Words words, QString &path)
{
    return bind<QString>(declare(words, Kind::File), path);
}

Parameter &Parameters::output(Words words, QString &path, const QStringList &suffixes)
{
    Parameter &declared = file(words, path).offered(Offer::OnlyInCommands);
    declared.suffixes = suffixes;
    return declared;
}

Parameter &Parameters::gridOutput(QString &path)
{
    return output({"output", "Output", "Write the grid to .h5 or .tif."}, path, {"h5", "tif"})
        .offered(Offer::NotInWindow);
}

Parameter &Parameters::declareData(Words words, const QStringList &takes,
                                   std::function<void(const Dataset &)> take)
{
    Parameter &declared = declare(words, Kind::Data);
    declared.takes = takes;
    declared.open = [&, take = std::move(take)](std::span<const Input> inputs, Task &task) {
        for (const Input &input : inputs)
            take(m_inputs[declared.name()] =
                     onlyDataset(std::get<OpenedFiles>(input), declared.takes, task));
    };
    return declared;
}

Parameter &Parameters::terrain(TerrainPointer &member)
{
    return declareData({"terrain", "Terrain", "The terrain that is measured."}, {"terrain"},
                       [&member](const Dataset &dataset) { member = gridOf(dataset.data); })
        .required()
        .operand();
}

Parameter &Parameters::far(std::vector<TerrainPointer> &member)
{
    Parameter &declared = declareData(
        {"far", "Surroundings", "Coarser terrains round the first, which hide the sky too."},
        {"terrain"}, [&member](const Dataset &dataset) { member.push_back(dataset.terrain()); });
    declared.isSeveral = true;
    return declared.operand();
}

Parameter &Parameters::vectors(Words words, std::shared_ptr<const Vectors> &member)
{
    return declareData(words, {"vectors"},
                       [&member](const Dataset &dataset) { member = dataset.as<Vectors>(); })
        .shownAs("VECTORS");
}

Parameter &Parameters::datasets(Words words, const QStringList &takes, std::vector<Dataset> &member)
{
    Parameter &declared =
        declareData(words, takes, [&member](const Dataset &dataset) { member.push_back(dataset); });
    declared.isSeveral = true;
    return declared;
}

Parameter &Parameters::series(Words words, std::vector<GridSeries> &member)
{
    Parameter &declared = declare(words, Kind::Data);
    declared.takes = {"values", "terrain"};
    declared.isSeries = true;
    declared.open = [&](std::span<const Input> inputs, Task &task) {
        for (const Input &input : inputs) {
            if (member.emplace_back(openSeries(input, m_filesOfSeries, task)).vectors
                && !declared.takes.contains("vectors"))
                throw Error(QString("%1 holds vectors, and %2 takes a grid.")
                                .arg(member.back().name, mention(declared.name())));
        }
    };
    return declared;
}

Parameter &Parameters::bodies(OpenedBodies &member, const char *help)
{
    Parameter &declared =
        declare({"data", "Bodies", help}, Kind::Data).operand().offered(Offer::NotInWindow);
    declared.takes = QStringList("bodies");
    declared.isSeveral = true;
    declared.open = [&](std::span<const Input> inputs, Task &task) {
        member = bodiesOf(inputs, declared.takes.contains("terrain"), task);
        member.settings.overlay(m_assignments.settings);
        if (m_keepsDuplicates)
            member.settings.set(setting::orbitsKeepDuplicates, true);
    };
    toggle({"keep_duplicates", "Keep duplicates",
            "Keep every row of one number or designation, not only the first."},
           m_keepsDuplicates)
        .offered(Offer::NotInWindow);
    return declared;
}

Parameter &Parameters::files(Words words, std::vector<Input> &member)
{
    Parameter &declared = declare(words, Kind::Data).required().operand();
    declared.isSeveral = true;
    declared.open = [&member](std::span<const Input> inputs, Task &) {
        member.assign(inputs.begin(), inputs.end());
    };
    return declared;
}

} // namespace tellurion
