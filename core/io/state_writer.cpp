#include "core/io/state_writer.h"

#include "core/base/error.h"
#include "core/io/bodies/row_log.h"
#include "core/io/bodies/slf.h"
#include "core/io/hdf5.h"
#include "core/io/hdf5_bodies.h"
#include "core/io/text/csv.h"
#include "core/io/text/numbers.h"
#include "core/orbits/elements.h"
#include "core/orbits/frames.h"

#include <QFileInfo>
#include <QHash>
#include <QtMath>

#include <tbb/parallel_for.h>

#include <array>

namespace tellurion {
namespace {

constexpr const char *elementColumns =
    "a_au,e,i_deg,node_deg,peri_deg,mean_anomaly_deg,q_au,tp_jd_tdb";
using ElementValues = std::array<double, 8>;

/// NaN for the body at the origin, and for what a parabola lacks.
ElementValues elementValues(const Body &body, Time time, double centerGm)
{
    ElementValues values{};
    values.fill(NAN);
    if (body.state.position == glm::dvec3(0) || !isFiniteState(body.state))
        return values;
    const double gm = centerGm + body.gm;
    const Elements orbit = elementsFromState(icrfToEcliptic(body.state), gm);
    const bool isParabola = orbit.eccentricity == 1;
    return {isParabola ? NAN : orbit.semiMajorAxisAu(),
            orbit.eccentricity,
            qRadiansToDegrees(orbit.inclination),
            qRadiansToDegrees(orbit.node),
            qRadiansToDegrees(orbit.argumentOfPerihelion),
            isParabola ? NAN : qRadiansToDegrees(orbit.meanAnomaly(gm)),
            orbit.perihelionAu,
            time.julianDate() - orbit.daysSincePerihelion};
}

class CsvStateWriter : public StateWriter {
public:
    CsvStateWriter(const QString &path, const StateFileOptions &options)
        : m_target(path), m_file(m_target.temporaryPath()), m_elementsGm(options.elementsGm),
          m_origin(',' + csvCell(options.center).toStdString() + ",icrf,")
    {
        if (!m_file.open(QIODevice::WriteOnly))
            fail();
        put("jd_tdb,body,gm,x,y,z,vx,vy,vz,center,frame,status");
        if (m_elementsGm > 0) {
            put(",");
            put(elementColumns);
        }
        put("\n");
    }

    void write(Time time, std::span<const Body> bodies, std::span<const QString> statuses) override
    {
        constexpr std::size_t rowsPerBlock = 1024;
        constexpr std::size_t blocksAtOnce = 64;
        for (std::size_t first = 0; first < bodies.size(); first += rowsPerBlock * blocksAtOnce) {
            std::array<std::string, blocksAtOnce> blocks;
            const std::size_t blockCount =
                std::min(blocksAtOnce, (bodies.size() - first - 1) / rowsPerBlock + 1);
            tbb::parallel_for(std::size_t(0), blockCount, [&](std::size_t block) {
                const std::size_t start = first + block * rowsPerBlock;
                for (std::size_t i = start; i < std::min(start + rowsPerBlock, bodies.size()); ++i)
                    appendRow(blocks[block], time, bodies[i],
                              statuses.empty() ? nullptr : &statuses[i]);
            });
            for (const std::string &block : blocks)
                put(block);
        }
    }

    void commit() override
    {
        if (!m_file.flush())
            fail();
        m_file.close();
        m_target.commit();
    }

private:
    void appendRow(std::string &text, Time time, const Body &body, const QString *status) const
    {
        const auto addCell = [&](double number) {
            text += ',';
            if (std::isfinite(number))
                appendNumber(text, number);
        };
        appendNumber(text, time.julianDate());
        text += ',';
        text += csvCell(body.name).constData();
        addCell(body.gm);
        for (const glm::dvec3 &vector : {body.state.position, body.state.velocity}) {
            for (int axis = 0; axis < 3; ++axis)
                addCell(vector[axis]);
        }
        text += m_origin;
        text += status ? csvCell(*status).constData() : "ok";
        if (m_elementsGm > 0) {
            for (const double value : elementValues(body, time, m_elementsGm))
                addCell(value);
        }
        text += '\n';
    }

    void put(std::string_view text)
    {
        if (m_file.write(text.data(), qint64(text.size())) != qint64(text.size()))
            fail();
    }

