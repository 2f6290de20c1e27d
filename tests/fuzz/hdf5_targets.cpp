#include "core/io/bodies/hdf5_bodies.h"
#include "core/io/grids/cf_grid.h"
#include "core/io/grids/hdf5_variables.h"
#include "core/io/hdf5/hdf5.h"
#include "tests/fuzz/targets.h"

#include <fuzzer/FuzzedDataProvider.h>

#include <cmath>

namespace tellurion::fuzz {
namespace {

/// Builds a file in memory from the fuzzer's choices.
class FileMaker {
public:
    explicit FileMaker(Bytes bytes) : m_choices(bytes.data(), bytes.size())
    {
        hdf5::silenceErrors();
        const hdf5::Handle access(H5Pcreate(H5P_FILE_ACCESS));
        H5Pset_fapl_core(access, 1 << 16, false);
        m_file = hdf5::Handle(H5Fcreate("fuzz", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    }

    hid_t file() const { return m_file; }
    bool rarely() { return m_choices.ConsumeIntegral<std::uint8_t>() > 200; }
    hsize_t side() { return m_choices.ConsumeIntegralInRange<hsize_t>(0, 5) ^ 2U; }

    double number()
    {
        if (!rarely())
            return m_choices.ConsumeIntegral<std::int8_t>();
        return m_choices.PickValueInArray<double>(
            {NAN, HUGE_VAL, -1e308, 1e-320, -9999, 0.25, 1737400});
    }

    hdf5::Handle dataset(const char *name, std::vector<hsize_t> shape)
    {
        if (rarely())
            shape.insert(rarely() ? shape.begin() : shape.end(), side());
        if (rarely())
            shape[0] = side();
        hsize_t count = 1;
        for (const hsize_t length : shape)
            count *= length;
        std::vector<double> values(count);
        const bool isEven = !rarely();
        const double first = number();
        const double step = number() + 1;
        for (hsize_t i = 0; i < count; ++i)
            values[i] = isEven ? first + step * double(i) : number();
        const hid_t type = m_choices.PickValueInArray(
            {H5T_IEEE_F64LE, H5T_IEEE_F32BE, H5T_STD_I16LE, H5T_STD_U8LE, H5T_C_S1});
        const hdf5::Handle space(H5Screate_simple(int(shape.size()), shape.data(), nullptr));
        hdf5::Handle made(
            H5Dcreate2(m_file, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        H5Dwrite(made, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
        return made;
    }

    void decorate(hid_t object, std::initializer_list<const char *> names)
    {
        for (const char *name : names) {
            if (!m_choices.ConsumeBool())
                continue;
            if (m_choices.ConsumeBool()) {
                hdf5::setAttribute(object, name, text());
                continue;
            }
            std::vector<double> numbers(rarely() ? 6 : rarely() ? 2 : 1);
            for (double &value : numbers)
                value = number();
            hdf5::setAttribute(object, name, numbers);
        }
    }

    QString text()
    {
        if (rarely())
            return QString::fromStdString(m_choices.ConsumeRandomLengthString(40));
        return m_choices.PickValueInArray({"m", "km", "km/s", "degrees_east", "degrees_north",
                                           "crs", "down", "true", "ecliptic", "Sun",
                                           "latitude_longitude", "0 1 0 0 0 -1", "X", "Y"});
    }

private:
    FuzzedDataProvider m_choices;
    hdf5::Handle m_file;
};

} // namespace

void fuzzHdf5Grid(Bytes bytes, LoadContext &context)
{
    FileMaker maker(bytes);
    const hsize_t rows = maker.side();
    const hsize_t columns = maker.side();
    const hdf5::Handle grid = maker.dataset("z", {rows, columns});
    maker.decorate(grid, {"units", "scale_factor", "add_offset", "_FillValue", "missing_value",
                          "valid_range", "valid_min", "positive", "_Unsigned", "grid_mapping",
                          "GeoTransform", "body_radius_m", "DIMENSION_LIST"});
    for (const auto &[name, length] : {std::pair{"x", columns}, {"lat", rows}}) {
        if (!maker.rarely())
            maker.decorate(maker.dataset(name, maker.rarely() ? std::vector{rows, columns}
                                                              : std::vector{length}),
                           {"units", "axis", "scale_factor"});
    }
    maker.decorate(maker.dataset("crs", {1}),
                   {"grid_mapping_name", "earth_radius", "semi_minor_axis", "inverse_flattening",
                    "GeoTransform"});
    const Hdf5Variables variables(hdf5::Handle(H5Iget_file_id(grid)));
    if (longDimensionCount(variables.variable("/z").value()) >= 2)
        checkGrid(*openCfGrid(variables, {"/z"}, context));
}

void fuzzHdf5Bodies(Bytes bytes, LoadContext &context)
{
    FileMaker maker(bytes);
    const hsize_t count = maker.side();
    hdf5::setAttribute(maker.file(), "epoch_jd_tdb", maker.number());
    maker.decorate(maker.file(), {"center", "frame", "units", "epoch_days_j2000", "synthetic"});
    for (const char *name : {"position", "velocity"})
        maker.decorate(maker.dataset(name, {count, 3}), {"units"});
    for (const char *name : {"gm", "name", "epoch_jd_tdb", "epoch_days_j2000", "center_index",
                             "is_comet", "absolute_magnitude"}) {
        if (maker.rarely())
            maker.decorate(maker.dataset(name, {count}), {"units"});
    }
    hdf5::writeTexts(maker.file(), "centers", std::vector{maker.text(), maker.text()});
    if (maker.rarely()) {
        hdf5::createGroup(maker.file(), "non_gravitational");
        maker.dataset("non_gravitational/row", {count});
        maker.dataset("non_gravitational/parameters", {count, 8});
    }
    checkBodies(readBodies(maker.file(), context.task));
}

} // namespace tellurion::fuzz
