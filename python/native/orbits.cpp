// Propagation, close approaches, risk and ephemerides.

#include "python/native/binding.h"

#include "core/orbits/constants.h"
#include "core/text/text_input.h"
#include "operations/ephemeris.h"
#include "operations/propagate.h"
#include "operations/risk.h"

#include <numeric>
#include <tbb/parallel_for.h>

namespace tellurion::python {
namespace {

/// A body as one number: a small one's index, or less than 0 for a massive one.
std::int64_t numberOf(BodyIndex body)
{
    return body.isMassive() ? -1 - std::int64_t(body.massive()) : std::int64_t(body.small());
}

Names namesIn(const std::shared_ptr<const SolarSystem> &system)
{
    return {[system](std::int64_t number) {
        return system->nameOf(number < 0 ? BodyIndex::ofMassive(-1 - number)
                                         : BodyIndex::ofSmall(number));
    }};
}

std::shared_ptr<const SolarSystem> systemOf(const std::shared_ptr<Propagation> &propagation)
{
    return {propagation, &propagation->system()};
}

/// Keeps the states of the wanted bodies, in the order in which they are wanted.
class StateArrays : public StateSink {
public:
    /// `massive` are those that the table lists before its small bodies.
    StateArrays(const std::vector<BodyIndex> &wanted, const std::vector<std::size_t> &massive)
        : m_rows(largeVector<std::uint32_t>(wanted.size()))
    {
        std::ranges::transform(wanted, m_rows.begin(), [&](BodyIndex body) {
            return body.isMassive() ? std::ranges::find(massive, body.massive()) - massive.begin()
                                    : massive.size() + body.small();
        });
    }

    void begin(const StateTable &table) override
    {
        const double count = double(table.dateCount) * double(m_rows.size());
        if (count * 6 * sizeof(double) > double(sysconf(_SC_PHYS_PAGES)) * getpagesize())
            throw Error(QString("%1 states would not fit in memory. Take a longer step or fewer "
                                "bodies, or write a file with `tellurion propagate`.")
                            .arg(count));
        center = table.center;
        m_positions = uninitialized<glm::dvec3>(std::size_t(count));
        m_velocities = uninitialized<glm::dvec3>(std::size_t(count));
        m_statuses = uninitialized<std::uint8_t>(std::size_t(count));
        if (table.elementsGm > 0)
            m_elements = uninitialized<StateTable::Elements>(std::size_t(count));
    }

    void add(const StateTable &table) override
    {
        const std::size_t first = m_days.size() * m_rows.size();
        m_days.push_back(table.time.days());
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, m_rows.size(), 4096), [&](auto range) {
            for (std::size_t i = range.begin(); i < range.end(); ++i) {
                m_positions.get()[first + i] = table.rows.positions[m_rows[i]];
                m_velocities.get()[first + i] = table.rows.velocities[m_rows[i]];
                m_statuses.get()[first + i] = std::uint8_t(table.statuses[m_rows[i]]);
                if (m_elements)
                    m_elements.get()[first + i] = table.elementsOf(m_rows[i]);
            }
        });
    }

    Columns columns() const
    {
        const auto doubles = [&](const auto &block, std::size_t width) {
            return Array::over(block, reinterpret_cast<const double *>(block.get()),
                               {m_days.size(), m_rows.size(), width});
        };
        Columns all{
            {"days", Array::of(m_days)},
            {"position", doubles(m_positions, 3)},
            {"velocity", doubles(m_velocities, 3)},
            {"status", Array::over(m_statuses, m_statuses.get(), {m_days.size(), m_rows.size()})}};
        if (m_elements)
            all.emplace_back("elements", doubles(m_elements, StateTable::Elements().size()));
        return all;
    }

    QString center;

private:
    /// Its pages are first touched by the threads that fill it.
    template<typename Value>
    static std::shared_ptr<Value> uninitialized(std::size_t count)
    {
        Value *block = std::allocator<Value>().allocate(count);
        preferHugePages(block, count * sizeof(Value));
        return {block, [count](Value *held) { std::allocator<Value>().deallocate(held, count); }};
    }

    std::vector<std::uint32_t> m_rows;
    std::vector<double> m_days;
    std::shared_ptr<glm::dvec3> m_positions;
    std::shared_ptr<glm::dvec3> m_velocities;
    std::shared_ptr<std::uint8_t> m_statuses;
    std::shared_ptr<StateTable::Elements> m_elements;
};

