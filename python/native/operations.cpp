// Every operation through one function, and its results.

#include "python/native/binding.h"

#include "core/session/datasets.h"
#include "operations/orbits/state_arrays.h"

#include <QImage>

namespace tellurion::python {
namespace {

/// Stays open, since starting a GPU takes longer than most operations.
std::shared_ptr<Device> keptDevice(const QString &choice, Precision precision, Task &task)
{
    static std::mutex mutex;
    // Never destroyed: drivers unload before static objects do.
    static auto *devices = new std::map<std::pair<QString, Precision>, std::shared_ptr<Device>>;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Device> &device = (*devices)[{choice, precision}];
    if (!device)
        device = openDevice(choice, precision, task);
    return device;
}

/// The kind of each, its unit, and the kinds of data that it takes.
std::map<QString, std::tuple<QString, QString, QStringList>> parametersOf(const QString &name)
{
    using Kind = SettingSpec::Kind;
    static const QMap<Kind, QString> kinds{
        {Kind::Number, "number"}, {Kind::Whole, "number"},      {Kind::Switch, "switch"},
        {Kind::Date, "date"},     {Kind::Duration, "duration"}, {Kind::Point, "point"},
        {Kind::Region, "line"},   {Kind::Line, "line"},         {Kind::Names, "names"},
        {Kind::File, "file"},     {Kind::Data, "data"}};
    std::map<QString, std::tuple<QString, QString, QStringList>> all;
    for (const Parameter &one : findOperation(name)->parameters())
        all[one.key] = {one.isOutput() ? "output" : kinds.value(one.kind, "text"), one.unit,
                        one.takes};
    return all;
}

Result performNamed(const QString &name, const Texts &arguments,
                    const std::map<QString, std::vector<InputArgument>> &inputs,
                    const Texts &settings, const QString &device, const QString &orbitDevice,
                    bool isStaged, Task &task)
{
    Call call{QMap(arguments), {}, {}, assignmentsOf(settings)};
    for (const auto &[parameter, given] : inputs)
        call.inputs[parameter] = inputsOf(given);
    return perform(name, call,
                   {.device = device,
                    .orbitDevice = orbitDevice,
                    .open = keptDevice,
                    .isStaged = isStaged,
                    .keepsGrids = true,
                    .keepsStreams = true},
                   task);
}

/// The name, type, cells and texts of each. The cells leave the table.
std::vector<std::tuple<QString, int, Array, Names>> takeColumns(Table &table)
{
    std::vector<std::tuple<QString, int, Array, Names>> columns;
    for (Column &column : table.columns)
        columns.emplace_back(column.name, int(column.type), Array::of(std::move(column.cells)),
                             Names{[textOf = column.textOf](std::int64_t index) {
                                 return index < 0 ? QString()
                                                  : QString::fromStdString(textOf(index));
                             }});
    return columns;
}

/// The arrays, the names of the bodies, and the centre.
std::tuple<Columns, Names, QString> statesOf(const Result &result)
{
    const auto states = std::any_cast<std::shared_ptr<StateArrays>>(result.detail);
    const std::size_t dates = states->days.size();
    const std::size_t bodies = states->bodies.size();
    const auto doubles = [&](const auto &block) {
        return Array::over(block, reinterpret_cast<const double *>(block.get()),
                           {dates, bodies, sizeof *block / sizeof(double)});
    };
    Columns all{{"days", Array::of(states->days)},
                {"position", doubles(states->positions)},
                {"velocity", doubles(states->velocities)},
                {"status", Array::over(states->statuses, states->statuses.get(), {dates, bodies})}};
    if (states->elements)
        all.emplace_back("elements", doubles(states->elements));
    return {all,
            {[states](std::int64_t row) { return states->system->nameOf(states->bodies.at(row)); }},
            states->center};
}

Array pixelsOf(const Result &result)
{
    const auto image = std::make_shared<QImage>(
        std::any_cast<QImage>(result.detail).convertToFormat(QImage::Format_RGBA8888));
    return Array::over(image, image->constBits(),
                       {std::size_t(image->height()), std::size_t(image->width()), 4});
}

} // namespace

Assignments assignmentsOf(const Texts &texts)
{
    Assignments assignments;
    for (const auto &[key, text] : texts) {
        if (key.startsWith("layer."))
            throw UsageError(QString("%1 belongs to one layer. Give it with .layer(%2=...).")
                                 .arg(key, key.section('.', 1)));
        assign(assignments, key, text);
    }
    return assignments;
}

void bindOperations(nb::module_ &module)
{
    module.attr("statuses") = std::vector<std::string>(statusTexts.begin(), statusTexts.end());
    module.attr("element_columns") = StateTable::elementColumns;
    nb::class_<Table>(module, "Table").def("take_columns", takeColumns);
    nb::class_<KeptGrid>(module, "Grid")
        .def("place", [](const KeptGrid &kept) { return kept.grid; })
        .def("labels",
             [](const KeptGrid &kept) { return std::pair(kept.layer.name, kept.layer.units); })
        .def("array",
             [](const KeptGrid &kept) {
                 return Array::over(kept.values, kept.values.get(),
                                    {std::size_t(kept.grid.rows), std::size_t(kept.grid.columns)});
             })
        .def(
            "dataset",
            [](const KeptGrid &kept, const QStringList &files, Task &task) {
                return Dataset{0, kept.layer.name, kept.toValues(task), {}, files};
            },
            WithoutGil());
    nb::class_<Result>(module, "Result")
        .def_ro("kind", &Result::kind)
        .def_ro("figures", &Result::figures)
        .def_ro("main_table", &Result::mainTable)
        .def_ro("parts_name", &Result::partsName)
        .def_ro("files", &Result::files)
        .def_ro("layer", &Result::layer)
        .def("take_tables", [](Result &result) { return std::move(result.tables); })
        .def("take_grids", [](Result &result) { return std::move(result.grids); })
        .def("take_parts", [](Result &result) { return std::move(result.parts); })
        .def("dataset", [](const Result &result) { return std::any_cast<Dataset>(result.detail); })
        .def("states", statesOf)
        .def("pixels", pixelsOf);
    module.def("parameters", parametersOf);
    module.def("perform", performNamed, WithoutGil());
}

} // namespace tellurion::python
