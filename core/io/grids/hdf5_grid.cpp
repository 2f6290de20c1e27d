#include "core/io/grids/hdf5_grid.h"

#include "core/io/grids/bag_metadata.h"
#include "core/io/grids/gdal_raster.h"
#include "core/io/grids/hdf5_axes.h"
#include "core/io/hdf5.h"
#include "core/io/load_context.h"
#include "core/io/text/numbers.h"

#include <QDateTime>

#include <climits>
#include <cmath>

namespace tellurion {
namespace {

std::vector<int> longDimensions(const std::vector<hsize_t> &shape)
{
    std::vector<int> dimensions;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        if (shape[i] != 1)
            dimensions.push_back(int(i));
    }
    return dimensions;
}

QByteArray fileNameOf(hid_t object)
{
    std::array<char, PATH_MAX> name{};
    H5Fget_name(object, name.data(), name.size());
    return name.data();
}

class Hdf5Reader : public RasterReader {
public:
    Hdf5Reader(hdf5::Handle dataset, GridDimensions dimensions, double unsignedSpan)
        : m_dataset(std::move(dataset)), m_dimensions(dimensions),
          m_rank(hdf5::shapeOf(m_dataset).size()), m_unsignedSpan(unsignedSpan)
    {
    }

    void read(const GridWindow &window, std::span<double> values) override
    {
        hdf5::silenceErrors();
        std::vector<hsize_t> start(m_rank, 0);
        std::vector<hsize_t> count(m_rank, 1);
        start[m_dimensions.row] = hsize_t(window.row);
        start[m_dimensions.column] = hsize_t(window.column);
        count[m_dimensions.row] = hsize_t(window.rows);
        count[m_dimensions.column] = hsize_t(window.columns);
        const hdf5::Handle stored(H5Dget_space(m_dataset));
        const hdf5::Handle wanted(H5Screate_simple(int(m_rank), count.data(), nullptr));
        H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);

        hdf5::check(
            H5Dread(m_dataset, H5T_NATIVE_DOUBLE, wanted, stored, H5P_DEFAULT, values.data()),
            m_dataset, "read");
        if (m_unsignedSpan > 0) {
            for (double &value : values)
                value += value < 0 ? m_unsignedSpan : 0;
        }
    }

private:
    hdf5::Handle m_dataset;
    GridDimensions m_dimensions;
    std::size_t m_rank;
    double m_unsignedSpan; ///< 2^bits where netCDF's _Unsigned says that the sign bit is a digit
};

bool isFloatAttribute(hid_t object, const char *name)
{
    const hdf5::Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
    return H5Tget_class(hdf5::Handle(H5Aget_type(attribute))) == H5T_FLOAT;
}

void readValidRange(hid_t dataset, bool isInteger, RasterFacts &facts)
{
    const auto apply = [&](const char *name, std::size_t index, bool isMinimum) {
        const std::vector<double> numbers = hdf5::numbersAttribute(dataset, name);
        if (index >= numbers.size())
            return;
        double limit = numbers[index];
        // CF gives the range as stored, but a range in floats on packed integers is in heights.
        if (isInteger && isFloatAttribute(dataset, name)) {
            limit = (limit - facts.offset) / facts.scale;
            isMinimum = isMinimum == (facts.scale > 0);
        }
        (isMinimum ? facts.validMinimum : facts.validMaximum) = limit;
    };
    apply("valid_min", 0, true);
    apply("valid_max", 0, false);
    apply("valid_range", 0, true);
    apply("valid_range", 1, false);
}

