#include "core/io/hdf5/hdf5.h"

#include "core/base/error.h"
#include "core/base/many_rows.h"
#include "core/io/hdf5/hdf5_chunks.h"

#include <QCoreApplication>
#include <QFile>

#include <cerrno>

namespace tellurion::hdf5 {
namespace {

Handle fixedTextType(std::size_t bytes)
{
    Handle type(H5Tcopy(H5T_C_S1));
    H5Tset_size(type, std::max<std::size_t>(bytes, 1));
    H5Tset_cset(type, H5T_CSET_UTF8);
    H5Tset_strpad(type, H5T_STR_NULLPAD);
    return type;
}

Handle spaceOf(const std::vector<hsize_t> &shape)
{
    silenceErrors();
    return Handle(H5Screate_simple(int(shape.size()), shape.data(), nullptr));
}

/// Chunks of about a megabyte, whole in every dimension but the first.
Handle checkedLayout(hid_t type, const std::vector<hsize_t> &shape)
{
    Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    if (shape.empty() || std::find(shape.begin(), shape.end(), 0) != shape.end())
        return creation;
    hsize_t rowBytes = H5Tget_size(type);
    for (std::size_t i = 1; i < shape.size(); ++i)
        rowBytes *= shape[i];
    std::vector<hsize_t> chunk = shape;
    chunk[0] = std::clamp<hsize_t>((1 << 20) / rowBytes, 1, shape[0]);
    H5Pset_chunk(creation, int(chunk.size()), chunk.data());
    if (H5Tget_class(type) == H5T_STRING)
        H5Pset_deflate(creation, 1);
    H5Pset_fletcher32(creation);
    return creation;
}

} // namespace

NewFile::NewFile(const QString &path, const QString &format) : m_atomic(path)
{
    silenceErrors();
    // The 1.8 layout has checksums on its metadata, and every current library reads it.
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    H5Pset_file_locking(access, false, true);
    m_file = Handle(
        H5Fcreate(QFile::encodeName(m_atomic.temporaryPath()), H5F_ACC_TRUNC, H5P_DEFAULT, access));
    if (!m_file.isValid())
        throw Error(QString("%1: cannot write the file: %2.").arg(path, qt_error_string(errno)));
    setAttribute(m_file, "format", "tellurion-" + format);
    setIntegerAttribute(m_file, "format_version", formatVersion);
    setAttribute(m_file, "software",
                 ("Tellurion " + QCoreApplication::applicationVersion()).trimmed());
}

void NewFile::commit()
{
    check(H5Fflush(m_file, H5F_SCOPE_GLOBAL), m_file, "write");
    m_file = {};
    m_atomic.commit();
}

Handle createGroup(hid_t parent, const QString &path)
{
    silenceErrors();
    const Handle link(H5Pcreate(H5P_LINK_CREATE));
    H5Pset_create_intermediate_group(link, 1);
    H5Pset_char_encoding(link, H5T_CSET_UTF8);
    Handle group(H5Gcreate2(parent, path.toUtf8(), link, H5P_DEFAULT, H5P_DEFAULT));
    if (!group.isValid())
        fail(parent, "create " + path + " in");
    return group;
}

void writeAttribute(hid_t object, const char *name, hid_t type, const void *values,
                    const std::vector<hsize_t> &shape, const char *action)
{
    if (hasAttribute(object, name))
        H5Adelete(object, name);
    const Handle attribute(
        H5Acreate2(object, name, type, spaceOf(shape), H5P_DEFAULT, H5P_DEFAULT));
    if (!attribute.isValid() || H5Awrite(attribute, type, values) < 0)
        fail(object, action);
}

void setAttribute(hid_t object, const char *name, const QString &text)
{
    silenceErrors();
    // Fixed-length, because metadata checksums do not cover variable-length strings.
    const QByteArray bytes = text.toUtf8();
    writeAttribute(object, name, fixedTextType(bytes.size()), bytes.constData(), {});
}

void setAttribute(hid_t object, const char *name, double number)
{
    writeAttribute(object, name, H5T_NATIVE_DOUBLE, &number, {});
}

void setAttribute(hid_t object, const char *name, std::span<const double> numbers)
{
    writeAttribute(object, name, H5T_NATIVE_DOUBLE, numbers.data(), {numbers.size()});
}

void setIntegerAttribute(hid_t object, const char *name, std::int64_t number)
{
    writeAttribute(object, name, H5T_NATIVE_INT64, &number, {});
}

Handle writeDataset(hid_t group, const QString &name, hid_t type, const void *values,
                    const std::vector<hsize_t> &shape, const QString &units)
{
    const Handle space = spaceOf(shape);
    const Handle creation = checkedLayout(type, shape);
    // Without a chunk cache, a full disk fails the write and not the close.
    const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
    H5Pset_chunk_cache(access, 0, 0, 1);
    Handle dataset(H5Dcreate2(group, name.toUtf8(), type, space, H5P_DEFAULT, creation, access));
    if (!dataset.isValid())
        fail(group, "create " + name + " in");
    if (H5Sget_simple_extent_npoints(space) > 0)
        writeWhole(dataset, type, values);
    if (!units.isEmpty())
        setAttribute(dataset, "units", units);
    return dataset;
}

Handle writeTexts(hid_t group, const QString &name, std::span<const QString> texts)
{
    TextColumn column;
    for (const QString &text : texts)
        column.push_back(text.toStdString());
    return writeTexts(group, name, column);
}

Handle writeTexts(hid_t group, const QString &name, const TextColumn &texts)
{
    std::size_t width = 1;
    for (std::size_t i = 0; i < texts.size(); ++i)
        width = std::max(width, texts[i].size());
    std::vector<char> bytes = largeVector<char>(texts.size() * width);
    forEachOfMany(texts.size(), [&](std::size_t i) { texts[i].copy(&bytes[i * width], width); });
    silenceErrors();
    return writeDataset(group, name, fixedTextType(width), bytes.data(), {texts.size()}, {});
}

} // namespace tellurion::hdf5