std::tuple<Columns, Names, QString> propagate(const OpenedFiles &files, const Texts &settings,
                                              Time to, std::optional<Time> from,
                                              std::optional<double> everyDays,
                                              const std::optional<QStringList> &bodies,
                                              const std::optional<QString> &center,
                                              bool withElements, const QString &device, Task &task)
{
    PropagateRequest request{
        bodiesIn(files, settings), to, from, everyDays, bodies, {}, center, withElements};
    request.describesRows = false;
    const auto propagation = std::make_shared<Propagation>(request, task);
    const SolarSystem &system = propagation->system();
    std::vector<BodyIndex> wanted = bodies ? std::vector<BodyIndex>() : system.listedBodies();
    for (const QString &query : bodies.value_or(QStringList()))
        std::ranges::copy(system.findAll(query), std::back_inserter(wanted));
    std::vector<std::size_t> massive(bodies ? 0 : system.massive().size());
    std::iota(massive.begin(), massive.end(), 0);
    for (const BodyIndex body : findBodies(system, bodies.value_or(QStringList()))) {
        if (body.isMassive())
            massive.push_back(body.massive());
    }
    StateArrays states(wanted, massive);
    propagation->run(keptDevice(device, Precision::Fp64, task), &states, task);
    Columns columns = states.columns();
    columns.emplace_back("body", Array::column(wanted, numberOf));
    return {columns, namesIn(systemOf(propagation)), states.center};
}

void addEntries(Columns &columns, const std::vector<Entry> &entries, const char *daysName,
                const char *speedName)
{
    columns.emplace_back(daysName,
                         Array::column(entries, [](auto &one) { return one.time.days(); }));
    for (const auto &[name, member] : {std::pair("latitude_deg", &Entry::latitudeDegrees),
                                       {"longitude_deg", &Entry::longitudeDegrees},
                                       {"height_km", &Entry::heightKm},
                                       {speedName, &Entry::speedKmPerSecond},
                                       {"entry_angle_deg", &Entry::angleDegrees},
                                       {"heading_deg", &Entry::headingDegrees}})
        columns.emplace_back(name, Array::column(entries, member));
}

std::pair<Columns, Names> approaches(const OpenedFiles &files, const Texts &settings, Time to,
                                     std::optional<Time> from,
                                     const std::optional<QStringList> &bodies,
                                     const QStringList &with, double withinAu,
                                     const QString &device, Task &task)
{
    const auto propagation =
        std::make_shared<Propagation>(PropagateRequest{.input = bodiesIn(files, settings),
                                                       .to = to,
                                                       .from = from,
                                                       .bodies = bodies,
                                                       .findsApproaches = true,
                                                       .with = with.join(','),
                                                       .withinAu = withinAu},
                                      task);
    const std::vector<Approach> found =
        propagation->run(keptDevice(device, Precision::Fp64, task), nullptr, task);
    const Ephemeris &massive = propagation->system().ephemeris();
    std::vector<BPlanePoint> points;
    std::vector<Entry> entries;
    for (const Approach &one : found) {
        task.throwIfCancelled();
        points.push_back(bPlanePointOf(massive, one).value_or(BPlanePoint{NAN, NAN, NAN}));
        entries.push_back(one.isImpact ? entryOf(massive, one)
                                       : Entry{Time::fromDays(NAN), NAN, NAN, NAN, NAN, NAN, NAN});
    }
    const auto column = [&](auto get) { return Array::column(found, get); };
    Columns columns{
        {"body", column([](auto &one) { return numberOf(one.body); })},
        {"with", column([](auto &one) { return numberOf(one.with); })},
        {"days", column([](auto &one) { return one.time.days(); })},
        {"distance_km", column([](auto &one) { return one.distanceAu * kilometresPerAu; })},
        {"speed_km_s", column([](auto &one) {
             return one.speedAuPerDay * kilometresPerAu / Time::secondsPerDay;
         })},
        {"impact", column([](auto &one) { return std::uint8_t(one.isImpact); })},
        {"v_infinity_km_s", Array::column(points, &BPlanePoint::vInfinityKmPerSecond)},
        {"xi_km", Array::column(points, &BPlanePoint::xiKm)},
        {"zeta_km", Array::column(points, &BPlanePoint::zetaKm)}};
    addEntries(columns, entries, "entry_days", "entry_speed_km_s");
    return {columns, namesIn(systemOf(propagation))};
}

Columns bPlaneOf(const Encounter &encounter)
{
    const auto column = [&](auto get) { return Array::column(encounter.sample, get); };
    return {{"clone", column([](auto &pass) { return std::int64_t(pass.clone); })},
            {"xi_km", column([](auto &pass) { return pass.point.xiKm; })},
            {"zeta_km", column([](auto &pass) { return pass.point.zetaKm; })},
            {"impact", column([](auto &pass) { return std::uint8_t(pass.isImpact); })}};
}