    [[noreturn]] void fail() const
    {
        throw Error(m_target.path() + ": cannot write the file: " + m_file.errorString() + '.');
    }

    AtomicFile m_target;
    QFile m_file;
    double m_elementsGm;
    std::string m_origin;
};

/// A dataset of dates × bodies × width that gains a date at a time.
class GrowingDataset {
public:
    GrowingDataset(hid_t group, const char *name, hid_t type, std::vector<hsize_t> dateShape,
                   const QString &units)
        : m_type(type), m_shape(std::move(dateShape))
    {
        constexpr hsize_t bodiesPerChunk = 8192;
        std::vector<hsize_t> chunk = m_shape;
        chunk[0] = std::clamp<hsize_t>(chunk[0], 1, bodiesPerChunk);
        chunk.insert(chunk.begin(), std::clamp<hsize_t>(bodiesPerChunk / chunk[0], 1, 64));
        m_shape.insert(m_shape.begin(), 0);
        std::vector<hsize_t> largest = m_shape;
        largest[0] = H5S_UNLIMITED;
        const hdf5::Handle space(
            H5Screate_simple(int(m_shape.size()), m_shape.data(), largest.data()));
        const hdf5::Handle creation(H5Pcreate(H5P_DATASET_CREATE));
        H5Pset_chunk(creation, int(chunk.size()), chunk.data());
        H5Pset_fletcher32(creation);
        m_dataset = hdf5::Handle(
            hdf5::check(H5Dcreate2(group, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT),
                        group, "create a series in"));
        hdf5::setAttribute(m_dataset, "units", units);
    }

    void append(const void *values)
    {
        std::vector<hsize_t> start(m_shape.size(), 0);
        std::vector<hsize_t> count = m_shape;
        start[0] = m_shape[0]++;
        count[0] = 1;
        hdf5::check(H5Dset_extent(m_dataset, m_shape.data()), m_dataset, "extend");
        const hdf5::Handle stored(H5Dget_space(m_dataset));
        const hdf5::Handle given(H5Screate_simple(int(count.size()), count.data(), nullptr));
        H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
        hdf5::check(H5Dwrite(m_dataset, m_type, given, stored, H5P_DEFAULT, values), m_dataset,
                    "write");
    }

    void flush() const { hdf5::check(H5Dflush(m_dataset), m_dataset, "write"); }

private:
    hid_t m_type;
    std::vector<hsize_t> m_shape;
    hdf5::Handle m_dataset;
};

/// The first date is an ordinary group of bodies. A second date starts its subgroup `series`.
class Hdf5StateWriter : public StateWriter {
public:
    Hdf5StateWriter(const QString &path, StateFileOptions options)
        : m_file(path, "bodies"), m_options(std::move(options))
    {
    }

    void write(Time time, std::span<const Body> bodies, std::span<const QString> statuses) override
    {
        hdf5::silenceErrors();
        if (m_days.empty()) {
            keepFirstDate(time, bodies, statuses);
        } else {
            Q_ASSERT(bodies.size() == m_first.rows.size());
            if (m_series.empty())
                startSeries();
            appendDate(time, bodies, statuses);
        }
        m_days.push_back(time.days());
    }

    void commit() override
    {
        writeFirstDate();
        if (!m_series.empty())
            finishSeries();
        m_file.commit();
    }

private:
    void keepFirstDate(Time time, std::span<const Body> bodies, std::span<const QString> statuses)
    {
        m_first.rows.assign(bodies.begin(), bodies.end());
        const std::uint16_t center = centerIndex(m_first, m_options.center);
        for (Body &body : m_first.rows) {
            body.epoch = time;
            body.center = center;
        }
        m_first.isSynthetic = m_options.isSynthetic;
        m_first.nonGravitational = m_options.nonGravitational;
        m_firstStatuses.assign(statuses.begin(), statuses.end());
        m_firstStatuses.resize(bodies.size(), QStringLiteral("ok"));
    }

    hdf5::Handle bodiesGroup()
    {
        return hdf5::hasChild(m_file.root(), "bodies") ? hdf5::open(m_file.root(), "bodies")
                                                       : hdf5::createGroup(m_file.root(), "bodies");
    }

    std::vector<ElementValues> elementsOf(Time time, std::span<const Body> bodies) const
    {
        std::vector<ElementValues> values(bodies.size());
        tbb::parallel_for(std::size_t(0), bodies.size(), [&](std::size_t i) {
            values[i] = elementValues(bodies[i], time, m_options.elementsGm);
        });
        return values;
    }

