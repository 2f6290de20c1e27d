#include "operations/ephemeris.h"

#include "backends/engines/sky/field_finder.h"
#include "backends/engines/sky/spread_tracer.h"
#include "core/base/job.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/satellite.h"
#include "core/session/attachments.h"
#include "core/sky/figures.h"
#include "operations/propagate.h"

#include <QCryptographicHash>

#include <tbb/parallel_for.h>

#include <numeric>
#include <set>
#include <tbb/blocked_range.h>

namespace tellurion {
namespace {

constexpr std::int64_t mostEphemerisDates = 10'000'000;

DateSeries datesOf(const EphemerisRequest &request)
{
    return {request.from.value(), request.to.value_or(*request.from), request.everyDays};
}

std::vector<SkyField> fieldsOf(const EphemerisRequest &request)
{
    std::vector<SkyField> fields;
    if (request.fields) {
        fields = *request.fields;
        std::ranges::stable_sort(fields, {}, &SkyField::time);
    } else {
        const DateSeries dates = datesOf(request);
        const Time::SplitJulianDate start = dates.from.utc();
        const double step =
            std::copysign(dates.everyDays.value_or(0), dates.to.daysSince(dates.from));
        fields.assign(std::size_t(dates.count()), {dates.to, request.field.value_or(SkyCircle())});
        tbb::parallel_for(std::size_t(0), fields.size() - 1, [&](std::size_t i) {
            fields[i].time =
                i == 0 ? dates.from : Time::fromUtc({start.first, start.second + double(i) * step});
        });
    }
    for (SkyField &field : fields)
        field.limit = std::fmin(field.limit, request.limit.value_or(HUGE_VAL));
    return fields;
}

Provenance ephemerisProvenance(const EphemerisRequest &request, const EphemerisTable &table,
                               Task &task)
{
    QStringList inputs;
    for (const QString &file : request.input.files)
        inputs << checksumOfFile(file, task);
    QCryptographicHash fields(QCryptographicHash::Sha1);
    for (const SkyField &field : table.fields) {
        // Rounded, because processors differ in the last bit.
        const std::array numbers{std::round(field.time.days() * 1e6), field.circle.raDegrees,
                                 field.circle.decDegrees, field.circle.radiusDegrees, field.limit};
        fields.addData(
            QByteArrayView(reinterpret_cast<const char *>(numbers.data()), sizeof numbers));
    }
    QStringList settings{"site=" + table.site, "fields=" + fields.result().toHex(),
                         "bodies=" + request.bodies.value_or(QStringList("all")).join(',')};
    for (const SettingSpec &spec : settingSpecs()) {
        if (std::string_view(spec.key).starts_with("orbits."))
            settings << spec.key + ('=' + request.input.settings.text(spec.key));
    }
    return {inputs.join(' '), settings.join(' ')};
}

/// The rows count their fields in `fields`, and `observers` begin at that of `firstField`.
void addCircumstances(std::span<EphemerisRow> rows, std::span<const SkyField> fields,
                      std::span<const SkyObserver> observers, std::size_t firstField,
                      const Ephemeris &ephemeris)
{
    using Range = tbb::blocked_range<std::size_t>;
    tbb::parallel_for(Range(0, rows.size(), 256), [&](const Range &range) {
        for (std::size_t i = range.begin(); i < range.end();) {
            const std::uint32_t field = rows[i].field;
            const Surroundings around(ephemeris, fields[field].time, observers[field - firstField]);
            for (; i < range.end() && rows[i].field == field; ++i)
                around.describe(rows[i].seen, rows[i].circumstances);
        }
    });
}

/// Hands rows to the next stage on another thread, so that the stages overlap.
class RowRelay {
public:
    using Stage = std::function<void(std::vector<EphemerisRow> &)>;

    explicit RowRelay(Stage stage) : m_stage(std::move(stage)) {}

    /// Takes the rows, and leaves an empty vector.
    void pass(std::vector<EphemerisRow> &rows)
    {
        finish();
        std::swap(rows, m_rows);
        rows.clear();
        m_count += m_rows.size();
        m_job.emplace([this](Task &) { m_stage(m_rows); });
    }

