// Catalogues from arrays, and back.

#include "python/native/binding.h"

#include "core/io/bodies/conventions.h"
#include "core/orbits/frames.h"
#include "core/orbits/population.h"

#include <tbb/parallel_for.h>

namespace tellurion::python {
namespace {

using Triples = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;
using Numbers = nb::ndarray<const double, nb::ndim<1>, nb::device::cpu>;

/// Columns of one length, under the names that a state CSV gives them. NaN is an empty cell.
using NamedNumbers = std::map<std::string, Numbers>;

std::optional<double> cellOf(const NamedNumbers &columns, const char *name, std::size_t row)
{
    const auto column = columns.find(name);
    if (column == columns.end() || std::isnan(column->second(row)))
        return {};
    return column->second(row);
}

/// Completes bodies that have their states, their epochs and their centre.
Dataset catalogueOf(Bodies bodies, const std::vector<std::string> &names,
                    const NamedNumbers &columns)
{
    for (const std::string &name : names)
        bodies.names.push_back(name);
    for (std::size_t row = 0; columns.contains("gm") && row < bodies.size(); ++row) {
        bodies.gms.push_back(cellOf(columns, "gm", row).value_or(0));
        if (!(bodies.gms.back() >= 0) || std::isinf(bodies.gms.back()))
            throw Error(QString("gm is negative or infinite in row %1.").arg(row));
    }
    bodies.completeColumns();
    for (std::size_t row = 0; !columns.empty() && row < bodies.size(); ++row) {
        const auto cell = [&](const char *name) { return cellOf(columns, name, row); };
        Body body;
        body.isComet = bodies.areComets[row] != 0;
        setMagnitudes(body, {cell("H"), cell("G"), cell("M1"), cell("K1")});
        bodies.areComets[row] = body.isComet;
        bodies.absoluteMagnitudes[row] = body.absoluteMagnitude;
        bodies.magnitudeSlopes[row] = body.magnitudeSlope;
        const NonGravitational force = forceFrom(
            body.isComet, [&](std::size_t i) { return cell(NonGravitational::names.at(i)); });
        if (force.acts())
            bodies.nonGravitational[row] = force;
    }
    return {0, "bodies", std::make_shared<const Bodies>(std::move(bodies))};
}

Bodies emptyRows(std::size_t count, const QString &center)
{
    if (count > Bodies::mostRows)
        throw Error(QString("there are more than %1 bodies, the limit.").arg(Bodies::mostRows));
    Bodies bodies;
    bodies.positions = largeVector<glm::dvec3>(count);
    bodies.velocities = largeVector<glm::dvec3>(count);
    bodies.epochs = largeVector<Time>(count);
    bodies.centers.assign(count, bodies.centerIndex(center));
    return bodies;
}

bool namesEcliptic(const QString &frame)
{
    const std::optional<bool> isEcliptic = isEclipticFrame(frame);
    if (!isEcliptic)
        throw UsageError(QString("frame is icrf or ecliptic, not \"%1\".").arg(frame));
    return *isEcliptic;
}

Dataset bodiesOfStates(const Triples &position, const Triples &velocity, const Numbers &epochDays,
                       const QString &center, const QString &frame,
                       const std::vector<std::string> &names, const NamedNumbers &columns,
                       Task & /*task*/)
{
    const bool isEcliptic = namesEcliptic(frame);
    Bodies bodies = emptyRows(position.shape(0), center);
    tbb::parallel_for(std::size_t(0), bodies.size(), [&](std::size_t row) {
        State state{{position(row, 0), position(row, 1), position(row, 2)},
                    {velocity(row, 0), velocity(row, 1), velocity(row, 2)}};
        if (!isFiniteState(state))
            throw Error(QString("the position or velocity of row %1 is not finite.").arg(row));
        if (const QString problem = problemOfSpeed(state); !problem.isEmpty())
            throw Error(QString("row %1: %2.").arg(row).arg(problem));
        if (isEcliptic)
            state = eclipticToIcrf(state);
        bodies.positions[row] = state.position;
        bodies.velocities[row] = state.velocity;
        bodies.epochs[row] = Time::fromDays(epochDays(row));
    });
    return catalogueOf(std::move(bodies), names, columns);
}

Dataset bodiesOfElements(const NamedNumbers &elements, const Numbers &epochDays,
                         const QString &center, const QString &frame,
                         const std::vector<std::string> &names, const NamedNumbers &columns,
                         Task & /*task*/)
{
    Bodies bodies = emptyRows(epochDays.shape(0), center);
    const ElementsFrame about = ElementsFrame::about(center, namesEcliptic(frame), bodies);
    tbb::parallel_for(std::size_t(0), bodies.size(), [&](std::size_t row) {
        const auto cell = [&](const char *name) { return cellOf(elements, name, row); };
        const std::optional<double> perihelion = cell("tp_jd_tdb");
        Body body;
        const QString problem = placeOnOrbit(
            body,
            {cell("a_au"), cell("q_au"), cell("e").value_or(NAN), cell("i_deg").value_or(NAN),
             cell("node_deg").value_or(NAN), cell("peri_deg").value_or(NAN),
             cell("mean_anomaly_deg"),
             perihelion ? std::optional(Time::fromJulianDate(*perihelion)) : std::nullopt,
             Time::fromDays(epochDays(row))},
            about);
        if (!problem.isEmpty())
            throw Error(QString("row %1: %2.").arg(row).arg(problem));
        bodies.positions[row] = body.state.position;
        bodies.velocities[row] = body.state.velocity;
        bodies.epochs[row] = body.epoch;
    });
    return catalogueOf(std::move(bodies), names, columns);
}

/// Views of the catalogue's own memory, the rows' names, and the centres' names.
std::tuple<Columns, Names, std::vector<QString>> columnsOfBodies(const Dataset &dataset)
{
    const std::shared_ptr<const Bodies> bodies = dataset.bodies();
    if (!bodies)
        throw UsageError(dataset.name + " holds no bodies.");
    const std::size_t count = bodies->size();
    const auto doubles = [](const auto &column) {
        return reinterpret_cast<const double *>(column.data());
    };
    return {{{"position", Array::over(bodies, doubles(bodies->positions), {count, 3})},
             {"velocity", Array::over(bodies, doubles(bodies->velocities), {count, 3})},
             {"days", Array::over(bodies, doubles(bodies->epochs), {count})},
             {"gm", Array::over(bodies, bodies->gms.data(), {count})},
             {"H", Array::over(bodies, bodies->absoluteMagnitudes.data(), {count})},
             {"center", Array::over(bodies, bodies->centers.data(), {count})}},
            {[bodies](std::int64_t row) { return bodies->names.text(row); }},
            bodies->centerNames};
}

Dataset takeRows(const Dataset &dataset, const std::vector<std::uint32_t> &rows)
{
    const auto some = std::make_shared<Bodies>();
    some->append(*dataset.bodies(), rows);
    return {0, dataset.name, some};
}

Dataset generateBodies(std::size_t count, const QString &population, std::uint64_t seed, Task &task)
{
    if (count < 1 || count > Bodies::mostRows)
        throw UsageError(QString("⟦count⟧ takes a number from 1 to %1.").arg(Bodies::mostRows));
    return {0, population,
            std::make_shared<const Bodies>(
                generatePopulation(populationNamed(population), count, seed, task))};
}

} // namespace

void bindBodies(nb::module_ &module)
{
    module.def("bodies_of_states", bodiesOfStates, WithoutGil());
    module.def("bodies_of_elements", bodiesOfElements, WithoutGil());
    module.def("generate_bodies", generateBodies, WithoutGil());
    module.def("columns_of_bodies", columnsOfBodies);
    module.def("take_rows", takeRows);
}

} // namespace tellurion::python