    void writeFirstDate()
    {
        const hdf5::Handle group = bodiesGroup();
        writeBodies(group, m_first);
        hdf5::writeTexts(group, "status", m_firstStatuses);
        hdf5::setIntegerAttribute(group, "part", m_options.part);
        hdf5::setIntegerAttribute(group, "part_count", m_options.partCount);
        if (m_options.elementsGm <= 0 || m_days.empty())
            return;
        const auto values = elementsOf(Time::fromDays(m_days.front()), m_first.rows);
        const hdf5::Handle elements = hdf5::writeDataset(
            group, "elements", H5T_NATIVE_DOUBLE, values.data(), {values.size(), 8}, elementUnits);
        hdf5::setAttribute(elements, "columns", elementColumns);
        hdf5::setAttribute(elements, "center_gm", m_options.elementsGm);
    }

    void startSeries()
    {
        const hdf5::Handle group = hdf5::createGroup(bodiesGroup(), "series");
        const hsize_t count = m_first.rows.size();
        m_series.emplace_back(group, "position", H5T_NATIVE_DOUBLE, std::vector<hsize_t>{count, 3},
                              "au");
        m_series.emplace_back(group, "velocity", H5T_NATIVE_DOUBLE, std::vector<hsize_t>{count, 3},
                              "au/day");
        m_series.emplace_back(group, "status_index", H5T_NATIVE_UINT32, std::vector{count}, "1");
        if (m_options.elementsGm > 0)
            m_series.emplace_back(group, "elements", H5T_NATIVE_DOUBLE,
                                  std::vector<hsize_t>{count, 8}, elementUnits);
        appendDate(Time::fromDays(m_days.front()), m_first.rows, m_firstStatuses);
    }

    void appendDate(Time time, std::span<const Body> bodies, std::span<const QString> statuses)
    {
        std::vector<glm::dvec3> vectors(bodies.size());
        for (const std::size_t dataset : {0, 1}) {
            for (std::size_t i = 0; i < bodies.size(); ++i)
                vectors[i] = dataset == 0 ? bodies[i].state.position : bodies[i].state.velocity;
            m_series[dataset].append(vectors.data());
        }
        std::vector<std::uint32_t> indices(bodies.size(), 0);
        for (std::size_t i = 0; i < statuses.size(); ++i) {
            if (statuses[i] == m_statusTexts.front())
                continue;
            std::uint32_t &index = m_statusIndices[statuses[i]];
            if (index == 0) {
                index = std::uint32_t(m_statusTexts.size());
                m_statusTexts.push_back(statuses[i]);
            }
            indices[i] = index;
        }
        m_series[2].append(indices.data());
        if (m_options.elementsGm > 0)
            m_series[3].append(elementsOf(time, bodies).data());
    }

    void finishSeries()
    {
        for (const GrowingDataset &dataset : m_series)
            dataset.flush();
        m_series.clear();
        const hdf5::Handle group = hdf5::open(m_file.root(), "bodies/series");
        std::vector<double> julianDates = m_days;
        for (double &date : julianDates)
            date += Time::j2000JulianDate;
        hdf5::writeArray(group, "jd_tdb", julianDates.data(), {m_days.size()}, "day");
        hdf5::writeArray(group, "days_j2000", m_days.data(), {m_days.size()}, "day");
        hdf5::writeTexts(group, "statuses", m_statusTexts);
    }

    static constexpr const char *elementUnits = "au,1,degree,degree,degree,degree,au,day";

    hdf5::NewFile m_file;
    StateFileOptions m_options;
    Bodies m_first;
    std::vector<QString> m_firstStatuses;
    std::vector<double> m_days;
    std::vector<GrowingDataset> m_series;
    std::vector<QString> m_statusTexts{"ok"};
    QHash<QString, std::uint32_t> m_statusIndices;
};

} // namespace

std::unique_ptr<StateWriter> openStateWriter(const QString &path, const StateFileOptions &options)
{
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix == "csv")
        return std::make_unique<CsvStateWriter>(path, options);
    if (suffix == "h5" || suffix == "hdf5")
        return std::make_unique<Hdf5StateWriter>(path, options);
    if (suffix == "slf")
        return openSlfWriter(path);
    throw UsageError(path + ": states are written as .csv, .h5 or .slf.");
}

} // namespace tellurion