    std::size_t finish()
    {
        if (m_job)
            m_job->take();
        m_job.reset();
        return m_count;
    }

private:
    Stage m_stage;
    std::vector<EphemerisRow> m_rows;
    std::size_t m_count = 0;
    std::optional<Job<>> m_job;
};

} // namespace

std::shared_ptr<const Bodies> bodiesOrSample(std::shared_ptr<const Bodies> given,
                                             const QStringList &queries, Task &task)
{
    // A built-in asteroid has its magnitude from the sample.
    const auto isMajor = [](const QString &text) {
        const std::string query = text.toStdString();
        const std::optional<std::size_t> named = builtInIndexNamed(query);
        const auto index = named ? named : builtInIndexOf(parseQuery(query).identity);
        return index && *index < FirstAsteroidIndex;
    };
    if (!given)
        given = std::make_shared<Bodies>();
    if (given->empty() && !std::ranges::all_of(queries, isMajor))
        return openBodies({{"sample:solar-system"}}, task).bodies;
    return given;
}

std::optional<QString> EphemerisRequest::carrier() const
{
    return site.startsWith("body:", Qt::CaseInsensitive) ? std::optional(site.section(':', 1))
                                                         : std::nullopt;
}

void EphemerisRequest::check() const
{
    if (site.trimmed().isEmpty())
        throw UsageError("an ephemeris needs ⟦site⟧: a code such as 950, or LON,LAT,HEIGHT_M.");
    if (fields && (from || to || everyDays || field))
        throw UsageError("⟦fields⟧ has its own times and places, so it takes no ⟦from⟧, ⟦to⟧, "
                         "⟦every⟧ or ⟦field⟧.");
    if (!fields && !from)
        throw UsageError("an ephemeris needs ⟦from⟧, or ⟦fields⟧.");
    if (to.has_value() != everyDays.has_value())
        throw UsageError("⟦to⟧ and ⟦every⟧ go together.");
    if (from && datesOf(*this).count() > mostEphemerisDates)
        throw UsageError("these are more than ten million dates. Take a longer ⟦every⟧.");
    const auto isValid = [](const SkyField &one) { return one.circle.isValid(); };
    if ((field && !field->isValid()) || (fields && !std::ranges::all_of(*fields, isValid)))
        throw UsageError("a field needs a Dec from -90 to 90, and a radius above 0 and up to 180.");
}

EphemerisRun::EphemerisRun(const EphemerisRequest &request, Task &task)
    : m_integration(integrationFrom(request.input.settings)), m_areNamed(request.bodies)
{
    request.check();
    const std::optional<MapPoint> point = terrainPointIn(request.site);
    const std::optional<QString> carrier = request.carrier();
    if (!carrier)
        m_site =
            point && request.terrain ? siteOn(*request.terrain, *point) : siteNamed(request.site);
    m_system = std::make_shared<SolarSystem>(
        bodiesOrSample(request.input.bodies, request.bodies.value_or(QStringList()), task),
        systemOptionsFrom(request.input.settings), task);
    if (carrier)
        m_carrier.emplace(m_system->find(*carrier), m_system);
    m_table.site = m_carrier ? m_system->nameOf(m_carrier->first) : m_site.description();
    m_table.fields = fieldsOf(request);
    for (const SkyField &field : m_table.fields)
        m_system->ephemeris().requireServed(field.time);
    choose(request);
    if (!m_table.fields.empty())
        warnOfOldElements(*m_system, {m_table.fields.front().time, m_table.fields.back().time},
                          task);

    m_table.bodyCount = m_massive.size() + m_system->smallCount();
    m_table.nameOf = [system = m_system, massive = m_massive](std::uint32_t body) {
        return system
            ->nameOf(body < massive.size() ? BodyIndex::ofMassive(massive[body].first)
                                           : BodyIndex::ofSmall(body - massive.size()))
            .toStdString();
    };
    m_table.part = request.part;
    m_table.hasEllipses = !m_system->uncertainBodies().empty();
    if (request.part.count > 1)
        m_table.provenance = ephemerisProvenance(request, m_table, task);
}

void EphemerisRun::choose(const EphemerisRequest &request)
{
    const SolarSystem &all = *m_system;
    const BodyIndex home = m_carrier
                               ? m_carrier->first
                               : BodyIndex::ofMassive(indexOf(m_site.site.body, all.ephemeris()));
    std::vector<BodyIndex> chosen =
        request.bodies ? findBodies(all, *request.bodies) : all.listedBodies();
    if (std::erase(chosen, home) > 0 && request.bodies)
        throw Error(all.nameOf(home) + " is not in this sky: the site is on it.");
    if (chosen.empty())
        throw UsageError("name a file of bodies, or some planets with ⟦bodies⟧.");
    std::stable_partition(chosen.begin(), chosen.end(), std::mem_fn(&BodyIndex::isMassive));

    if (const std::vector<SkyField> &fields = m_table.fields; !fields.empty()) {
        // Bodies stop every two days at most.
        const TimeSpan span{fields.front().time, fields.back().time};
        const auto count = double(fields.size());
        const double stops =
            std::min(count, std::abs(span.last.daysSince(span.first)) / 2) + count * datesOfAField;
        m_work = {bodyYearsOf(
                      all, chosen.size(), [&](std::size_t i) { return chosen[i]; }, m_integration,
                      span, stops),
                  request.part.count};
    }

    std::vector<std::size_t> small;
    for (std::size_t i = request.part.first(chosen.size()); i < request.part.end(chosen.size());
         ++i) {
        if (chosen[i].isMassive())
            m_massive.emplace_back(chosen[i].massive(), brightnessOf(all, chosen[i]));
        else
            small.push_back(chosen[i].small());
    }
    if (small.size() < all.smallCount() || !std::ranges::is_sorted(small))
        m_system = std::make_shared<SolarSystem>(all.withSmallBodies(small));
}

std::vector<State> EphemerisRun::carrierStates(Device &device, std::span<const SkyField> fields,
                                               Task &task) const
{
    if (!m_carrier)
        return {};
    const auto &[body, system] = *m_carrier;
    std::vector<Time> times(fields.size());
    std::ranges::transform(fields, times.begin(), &SkyField::time);
    std::vector<State> states;
    std::set<BodyStatus> told{BodyStatus::Ok};
    for (const BodyState &found : trackBody(device, *system, body, times, m_integration, task)) {
        if (told.insert(found.status()).second) {
            const QString doubt =
                QString("the observer is on %1: %2")
                    .arg(system->nameWithTrouble(body.small(), found.time), textOf(found.status()));
            if (found.hasEnded())
                throw Error(doubt + " at " + found.time.toUtcText() + '.');
            task.warn(doubt);
        }
        states.push_back(found.state);
    }
    return states;
}

std::size_t EphemerisRun::run(Device &device, EphemerisSink &sink, Task &task) const
{
    constexpr std::size_t fieldsInABlock = 4 * FieldFinder::mostFields;
    constexpr std::size_t rowsInAPass = 1 << 15;
    sink.begin(m_table);
    std::optional<FieldFinder> finder;
    if (m_system->smallCount() > 0)
        finder.emplace(device, m_system, m_integration, task);
    const Ephemeris &ephemeris = m_system->ephemeris();
    SpreadTracer spreads(m_system, m_integration);
    RowRelay writer([&](const std::vector<EphemerisRow> &found) { sink.add(found); });
    std::vector<EphemerisRow> rows;
    std::vector<bool> areUnknown(m_table.bodyCount);
    const auto dropsAsUnknown = [&](const EphemerisRow &row) {
        const bool drops = !m_areNamed && std::isnan(row.seen.magnitude)
                           && std::isfinite(m_table.fields[row.field].limit);
        if (drops)
            areUnknown[row.body] = true;
        return drops;
    };
    for (std::size_t start = 0; start < m_table.fields.size(); start += fieldsInABlock) {
        const std::span fields =
            std::span(m_table.fields)
                .subspan(start, std::min(fieldsInABlock, m_table.fields.size() - start));
        ephemeris.prepare(fields.front().time, task);
        ephemeris.prepare(fields.back().time, task);
        const std::vector<State> carried = carrierStates(device, fields, task);
        std::vector<SkyObserver> observers(fields.size());
        std::vector<std::vector<EphemerisRow>> massiveRows(fields.size());
        tbb::parallel_for(std::size_t(0), fields.size(), [&](std::size_t i) {
            observers[i] = m_carrier ? observerInFlight(carried[i], fields[i].time, ephemeris)
                                     : observerAt(m_site.site, fields[i].time, ephemeris);
            for (std::uint32_t body = 0; body < m_massive.size(); ++body) {
                const auto &[index, brightness] = m_massive[body];
                const SkyFigures seen =
                    figuresOf(ephemeris.state(index, fields[i].time), brightness, observers[i]);
                if (isInField(seen, fields[i]))
                    massiveRows[i].push_back({std::uint32_t(start + i), body, seen});
            }
        });

        RowRelay describer([&](std::vector<EphemerisRow> &found) {
            addCircumstances(found, m_table.fields, observers, start, ephemeris);
            writer.pass(found);
        });
        for (std::size_t done = 0, taken = 0; done < fields.size(); done += taken) {
            task.report("Placing the bodies", double(start + done) / double(m_table.fields.size()));
            const auto before = std::ssize(rows);
            const EphemerisRow first{std::uint32_t(start + done), std::uint32_t(m_massive.size())};
            taken = finder ? finder->find(fields.subspan(done), std::span(observers).subspan(done),
                                          first, rows, task)
                           : fields.size();
            const auto middle = std::ssize(rows);
            for (const auto &more : std::span(massiveRows).subspan(done, taken))
                rows.insert(rows.end(), more.begin(), more.end());
            std::ranges::inplace_merge(
                rows.begin() + before, rows.begin() + middle, rows.end(), {},
                [](const EphemerisRow &row) { return std::pair(row.field, row.body); });
            rows.erase(std::remove_if(rows.begin() + before, rows.end(), dropsAsUnknown),
                       rows.end());
            const std::span found = std::span(rows).subspan(std::size_t(before));
            for (EphemerisRow &row : found.first(m_table.hasEllipses ? found.size() : 0)) {
                if (row.body >= m_massive.size())
                    setEllipse(row.circumstances,
                               spreads.at(BodyIndex::ofSmall(row.body - m_massive.size()),
                                          m_table.fields[row.field].time, task),
                               observers[row.field - start]);
            }
            if (rows.size() >= rowsInAPass)
                describer.pass(rows);
        }
        describer.pass(rows);
        describer.finish();
    }
    if (finder)
        finder->warn(task);
    if (const auto count = std::count(areUnknown.begin(), areUnknown.end(), true); count > 0)
        task.warn(
            QString("the limit leaves out %1 of unknown magnitude. Name a body in ⟦bodies⟧ to "
                    "keep it")
                .arg(count == 1 ? "1 body" : QString("%1 bodies").arg(count)));
    return writer.finish();
}

} // namespace tellurion
