#include "operations/operation.h"

#include "core/base/mentions.h"
#include "core/io/load.h"
#include "operations/outputs.h"

namespace tellurion {
namespace {

struct Registered {
    OperationMaker make;
    std::shared_ptr<const Operation> example = make();
};

std::map<QString, Registered> &registry()
{
    static std::map<QString, Registered> byName = [] {
        std::map<QString, Registered> all;
        for (const OperationMaker make : libraryOperations()) {
            const Registered one{make};
            all.emplace(one.example->declaration.name, one);
        }
        return all;
    }();
    return byName;
}

void refuseIdle(const Operation &operation, const Arguments &arguments, const Inputs &inputs)
{
    for (const Parameter &parameter : operation.parameters()) {
        if ((arguments.contains(parameter.name()) || inputs.contains(parameter.name()))
            && !parameter.applies(arguments, inputs.keys()))
            throw UsageError(mention(parameter.name()) + " needs " + mention(parameter.needs)
                             + '.');
    }
}

void assignArguments(const Operation &operation, const Arguments &arguments)
{
    for (const auto &[name, text] : arguments.asKeyValueRange()) {
        const Parameter *parameter = operation.parameter(name);
        if (!parameter || !parameter->assign)
            throw UsageError(
                QString("%1 has no parameter \"%2\".").arg(operation.declaration.name, name));
        if (const std::optional<SettingValue> value = parameter->valueOf(text))
            parameter->assign(*value);
    }
}

void requireAll(const Operation &operation, const Arguments &arguments, const Call &call,
                bool isScene)
{
    for (const Parameter &parameter : operation.parameters()) {
        const QString name = parameter.name();
        const bool isGiven = (arguments.contains(name) && parameter.valueOf(arguments[name]))
                             || !call.inputs.value(name).empty()
                             || (parameter.isOperand && !call.operands.empty());
        if (parameter.isRequired && !isGiven && (parameter.isRequiredInScene || !isScene))
            throw UsageError(QString("%1 needs %2. %3")
                                 .arg(operation.declaration.name, mention(name), parameter.help));
        if (!parameter.isSeveral && call.inputs.value(name).size() > 1)
            throw UsageError(mention(name) + " takes one file.");
    }
}

/// A parameter that takes no particular kind opens its files itself.
Input openedFor(const Parameter &parameter, const Input &input, Task &task)
{
    if (parameter.takes.isEmpty() || parameter.isSeries
        || std::holds_alternative<OpenedFiles>(input))
        return input;
    FileRequest request = std::get<FileRequest>(input);
    if ((parameter.takes == QStringList("vectors") || parameter.takes == QStringList("points"))
        && !isSessionFile(request.argument))
        request.overrides.insert("as", parameter.takes.front());
    OpenedFiles opened = openFile(request, task);
    // A table with further columns would be places, with their attributes.
    if (!parameter.takes.contains("points") || request.use() || !opened.holdsOnly({"vectors"}))
        return opened;
    request.overrides.insert("as", "points");
    return openFile(request, task);
}

Inputs openInputs(const Operation &operation, const Call &call, Task &task)
{
    Inputs inputs;
    std::vector<const Parameter *> waiting;
    for (const Parameter &parameter : operation.parameters()) {
        if (parameter.isOperand && parameter.open)
            waiting.push_back(&parameter);
        for (const Input &input : call.inputs.value(parameter.name()))
            inputs[parameter.name()].push_back(openedFor(parameter, input, task));
    }
    for (const FileRequest &operand : call.operands) {
        if (waiting.empty())
            throw UsageError(QString("%1 takes one FILE, and \"%2\" is a second.")
                                 .arg(operation.declaration.command, operand.argument));
        const Input input = openedFor(*waiting.front(), operand, task);
        const auto fits = [&](const Parameter *parameter) {
            const OpenedFiles *files = std::get_if<OpenedFiles>(&input);
            return !parameter->isSeveral || (files && files->holdsOnly(parameter->takes));
        };
        const auto taker = std::find_if(waiting.begin(), waiting.end() - 1, fits);
        inputs[(*taker)->name()].push_back(input);
        if (!(*taker)->isSeveral)
            waiting.erase(taker);
    }
    return inputs;
}

} // namespace

bool addOperation(OperationMaker make)
{
    const Registered one{make};
    return registry().emplace(one.example->declaration.name, one).second;
}

std::vector<const Operation *> allOperations()
{
    std::vector<const Operation *> all;
    for (const auto &[name, registered] : registry())
        all.push_back(registered.example.get());
    return all;
}

const Operation *findOperation(const QString &name)
{
    const auto found = registry().find(name);
    return found == registry().end() ? nullptr : found->second.example.get();
}

std::vector<std::pair<QString, const SettingSpec *>> assignableKeys()
{
    std::vector<std::pair<QString, const SettingSpec *>> keys;
    for (const SettingSpec &spec : settingSpecs())
        keys.emplace_back(spec.key, &spec);
    for (const Operation *operation : allOperations()) {
        for (const Parameter &parameter : operation->parameters()) {
            if (operation->declaration.isRecipe && parameter.assign && parameter.isInWindow())
                keys.emplace_back(operation->declaration.name + '.' + parameter.key, &parameter);
        }
    }
    keys.emplace_back("risk.body", findOperation("risk")->parameter("bodies"));
    return keys;
}

Report reportOf(const QString &key, const SettingSpec &spec)
{
    return {{"key", key},
            {"default", spec.defaultValue.isEmpty() ? "auto" : spec.defaultValue},
            {"unit", spec.unit},
            {"range", spec.rangeText()},
            {"help", spec.help}};
}

void assign(Assignments &assignments, const QString &key, const QString &value)
{
    const Operation *operation = findOperation(key.section('.', 0, 0));
    // The manual has both risk.body and risk.bodies.
    const QString name = key == "risk.body" ? "bodies" : key.section('.', 1).replace('-', '_');
    const Parameter *parameter = operation ? operation->parameter(name) : nullptr;
    if (!parameter || parameter->kind == SettingSpec::Kind::File)
        return assignments.settings.set(key, value);
    try {
        if (parameter->assign)
            parameter->valueOf(value);
    } catch (const UsageError &error) {
        throw UsageError(error.message().replace(mention(name), key));
    }
    assignments.arguments[operation->declaration.name][name] = value;
}

Result perform(const QString &name, const Call &given, const Environment &environment, Task &task)
{
    if (!findOperation(name))
        throw Error(QString("this version of Tellurion has no operation \"%1\".").arg(name));
    const std::unique_ptr<Operation> operation = registry().at(name).make();
    Call call = given;
    Arguments &arguments = call.arguments;
    for (const auto &[key, text] : call.assignments.arguments.value(name).toStdMap()) {
        const Parameter &parameter = *operation->parameter(key);
        if (parameter.assign && !arguments.contains(key))
            arguments[key] = text;
        else if (!parameter.assign && !call.inputs.contains(key))
            call.inputs[key] = {FileRequest{text}};
    }
    operation->m_assignments = call.assignments;
    assignArguments(*operation, arguments);
    requireAll(*operation, arguments, call, environment.isScene);
    refuseIdle(*operation, arguments, call.inputs);
    operation->check(environment);

    QStringList written;
    QStringList read;
    for (const Parameter &parameter : operation->parameters()) {
        if (parameter.kind == SettingSpec::Kind::File)
            (parameter.isOutput() ? written : read) << arguments.value(parameter.name());
    }
    checkOutputs(written, read);
    Run run(environment, task);
    if (const auto &declared = operation->declaration; declared.precision && !declared.draws)
        run.startDevice(*declared.precision, operation->isSmall(call));
    const Inputs inputs = openInputs(*operation, call, task);
    refuseIdle(*operation, arguments, inputs);
    for (const Parameter &parameter : operation->parameters()) {
        const std::vector<Input> own = inputs.value(parameter.name());
        for (const Input &input : own) {
            const OpenedFiles *files = std::get_if<OpenedFiles>(&input);
            read << (files ? files->allFiles()
                           : QStringList(pathOfArgument(std::get<FileRequest>(input).argument)));
        }
        if (parameter.open)
            parameter.open(own, task);
    }
    read << operation->m_filesOfSeries;
    for (const Parameter &parameter : operation->parameters()) {
        if (parameter.isOutput() && !parameter.mayReplaceInput)
            checkOutputs({arguments.value(parameter.name())}, read);
    }
    Result result = operation->run(run);
    run.finish(result);
    result.files = read;
    return result;
}

} // namespace tellurion