/// The figures, every impact, the names in those, and each encounter's b-plane.
std::tuple<QJsonObject, Columns, Names, std::vector<Columns>>
risk(const OpenedFiles &files, const Texts &settings, Time to, std::optional<Time> from,
     const std::optional<QStringList> &bodies, std::int64_t clones, std::int64_t seed,
     const std::optional<QStringList> &with, double withinAu, const QString &device, Task &task)
{
    const RiskRequest request{to, from, bodies, clones, seed, with, withinAu};
    request.check();
    const OpenedBodies input = bodiesIn(files, settings);
    const SolarSystem system(input.bodies, systemOptionsFrom(input.settings), task);
    QStringList names;
    std::vector<std::int64_t> struck;
    std::vector<std::int64_t> fallen;
    std::vector<std::int64_t> cloneNumbers;
    std::vector<Entry> entries;
    const auto keep = [&](const QString &body, const QString &target,
                          std::span<const Impact> some) {
        for (const Impact &impact : some) {
            fallen.push_back(names.size());
            struck.push_back(names.size() + 1);
            cloneNumbers.push_back(std::int64_t(impact.clone));
            entries.push_back(impact.entry);
        }
        names << body << target;
    };
    const Risk result = assessRisk(system, integrationFrom(input.settings), request,
                                   keptDevice(device, Precision::Fp64, task), task, keep);
    Columns impacts{{"body", Array::of(fallen)},
                    {"clone", Array::of(cloneNumbers)},
                    {"with", Array::of(struck)}};
    addEntries(impacts, entries, "days", "speed_km_s");
    std::vector<Columns> planes(result.encounters.size());
    std::ranges::transform(result.encounters, planes.begin(), bPlaneOf);
    return {toJsonObject(result),
            impacts,
            {[names](std::int64_t i) { return names.value(i); }},
            planes};
}

/// A time, RA, Dec, radius, limit and name.
using Field = std::tuple<Time, double, double, double, double, QString>;

/// The rows, and the names of their bodies and of their fields.
std::tuple<Columns, Names, Names>
ephemeris(const OpenedFiles &files, const Texts &settings, const QString &site,
          const std::optional<Dataset> &terrain, std::optional<Time> from, std::optional<Time> to,
          std::optional<double> everyDays, const std::optional<std::array<double, 3>> &field,
          const std::optional<std::vector<Field>> &fields, const std::optional<QString> &fieldsFile,
          const std::optional<std::string> &fieldsText, const std::optional<QStringList> &bodies,
          std::optional<double> limit, const QString &device, Task &task)
{
    EphemerisRequest request{.input = bodiesIn(files, settings),
                             .site = site,
                             .terrain = terrain ? terrain->terrain() : nullptr,
                             .from = from,
                             .to = to,
                             .everyDays = everyDays,
                             .bodies = bodies,
                             .limit = limit};
    if (field)
        request.field = {(*field)[0], (*field)[1], (*field)[2]};
    if (fieldsFile)
        request.fields = readFields(*fieldsFile, task);
    if (fieldsText) {
        TextInput table("`fields`", *fieldsText, task);
        request.fields = readFields(table);
    }
    if (fields) {
        request.fields.emplace();
        for (const auto &[time, ra, dec, radius, faintest, name] : *fields) {
            request.fields->push_back({time, {ra, dec, radius}, faintest, name});
            if (!request.fields->back().circle.isValid())
                throw UsageError(QString("the field %1 is no circle on the sky.").arg(name));
        }
    }
    request.check();
    const auto run = std::make_shared<EphemerisRun>(request, task);
    EphemerisRows kept;
    run->run(keptDevice(device, Precision::Fp64, task), kept, task);

    const auto table = std::make_shared<EphemerisTable>(std::move(kept.table));
    Columns columns{{"body", Array::column(kept.rows, &EphemerisRow::body)},
                    {"days", Array::column(kept.rows, [&](const EphemerisRow &row) {
                         return table->fields[row.field].time.days();
                     })}};
    for (const EphemerisColumn &column : ephemerisColumns)
        columns.emplace_back(column.name, Array::column(kept.rows, [&](const EphemerisRow &row) {
                                 return row.seen.*column.member;
                             }));
    columns.emplace_back("field", Array::column(kept.rows, &EphemerisRow::field));
    return {columns,
            {[run, table](std::int64_t body) {
                return QString::fromStdString(table->nameOf(std::uint32_t(body)));
            }},
            {[table](std::int64_t index) { return table->fields.at(index).name; }}};
}

Dataset clones(const OpenedFiles &files, const Texts &settings, const QString &body,
               std::size_t count, std::int64_t seed, const QString &device, Task &task)
{
    Limits{"clones", 1, Bodies::mostRows}.check(double(count));
    RiskRequest::seedLimits.check(double(seed));
    const OpenedBodies input = bodiesIn(files, settings);
    const SolarSystem system(input.bodies, systemOptionsFrom(input.settings), task);
    return {0, body + " clones",
            std::make_shared<const Bodies>(drawClones(system, system.find(body), count, seed,
                                                      keptDevice(device, Precision::Fp64, task),
                                                      task))};
}

} // namespace

void bindOrbits(nb::module_ &module)
{
    module.attr("statuses") = std::vector<std::string>(statusTexts.begin(), statusTexts.end());
    module.attr("element_columns") = StateTable::elementColumns;
    module.def("propagate", propagate, WithoutGil());
    module.def("approaches", approaches, WithoutGil());
    module.def("risk", risk, WithoutGil());
    module.def("clones", clones, WithoutGil());
    module.def("ephemeris", ephemeris, WithoutGil());
}

} // namespace tellurion::python
