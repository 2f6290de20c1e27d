// The commands that run operations: their flags, their help, and what they print.

#include "app/invocation.h"
#include "core/base/mentions.h"
#include "core/text/aligned.h"
#include "operations/operation.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QRegularExpression>

namespace tellurion {
namespace {

using Kind = SettingSpec::Kind;
using Operations = std::vector<const Operation *>;

QString flagOf(const Parameter &parameter)
{
    return parameter.flag.isEmpty() ? parameter.name().replace('_', '-') : parameter.flag;
}

/// An operand has a flag too only if that chooses its operation.
bool hasFlag(const Parameter &parameter, const Operation &operation)
{
    return parameter.offer != Parameter::Offer::NotInCommands
           && (!parameter.isOperand || flagOf(parameter) == operation.declaration.selector);
}

QString valueNameOf(const Parameter &parameter)
{
    static const QMap<Kind, QString> names{{Kind::Switch, ""},        {Kind::Whole, "N"},
                                           {Kind::Date, "T"},         {Kind::Duration, "STEP"},
                                           {Kind::Point, "X,Y"},      {Kind::Region, "X,Y:X,Y"},
                                           {Kind::Names, "BODY,..."}, {Kind::Data, "FILE"}};
    if (!parameter.valueName.isEmpty())
        return parameter.valueName;
    const QString word = *parameter.unit ? parameter.unit : parameter.key;
    return names.value(parameter.kind, parameter.isOutput() ? "OUT" : word.toUpper());
}

Flag flagFor(const Parameter &parameter)
{
    Flag flag{{flagOf(parameter)}, valueNameOf(parameter), parameter.help};
    if (parameter.name() == "output")
        flag.names.prepend("o");
    if (!parameter.isRequired && parameter.kind != Kind::Switch
        && !parameter.defaultValue.isEmpty())
        flag.help += " Default: " + parameter.defaultValue + '.';
    if (!parameter.takes.isEmpty())
        flag.namesFile = [mayBeText = parameter.kind != Kind::Data](const QString &value) {
            return !mayBeText || !value.contains(',') || QFileInfo::exists(value);
        };
    return flag;
}

QStringList flagNamesOf(const Operation &operation)
{
    QStringList names(operation.declaration.selector);
    for (const Parameter &parameter : operation.parameters()) {
        if (hasFlag(parameter, operation))
            names << flagOf(parameter);
    }
    return names;
}

/// "FILE [FAR...] --viewshed X,Y".
QString usageOf(const Operation &operation)
{
    const QString &selector = operation.declaration.selector;
    QStringList files;
    QStringList flags;
    for (const Parameter &parameter : operation.parameters()) {
        const QString name = parameter.isNamed                     ? "NAME=FILE"
                             : !files.isEmpty() || !parameter.open ? parameter.name().toUpper()
                                                                   : "FILE";
        if (hasFlag(parameter, operation) && parameter.isRequired)
            flags << dashed(flagFor(parameter).names.front()) + ' ' + valueNameOf(parameter);
        else if (parameter.isOperand)
            files << QString(parameter.isRequired ? "%1" : "[%1]")
                         .arg(name + (parameter.isSeveral ? "..." : ""));
    }
    if (!selector.isEmpty() && flagNamesOf(operation).count(selector) == 1)
        flags.prepend(dashed(selector));
    return (files + flags).join(' ');
}

/// Of those whose flag is given, the one that has a use for the most of the other flags.
const Operation &chosenOperation(const Operations &operations, const Invocation &invocation)
{
    QStringList given;
    QStringList selectors;
    for (const Operation *operation : operations) {
        selectors << dashed(operation->declaration.selector);
        for (const QString &flag : flagNamesOf(*operation)) {
            if (!flag.isEmpty() && invocation.has(flag) && !given.contains(flag))
                given << flag;
        }
    }
    std::multimap<qsizetype, std::pair<const Operation *, QStringList>> byUnused;
    for (const Operation *operation : operations) {
        QStringList unused = given;
        unused.removeIf(
            [own = flagNamesOf(*operation)](const QString &flag) { return own.contains(flag); });
        if (operations.size() == 1 || given.contains(operation->declaration.selector))
            byUnused.emplace(unused.size(), std::pair(operation, unused));
    }
    const auto [best, unused] =
        byUnused.empty() ? std::pair(nullptr, given) : byUnused.begin()->second;
    if (!best || std::ranges::any_of(unused, [&](const QString &flag) {
            return selectors.contains(dashed(flag));
        }))
        throw UsageError(QString("%1 takes one of %2.")
                             .arg(operations.front()->declaration.command, selectors.join(", ")));
    QStringList users;
    for (const Operation *operation : operations) {
        if (!unused.isEmpty() && flagNamesOf(*operation).contains(unused.front()))
            users << dashed(operation->declaration.selector);
    }
    if (!users.isEmpty())
        throw UsageError(QString("%1 goes with %2, not with %3.")
                             .arg(dashed(unused.front()), users.join(" or "),
                                  dashed(best->declaration.selector)));
    return *best;
}

/// Takes the NAME= from each operand, and lists those names.
QString takeNames(std::vector<FileRequest> &operands)
{
    static const QRegularExpression named(R"(^(\w+)=(.+)$)",
                                          QRegularExpression::UseUnicodePropertiesOption);
    QStringList names;
    for (FileRequest &operand : operands) {
        const QRegularExpressionMatch match = named.match(operand.argument);
        names << (match.hasMatch() ? match.captured(1) : inputNameAt(names.size()));
        operand.argument = match.hasMatch() ? match.captured(2) : operand.argument;
    }
    return names.join(',');
}

Call callOf(const Operation &operation, const Invocation &invocation)
{
    Call call{{}, {}, invocation.fileRequests(), invocation.assignments()};
    for (const Parameter &parameter : operation.parameters()) {
        if (parameter.isOperand && !parameter.open && !call.operands.empty()) {
            call.arguments[parameter.name()] = call.operands.front().argument;
            if (!call.operands.front().overrides.isEmpty())
                throw UsageError("a file's flags go after that file.");
            call.operands.erase(call.operands.begin());
        }
        if (parameter.isNamed && !call.operands.empty())
            call.arguments["names"] = takeNames(call.operands);
        const QString flag = flagOf(parameter);
        if (!hasFlag(parameter, operation) || !invocation.has(flag))
            continue;
        if (const std::vector<FileRequest> files = invocation.fileValues(flag); !files.empty())
            call.inputs[parameter.name()].assign(files.begin(), files.end());
        else
            call.arguments[parameter.name()] =
                parameter.kind == Kind::Switch ? "on" : invocation.text(flag);
    }
    return call;
}

void printFigures(const Result &result)
{
    QList<QStringList> rows;
    for (const auto &[key, figure] : result.figures)
        rows.append({key, figureText(figure)});
    printTable(rows);
    std::ranges::for_each(result.parts, printFigures);
}

/// Some flags have other names than their parameters.
QString withOwnFlags(const QString &message, const Operation &operation)
{
    return spelled(message, [&](const Mention &named) {
        const Parameter *parameter = operation.parameter(named.name);
        if (parameter && !hasFlag(*parameter, operation) && !parameter->open)
            return "the " + parameter->name();
        if (parameter && parameter->isNamed)
            return QString("NAME=FILE");
        if (parameter && !hasFlag(*parameter, operation))
            return QString(parameter->name() == operation.parameters().front().name()
                               ? "a FILE"
                               : "a second FILE");
        if (named.name == "output")
            return QString("-o");
        return mention(
            ((parameter ? flagOf(*parameter) : named.name) + ' ' + named.value).trimmed());
    });
}

void runOperation(const Operations &operations, Invocation &invocation)
{
    const Operation &operation = chosenOperation(operations, invocation);
    const Call call = callOf(operation, invocation);
    const bool wantsJson = invocation.has("json");
    const bool takesOutput =
        std::ranges::any_of(operation.parameters(), [&](const Parameter &parameter) {
            return parameter.isOutput() && call.arguments.value(parameter.name()) == "-";
        });
    if (takesOutput && wantsJson)
        throw UsageError("-o - and --json both need standard output. Give -o a file.");
    Environment environment = invocation.environment();
    if (!wantsJson)
        environment.print = [](const QString &lines) { print(lines); };
    Result result;
    try {
        result = perform(operation.declaration.name, call, environment, invocation.task());
    } catch (const UsageError &error) {
        throw UsageError(withOwnFlags(error.message(), operation));
    }
    if (takesOutput)
        return;
    if (wantsJson)
        print(QJsonDocument(result.toJson()));
    else if (!result.listing.isEmpty())
        print(result.listing);
    else if (result.tables.contains(result.mainTable) && !call.arguments.contains("output"))
        writeTable("-", result.tables[result.mainTable]);
    else
        printFigures(result);
}

Command commandOf(const Operations &operations)
{
    const Operation::Declaration &first = operations.front()->declaration;
    Command command{.name = first.command,
                    .readsFiles = true,
                    .needsGl = first.draws,
                    .startsWithText = operations.front()->parameters().front().validate != nullptr,
                    .run = std::bind_front(runOperation, operations)};
    QStringList usages;
    const auto add = [&](const Flag &flag) {
        const auto same = std::ranges::find(command.flags, flag.names, &Flag::names);
        if (same == command.flags.end())
            command.flags.push_back(flag);
        else if (flag.names.contains("o") && same->help != flag.help)
            same->help = "Write the result: a grid to .h5 or .tif, a table or a point to .csv.";
    };
    for (const Operation *operation : operations) {
        const Operation::Declaration &declared = operation->declaration;
        usages << usageOf(*operation);
        command.runsKernels |= declared.precision.has_value();
        if (!declared.selector.isEmpty() && flagNamesOf(*operation).count(declared.selector) == 1)
            add({{declared.selector}, "", declared.summary});
        for (const Parameter &parameter : operation->parameters()) {
            if (hasFlag(parameter, *operation))
                add(flagFor(parameter));
        }
    }
    add({{"json"}, "", "Print JSON."});
    command.arguments = usages.join('\n');
    command.summary =
        operations.size() == 1
            ? first.summary
            : "Measure a terrain at full resolution. X,Y is in the file's own coordinates. FAR "
              "are coarser terrains round it, which hide the sky too.";
    return command;
}

} // namespace

std::vector<Command> allCommands()
{
    std::map<QString, Operations> byCommand;
    for (const Operation *operation : allOperations())
        byCommand[operation->declaration.command].push_back(operation);
    std::vector<Command> commands = ownCommands();
    for (const auto &[name, operations] : byCommand)
        commands.push_back(commandOf(operations));
    std::ranges::sort(commands, {}, &Command::name);
    return commands;
}

} // namespace tellurion