/// Returns the reader's unsignedSpan.
double readPacking(hid_t dataset, RasterFacts &facts)
{
    const hdf5::Handle type(H5Dget_type(dataset));
    const bool isInteger = H5Tget_class(type) == H5T_INTEGER;
    facts.isFloat32 = !isInteger && H5Tget_size(type) == 4;
    for (const char *name : {"unit", "Units", "units"})
        facts.zUnit = hdf5::textAttribute(dataset, name).value_or(facts.zUnit);
    facts.scale = hdf5::numberAttribute(dataset, "scale_factor").value_or(1);
    facts.offset = hdf5::numberAttribute(dataset, "add_offset").value_or(0);
    for (const char *name : {"_FillValue", "missing_value", "nodata"}) {
        const std::vector<double> markers = hdf5::numbersAttribute(dataset, name);
        facts.nodata.insert(facts.nodata.end(), markers.begin(), markers.end());
    }
    readValidRange(dataset, isInteger, facts);
    if (hdf5::textAttribute(dataset, "positive").value_or(QString()).toLower() == "down") {
        facts.scale = -facts.scale;
        facts.offset = -facts.offset;
    }

    if (!isInteger || hdf5::textAttribute(dataset, "_Unsigned") != "true")
        return 0;
    const double span = std::exp2(8 * double(H5Tget_size(type)));
    for (double &marker : facts.nodata)
        marker += marker < 0 ? span : 0;
    facts.validMaximum += facts.validMaximum < 0 ? span : 0;
    return span;
}

void readGeoTransform(hid_t object, RasterFacts &facts)
{
    std::vector<double> numbers = hdf5::numbersAttribute(object, "GeoTransform");
    const QString text = hdf5::textAttribute(object, "GeoTransform").value_or(QString());
    for (const QString &word : text.split(' ', Qt::SkipEmptyParts))
        numbers.push_back(parseNumber(word.toStdString()).value_or(NAN));
    if (numbers.size() == 6 && !facts.placement)
        facts.placement = Placement::fromGeoTransform(std::span(numbers).first<6>());
}

void readGridMapping(hid_t mapping, const QString &datasetPath, RasterFacts &facts,
                     LoadContext &context)
{
    for (const char *name : {"spatial_ref", "crs_wkt"})
        facts.crs = hdf5::textAttribute(mapping, name).value_or(facts.crs);
    readGeoTransform(mapping, facts);
    for (const char *name : {"earth_radius", "semi_major_axis"}) {
        if (const auto radius = hdf5::numberAttribute(mapping, name))
            facts.bodyRadiusMetres = radius;
    }
    if (const auto inverse = hdf5::numberAttribute(mapping, "inverse_flattening"))
        facts.flattening = *inverse > 0 ? 1 / *inverse : 0;
    else if (const auto minor = hdf5::numberAttribute(mapping, "semi_minor_axis"))
        facts.flattening = 1 - *minor / facts.bodyRadiusMetres.value_or(*minor);

    const QString kind = hdf5::textAttribute(mapping, "grid_mapping_name").value_or(QString());
    if (kind == "rotated_latitude_longitude")
        context.fail("the grid's pole is rotated. Reproject it first, for example with gdalwarp.");
    if (kind == "latitude_longitude")
        facts.xyUnits = "degrees";
    else if (!kind.isEmpty() && facts.crs.isEmpty())
        facts.crs = crsByGdal(context, datasetPath);
}

void readCoordinateSystem(hid_t file, hid_t group, hid_t dataset, const QString &datasetPath,
                          RasterFacts &facts, LoadContext &context)
{
    const QString mapping =
        hdf5::textAttribute(dataset, "grid_mapping").value_or(QString()).section(':', 0, 0);
    for (const hid_t owner : {group, file}) {
        if (!mapping.isEmpty() && hdf5::hasChild(owner, mapping)) {
            readGridMapping(hdf5::open(owner, mapping), datasetPath, facts, context);
            break;
        }
    }
    const hdf5::Handle root = hdf5::open(file, "/");
    for (const hid_t owner : {dataset, group, hid_t(root)}) {
        for (const char *name : {"crs_wkt", "crs"}) {
            if (facts.crs.isEmpty())
                facts.crs = hdf5::textAttribute(owner, name).value_or(QString());
        }
        if (!facts.bodyRadiusMetres)
            facts.bodyRadiusMetres = hdf5::numberAttribute(owner, "body_radius_m");
    }
    readGeoTransform(dataset, facts);
}

