#include "app/python_source.h"

#include "operations/operation.h"

namespace tellurion {
namespace {

QString pythonName(QString name)
{
    return QStringList{"from", "with", "as"}.contains(name) ? name + '_' : name;
}

QString pythonType(const Parameter &parameter)
{
    using Kind = SettingSpec::Kind;
    static const QMap<Kind, QString> types{
        {Kind::Number, "float"},          {Kind::Whole, "int"},
        {Kind::Switch, "bool"},           {Kind::Choice, "str"},
        {Kind::Date, "given.Date"},       {Kind::Duration, "given.Step"},
        {Kind::Point, "given.XY"},        {Kind::Region, "given.Region"},
        {Kind::Names, "given.BodyNames"}, {Kind::Line, "given.Region | Data"}};
    if (parameter.kind == Kind::Data)
        return parameter.isSeveral ? "SomeData" : "Data";
    return parameter.isOutput() ? "given.Path" : types.value(parameter.kind, "Any");
}

QString argumentOf(const Parameter &parameter)
{
    using Kind = SettingSpec::Kind;
    const QString typed = pythonName(parameter.name()) + ": " + pythonType(parameter);
    const QString &usual = parameter.defaultValue;
    if (parameter.isVariadic)
        return '*' + typed;
    if (parameter.isNamed)
        return "**" + parameter.name() + ": Any";
    if (parameter.isRequired && !parameter.hasDefaultInPython)
        return typed;
    if (usual.isEmpty())
        return typed + " | None = None";
    return typed + " = "
           + (parameter.kind == Kind::Switch ? (usual == "on" ? "True" : "False")
              : parameter.kind == Kind::Number || parameter.kind == Kind::Whole
                  ? usual
                  : '"' + usual + '"');
}

/// `names` gains those of the classes: the result's own, and that of its parts.
QString classOf(const Result &result, bool hasGrids, QStringList &names)
{
    static const QMap<int, QString> types{{QMetaType::Double, "float"},
                                          {QMetaType::LongLong, "int"},
                                          {QMetaType::QString, "str"},
                                          {QMetaType::Bool, "bool"},
                                          {QMetaType::QVariantList, "list[float]"}};
    if (!result.figures.empty())
        names << result.kind;
    QString text = result.parts.empty() ? "" : classOf(result.parts.front(), hasGrids, names);
    if (result.figures.empty())
        return text;
    text += QString("\n\nclass %1(%2):\n    \"\"\"A figure that cannot be known, or does not "
                    "apply, is None.\"\"\"\n\n")
                .arg(result.kind, hasGrids ? "GridResult" : "Result");
    for (const auto &[key, figure] : result.figures)
        text += "    " + pythonName(key) + ": " + types.value(figure.typeId(), "Any") + '\n';
    for (const auto &[name, table] : result.tables)
        text += "    " + name + ": Table\n";
    if (!result.parts.empty())
        text += QString("    %1: list[%2]\n").arg(result.partsName, result.parts.front().kind);
    return text;
}

QString returnTypeOf(const std::vector<Result> &results)
{
    if (results.empty())
        return "None";
    const Result &first = results.front();
    // Its arguments then decide which of several types it is.
    return results.size() > 1     ? "Any"
           : first.kind.isEmpty() ? first.parts.front().kind + " | Any"
                                  : first.kind;
}

QString functionOf(const Operation &operation)
{
    const Operation::Declaration &declared = operation.declaration;
    QStringList positional;
    QStringList named;
    QStringList last;
    QString help;
    for (const Parameter &parameter : operation.parameters()) {
        if (parameter.offer == Parameter::Offer::OnlyInCommands
            || (!last.isEmpty() && parameter.name() == "names"))
            continue;
        (parameter.isPositional ? positional
         : parameter.isNamed    ? last
                                : named)
            << argumentOf(parameter);
        help += QString("    %1: %2%3\n")
                    .arg(pythonName(parameter.name()), parameter.help,
                         *parameter.unit ? QString(" In %1.").arg(parameter.unit) : QString());
    }
    if (declared.precision)
        named << "set: given.Settings | None = None"
              << R"(device: str = "auto")";
    if (declared.draws)
        named << "orbit_device: str | None = None"
              << R"(transfer: str = "auto")";
    if (!named.isEmpty() && !positional.value(0).startsWith('*'))
        positional << "*";
    return QString("\n\ndef %1(\n    %2,\n) -> %3:\n    \"\"\"%4\n\n%5    \"\"\"\n"
                   "    return cast(\"%3\", perform(\"%1\", locals(), globals()))\n")
        .arg(declared.name, (positional + named + last).join(",\n    "),
             returnTypeOf(declared.examples), declared.summary, help);
}

} // namespace

QString pythonSource()
{
    QString text =
        R"("""Written by `tellurion manual --python`, from the declarations of the operations."""

from typing import Any, cast

from . import _arguments as given
from ._bodies import Bodies
from ._files import Data, SomeData
from ._perform import GridResult, States, perform
from ._pictures import Picture
from ._results import Result, Table
)";
    QStringList names;
    for (const Operation *operation : allOperations()) {
        const Parameter *output = operation->parameter("output");
        for (const Result &result : operation->declaration.examples)
            text += classOf(result, output && output->suffixes.contains("tif"), names);
        text += functionOf(*operation);
        names << operation->declaration.name;
    }
    return text + "\n\n__all__ = [\"" + names.join(R"(", ")") + "\"]";
}

} // namespace tellurion
