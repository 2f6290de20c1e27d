#include "operations/recipes.h"

#include "core/base/mentions.h"

namespace tellurion {
namespace {

QString dateByClock(const Scene &scene, const Parameter &parameter)
{
    const Time midnight = Time::parse(scene.clock.now.toDateText()).value_or(scene.clock.now);
    return midnight.plusDays(parameter.daysAfterClock.value() + 0.5).toDateText();
}

/// What a scene gives a parameter for which its recipe names nothing.
std::vector<const Dataset *> impliedInputs(const Scene &scene, const Parameter &parameter,
                                           const Recipe &recipe)
{
    std::vector<const Dataset *> found;
    const Dataset *ground = scene.groundOf(recipe.inputs.value("terrain").value(0));
    if (parameter.name() == "far" && ground)
        return scene.terrainsAround(*ground->terrain());
    for (const Dataset &dataset : scene.datasets) {
        if (parameter.name() == "data" && dataset.bodies())
            found.push_back(&dataset);
    }
    return found;
}

} // namespace

bool givesGrid(const Recipe &recipe)
{
    const Operation *operation = findOperation(recipe.operation);
    const Parameter *output = operation ? operation->parameter("output") : nullptr;
    // One that can write either gives a table for a single place.
    return output && output->suffixes.contains("tif")
           && !(output->suffixes.contains("csv") && recipe.arguments.contains("at"));
}

const Dataset *shownResultOf(const Scene &scene, int view, const QString &operation)
{
    const Dataset *found = nullptr;
    for (const Dataset *dataset : scene.shownIn(view))
        found = dataset->recipe && dataset->recipe->operation == operation ? dataset : found;
    return found;
}

QString argumentOf(const Recipe &recipe, const QString &parameter)
{
    const Operation *operation = findOperation(recipe.operation);
    const Parameter *declared = operation ? operation->parameter(parameter) : nullptr;
    return recipe.arguments.value(parameter, declared ? declared->defaultValue : QString());
}

std::vector<const Dataset *> candidatesFor(const Scene &scene, int recipe,
                                           const Parameter &parameter)
{
    std::vector<const Dataset *> found;
    for (const Dataset &dataset : scene.datasets) {
        const QString kind =
            dataset.recipe && givesGrid(*dataset.recipe) ? "values" : dataset.kind();
        if (parameter.takes.contains(kind) && !scene.dependsOn(dataset.id, recipe))
            found.push_back(&dataset);
    }
    return found;
}

int addRecipe(Scene &scene, const QString &operation, int view, int preferred,
              const Arguments &arguments)
{
    const Operation &declared = *findOperation(operation);
    const bool compares = operation == "difference";
    Recipe recipe{operation, arguments};
    QList<int> taken;
    for (const Parameter &parameter : declared.parameters()) {
        if (parameter.isRequired && parameter.kind != SettingSpec::Kind::Data
            && !parameter.defaultValue.isEmpty())
            recipe.arguments.insert(parameter.name(), argumentOf(recipe, parameter.name()));
        // A span of dates holds still, so that the clock can visit what was found in it.
        if (parameter.daysAfterClock && declared.parameter("to")
            && declared.parameter("to")->daysAfterClock && !arguments.contains(parameter.name()))
            recipe.arguments[parameter.name()] = dateByClock(scene, parameter);
        std::vector<const Dataset *> candidates = candidatesFor(scene, 0, parameter);
        std::erase_if(candidates, [&](const Dataset *one) { return taken.contains(one->id); });
        if (parameter.kind != SettingSpec::Kind::Data || !parameter.isRequired
            || !parameter.isInWindow() || candidates.empty())
            continue;
        // A comparison begins with the earlier terrain. All else is about what is seen on top.
        const bool takesFirst = compares && taken.isEmpty();
        const Dataset *best = std::ranges::max(candidates, {}, [&](const Dataset *one) {
            const bool isOfFirstKind = one->kind() == parameter.takes.front();
            return std::tuple(one->id == preferred && !takesFirst
                                  && (isOfFirstKind || parameter.isSeries || one->as<PointSet>()
                                      || operation == "derive"),
                              isOfFirstKind, compares || scene.view(view).shows(one->id),
                              takesFirst ? -one->id : one->id);
        });
        recipe.inputs[parameter.name()] = {taken.emplace_back(best->id)};
    }
    const QString stem =
        compares ? "change"
                 : recipe.arguments.value("derive", declared.declaration.label.toLower());
    return scene.add({.name = scene.unusedName(stem), .data = NoData(), .recipe = recipe});
}

void apply(Scene &scene, int view, const Assignments &assignments)
{
    scene.apply(view, assignments.settings);
    for (const auto &[operation, arguments] : assignments.arguments.asKeyValueRange()) {
        if (!findOperation(operation)->declaration.isRecipe)
            continue;
        int id = 0;
        for (const Dataset &dataset : scene.datasets)
            id = dataset.recipe && dataset.recipe->operation == operation ? dataset.id : id;
        id = id != 0 ? id : addRecipe(scene, operation, view, 0, arguments);
        Recipe &recipe = *scene.dataset(id)->recipe;
        for (const auto &[name, text] : arguments.asKeyValueRange()) {
            const Parameter &parameter = *findOperation(operation)->parameter(name);
            recipe.arguments.remove(name);
            if (parameter.kind == SettingSpec::Kind::Data)
                recipe.inputs[name] = {scene.datasetNamed(text).id};
            else if (parameter.valueOf(text))
                recipe.arguments[name] = text;
        }
        // Without a body, the other parameters of a risk draw nothing.
        for (View &each : scene.views) {
            for (Layer &layer : each.layers) {
                if (layer.dataset == id)
                    layer.isVisible = operation != "risk" || recipe.arguments.contains("bodies");
            }
        }
    }
}

RecipeQuestion RecipeQuestion::of(const Scene &scene, const Recipe &recipe)
{
    RecipeQuestion question{recipe.operation, recipe.arguments};
    const Operation *operation = findOperation(recipe.operation);
    if (!operation || !operation->declaration.isRecipe) {
        question.problem =
            QString("this version of Tellurion has no result \"%1\".").arg(recipe.operation);
        return question;
    }
    for (const Parameter &parameter : operation->parameters()) {
        const QString name = parameter.name();
        // A session is a file from anyone, so its recipes read and write no others.
        if (parameter.kind == SettingSpec::Kind::File
            || !parameter.applies(recipe.arguments, recipe.inputs.keys())) {
            question.arguments.remove(name);
            continue;
        }
        if (parameter.daysAfterClock && !question.arguments.contains(name))
            question.arguments[name] = dateByClock(scene, parameter);
        std::vector<const Dataset *> inputs;
        for (const int id : recipe.inputs.value(name))
            inputs.push_back(scene.dataset(id));
        for (const Dataset *input :
             inputs.empty() ? impliedInputs(scene, parameter, recipe) : inputs) {
            if (!input || !parameter.takes.contains(input->kind()))
                question.problem =
                    mention(name) + " has no data" + (input ? ": " + input->name : "") + '.';
            else
                question.inputs[name].push_back(
                    {.id = input->id,
                     .name = input->name,
                     .data = input->data,
                     .files = input->files,
                     .timeAxis = parameter.isSeries ? input->timeAxis : nullptr});
        }
    }
    for (const SettingSpec &spec : settingSpecs()) {
        if (operation->parameter("data") && std::string_view(spec.key).starts_with("orbits."))
            question.settings.set(spec.key, scene.settings.text(spec.key));
    }
    return question;
}

Call RecipeQuestion::call() const
{
    if (!problem.isEmpty())
        throw Error(problem);
    Call call{arguments, {}, {}, {settings, {}}};
    for (const auto &[name, datasets] : inputs.asKeyValueRange()) {
        for (const Dataset &dataset : datasets)
            call.inputs[name].emplace_back(
                OpenedFiles{{}, {}, {dataset}, dataset.files, dataset.name});
    }
    return call;
}

bool RecipeQuestion::operator==(const RecipeQuestion &other) const
{
    const auto haveSameData = [](const std::vector<Dataset> &a, const std::vector<Dataset> &b) {
        return std::ranges::equal(a, b, [](const Dataset &one, const Dataset &other) {
            return one.timeAxis == other.timeAxis && (one.timeAxis || one.data == other.data);
        });
    };
    return std::tie(operation, arguments, settings, problem)
               == std::tie(other.operation, other.arguments, other.settings, other.problem)
           && inputs.keys() == other.inputs.keys()
           && std::ranges::equal(inputs, other.inputs, haveSameData);
}

} // namespace tellurion