void readBag(hid_t group, RasterFacts &facts, LoadContext &context)
{
    constexpr std::size_t maxMetadataBytes = 1 << 24;
    const hdf5::Handle dataset = hdf5::open(group, "metadata");
    const hdf5::Handle type(H5Dget_type(dataset));
    if (H5Tget_size(type) != 1)
        context.fail("/BAG_root/metadata is not an array of characters, as BAG requires.");
    QByteArray xml(qsizetype(hdf5::elementCount(dataset, maxMetadataBytes)), '\0');
    hdf5::check(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, xml.data()), dataset, "read");

    const BagMetadata metadata = parseBagMetadata(xml);
    if (!metadata.placement)
        context.fail("/BAG_root/metadata gives no corner point or no resolution.");
    facts.placement = metadata.placement;
    facts.crs = metadata.crs.isEmpty() ? crsByGdal(context, {}) : metadata.crs;
    facts.zUnit = "m";
    facts.nodata = {1e6};
    if (hdf5::hasChild(group, "varres_refinements"))
        context.warn("the coarse grid is read, without its variable-resolution refinements.");
}

/// Bands are read top to bottom, and HDF5's default cache of 1 MB would inflate each chunk again
/// for every band that crosses it. The cache is set only by the first handle to a dataset.
hdf5::Handle reopenWithCache(hdf5::Handle dataset, hid_t file, const QString &path)
{
    constexpr std::size_t cacheBytes = 256 << 20;
    constexpr std::size_t primeSlotCount = 65521;
    if (H5Pget_layout(hdf5::Handle(H5Dget_create_plist(dataset))) != H5D_CHUNKED)
        return dataset;
    dataset = {};
    const hdf5::Handle access(H5Pcreate(H5P_DATASET_ACCESS));
    H5Pset_chunk_cache(access, primeSlotCount, cacheBytes, 1);
    // Every handle to a dataset must agree with hdf5::open on this.
    H5Pset_efile_prefix(access, "${ORIGIN}");
    return hdf5::Handle(hdf5::check(H5Dopen2(file, path.toUtf8(), access), file, "open a grid in"));
}

} // namespace

bool isGridDataset(hid_t object)
{
    if (H5Iget_type(object) != H5I_DATASET)
        return false;
    const H5T_class_t kind = H5Tget_class(hdf5::Handle(H5Dget_type(object)));
    return (kind == H5T_INTEGER || kind == H5T_FLOAT)
           && longDimensions(hdf5::shapeOf(object)).size() == 2;
}

std::shared_ptr<GridSource> openHdf5Grid(hid_t file, const QString &datasetPath,
                                         const QString &name, LoadContext &context)
{
    hdf5::Handle dataset = hdf5::open(file, datasetPath);
    const QString groupPath = '/' + datasetPath.section('/', 1, -2);
    const hdf5::Handle group = hdf5::open(file, groupPath);
    const std::vector<hsize_t> shape = hdf5::shapeOf(dataset);
    const std::vector<int> spanned = longDimensions(shape);
    const GridDimensions dimensions{spanned.at(0), spanned.at(1)};
    checkGridSize(double(shape[dimensions.column]), double(shape[dimensions.row]), context);

    const hdf5::Handle creation(H5Dget_create_plist(dataset));
    const bool isStoredElsewhere =
        H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0;
    const auto storedBytes = double(H5Dget_storage_size(dataset));
    const double samples = double(shape[dimensions.column]) * double(shape[dimensions.row]);
    if (!isStoredElsewhere && (storedBytes == 0 || (samples > 1e8 && samples > 1e5 * storedBytes)))
        context.fail(QString("%1 declares %2×%3 samples, but next to none were written.")
                         .arg(datasetPath)
                         .arg(shape[dimensions.column])
                         .arg(shape[dimensions.row]));

    RasterFacts facts;
    facts.name = name;
    // The other files' dates are not known here, so such a grid is never taken from the cache.
    if (isStoredElsewhere || fileNameOf(dataset) != fileNameOf(file))
        facts.storage = QString::number(QDateTime::currentMSecsSinceEpoch());
    const double unsignedSpan = readPacking(dataset, facts);
    if (groupPath == "/BAG_root" && hdf5::hasChild(group, "metadata")) {
        readBag(group, facts, context);
    } else {
        readAxes(dataset, group, dimensions, facts, context);
        readCoordinateSystem(file, group, dataset, datasetPath, facts, context);
    }
    facts.columns = std::int64_t(shape[dimensions.column]);
    facts.rows = std::int64_t(shape[dimensions.row]);
    auto reader = std::make_unique<Hdf5Reader>(
        reopenWithCache(std::move(dataset), file, datasetPath), dimensions, unsignedSpan);
    return interpretRaster(std::move(facts), std::move(reader), context);
}

} // namespace tellurion
