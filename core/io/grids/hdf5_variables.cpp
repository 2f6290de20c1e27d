#include "core/io/grids/hdf5_variables.h"

#include <array>

#include <QFileInfo>

namespace tellurion {
namespace {

/// H5Aiterate would open a dataset again with other properties, which HDF5 1.14 refuses.
QStringList attributeNamesOf(hid_t object)
{
    H5O_info_t info{};
    hdf5::check(H5Oget_info2(object, &info, H5O_INFO_NUM_ATTRS), object, "list the attributes of");
    QStringList names;
    for (hsize_t i = 0; i < info.num_attrs; ++i) {
        std::array<char, 1024> name{};
        hdf5::check(H5Aget_name_by_idx(object, ".", H5_INDEX_NAME, H5_ITER_INC, i, name.data(),
                                       name.size(), H5P_DEFAULT),
                    object, "list the attributes of");
        names << QString::fromUtf8(name.data());
    }
    return names;
}

Attributes attributesOfObject(const hdf5::Handle &object)
{
    return {[object](const char *name) -> Attributes::Value {
                if (!hdf5::hasAttribute(object, name))
                    return {};
                const hdf5::Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
                return {hdf5::textAttribute(object, name), hdf5::numbersAttribute(object, name),
                        H5Tget_class(hdf5::Handle(H5Aget_type(attribute))) == H5T_FLOAT};
            },
            [object] { return attributeNamesOf(object); }};
}

/// The path of the first scale attached to each dimension, or empty text where there is none.
QStringList attachedScales(hid_t dataset, std::size_t rank)
{
    QStringList paths(qsizetype(rank), QString{});
    if (!hdf5::hasAttribute(dataset, "DIMENSION_LIST"))
        return paths;
    const hdf5::Handle attribute(H5Aopen(dataset, "DIMENSION_LIST", H5P_DEFAULT));
    const hdf5::Handle space(H5Aget_space(attribute));
    const hdf5::Handle type(H5Tvlen_create(H5T_STD_REF_OBJ));
    std::vector<hvl_t> lists(rank);
    if (H5Sget_simple_extent_npoints(space) != hssize_t(rank)
        || H5Aread(attribute, type, lists.data()) < 0)
        return paths;
    for (std::size_t i = 0; i < rank; ++i) {
        std::array<char, 1024> path{};
        if (lists[i].len > 0
            && H5Rget_name(dataset, H5R_OBJECT, lists[i].p, path.data(), path.size()) > 0)
            paths[qsizetype(i)] = QString::fromUtf8(path.data());
        H5free_memory(lists[i].p);
    }
    return paths;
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
    return hdf5::Handle(hdf5::check(H5Dopen2(file, path.toUtf8(), access), file, "open a grid in"));
}

void readBlock(hid_t dataset, const QByteArray &field, const Extent &start, const Extent &count,
               std::span<double> values)
{
    hdf5::silenceErrors();
    const hdf5::Handle type(field.isEmpty() ? H5Tcopy(H5T_NATIVE_DOUBLE)
                                            : H5Tcreate(H5T_COMPOUND, sizeof(double)));
    if (!field.isEmpty())
        H5Tinsert(type, field, 0, H5T_NATIVE_DOUBLE);
    const std::vector<hsize_t> first(start.begin(), start.end());
    const std::vector<hsize_t> sides(count.begin(), count.end());
    const hdf5::Handle stored(H5Dget_space(dataset));
    const hdf5::Handle wanted(H5Screate_simple(int(sides.size()), sides.data(), nullptr));
    H5Sselect_hyperslab(stored, H5S_SELECT_SET, first.data(), nullptr, sides.data(), nullptr);
    hdf5::check(H5Dread(dataset, type, wanted, stored, H5P_DEFAULT, values.data()), dataset,
                "read");
}

} // namespace

QStringList numericFieldsOf(hid_t object)
{
    if (H5Iget_type(object) != H5I_DATASET)
        return {};
    const hdf5::Handle type(H5Dget_type(object));
    QStringList fields;
    for (int i = 0; H5Tget_class(type) == H5T_COMPOUND && i < H5Tget_nmembers(type); ++i) {
        const std::unique_ptr<char, decltype(&H5free_memory)> name(H5Tget_member_name(type, i),
                                                                   H5free_memory);
        if (const H5T_class_t kind = H5Tget_member_class(type, i);
            kind == H5T_INTEGER || kind == H5T_FLOAT)
            fields << QString::fromUtf8(name.get());
    }
    return fields;
}

QString Hdf5Variables::targetOf(const QString &path) const
{
    hdf5::silenceErrors();
    H5L_info_t link{};
    if (H5Lget_info(m_file, path.toUtf8(), &link, H5P_DEFAULT) < 0 || link.type == H5L_TYPE_HARD)
        return {};
    QByteArray value(qsizetype(link.u.val_size), '\0');
    hdf5::check(H5Lget_val(m_file, path.toUtf8(), value.data(), value.size(), H5P_DEFAULT), m_file,
                "read a link in");
    const char *file = nullptr;
    const char *inner = nullptr;
    if (link.type == H5L_TYPE_EXTERNAL
        && H5Lunpack_elink_val(value.constData(), value.size(), nullptr, &file, &inner) >= 0)
        return QString::fromUtf8(file) + ':' + QString::fromUtf8(inner);
    return QString::fromUtf8(value.constData());
}

QString Hdf5Variables::identityOf(const QString &path) const
{
    H5O_info_t info{};
    hdf5::check(H5Oget_info2(find(path), &info, H5O_INFO_BASIC), m_file, "open an object in");
    return QString("%1:%2").arg(info.fileno).arg(info.addr);
}

QStringList Hdf5Variables::fieldsOf(const QString &path) const
{
    const hdf5::Handle dataset = find(path);
    return dataset.isValid() ? numericFieldsOf(dataset) : QStringList();
}

QString Hdf5Variables::textOf(const QString &path) const
{
    const hdf5::Handle dataset = find(path);
    if (!dataset.isValid() || H5Iget_type(dataset) != H5I_DATASET)
        return {};
    const std::vector<QString> texts = hdf5::readTexts(dataset, 1);
    return texts.empty() ? QString() : texts.front();
}

hdf5::Handle Hdf5Variables::find(const QString &path) const
{
    hdf5::Handle object = hdf5::open(m_file, "/");
    for (const QString &name : path.split('/', Qt::SkipEmptyParts)) {
        if (H5Iget_type(object) != H5I_GROUP || !hdf5::hasChild(object, name))
            return {};
        object = hdf5::open(object, name);
    }
    return object;
}

std::optional<Variable> Hdf5Variables::variable(const QString &path) const
{
    hdf5::Handle found = find(path);
    const QString field = found.isValid() ? QString() : path.section('/', -1);
    const QString owner = field.isEmpty() ? path : path.section('/', 0, -2);
    if (!field.isEmpty())
        found = find(owner);
    if (!found.isValid() || H5Iget_type(found) != H5I_DATASET
        || (!field.isEmpty() && !numericFieldsOf(found).contains(field)))
        return {};
    const hdf5::Handle dataset = reopenWithCache(std::move(found), m_file, owner);
    hdf5::Handle type(H5Dget_type(dataset));
    if (!field.isEmpty())
        type = hdf5::Handle(H5Tget_member_type(type, H5Tget_member_index(type, field.toUtf8())));
    const hdf5::Handle creation(H5Dget_create_plist(dataset));
    const std::vector<hsize_t> shape = hdf5::shapeOf(dataset);

    Variable variable;
    variable.path = path;
    variable.shape.assign(shape.begin(), shape.end());
    variable.attributes = attributesOfObject(dataset);
    variable.isInteger = H5Tget_class(type) == H5T_INTEGER;
    variable.isNumeric =
        (variable.isInteger || H5Tget_class(type) == H5T_FLOAT)
        && !variable.attributes.text("NAME").startsWith("This is a netCDF dimension but not");
    variable.elementBytes = H5Tget_size(type);
    variable.axes = attachedScales(dataset, shape.size());
    const QStringList labels = hdf5::textsAttribute(dataset, "DIMENSION_LABELS");
    const QStringList names = variable.attributes.text("DimensionNames").split(',');
    for (qsizetype i = 0; i < variable.axes.size(); ++i) {
        const QString name = (labels.value(i).isEmpty() ? names.value(i) : labels[i]).trimmed();
        if (variable.axes[i].isEmpty() && !name.isEmpty())
            variable.axes[i] = pathIn(variable.groupPath(), name);
    }
    variable.files = hdf5::filesOf(dataset);
    variable.files.removeAll(hdf5::fileNameOf(m_file));
    if (H5Pget_layout(creation) != H5D_VIRTUAL && H5Pget_external_count(creation) <= 0
        && hdf5::fileNameOf(dataset) == hdf5::fileNameOf(m_file))
        variable.storedBytes = double(H5Dget_storage_size(dataset));
    variable.read = std::bind_front(readBlock, dataset, field.toUtf8());
    return variable;
}

Attributes Hdf5Variables::attributesOf(const QString &path) const
{
    const hdf5::Handle object = find(path);
    return object.isValid() ? attributesOfObject(object) : Attributes();
}

QStringList Hdf5Variables::namesIn(const QString &groupPath) const
{
    const hdf5::Handle group = find(groupPath);
    return group.isValid() && H5Iget_type(group) == H5I_GROUP ? hdf5::childNames(group)
                                                              : QStringList();
}

std::function<std::unique_ptr<VariableFile>()> Hdf5Variables::opener() const
{
    return [path = QFileInfo(hdf5::fileNameOf(m_file)).absoluteFilePath()] {
        return std::make_unique<Hdf5Variables>(hdf5::openFile(path));
    };
}

} // namespace tellurion
