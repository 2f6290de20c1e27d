#pragma once

#include "core/base/atomic_file.h"
#include "core/base/text_column.h"

#include <QStringList>

#include <hdf5.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

/// The HDF5 C API behind RAII handles. The library serialises calls, so any thread may call.
/// Failures throw Error with the file, the object and the cause; no error stack is printed.
namespace tellurion::hdf5 {

/// The layout that this release writes, and the newest that it reads.
inline constexpr int formatVersion = 3;

/// Shares ownership of any HDF5 identifier.
class Handle {
public:
    Handle() = default;
    /// Adopts `id`.
    explicit Handle(hid_t id) : m_id(id) {}
    Handle(const Handle &other);
    Handle(Handle &&other) noexcept;
    Handle &operator=(Handle other) noexcept;
    ~Handle();

    operator hid_t() const { return m_id; } // NOLINT(google-explicit-constructor)
    bool isValid() const { return m_id >= 0; }

private:
    hid_t m_id = H5I_INVALID_HID;
};

/// Stops HDF5 from printing its error stack on this thread. The functions here call it; call it
/// before using the C API directly on another thread.
void silenceErrors();

/// Throws Error "FILE: cannot ACTION /path/of/object: CAUSE", with the cause of the call that just
/// failed on this thread.
[[noreturn]] void fail(hid_t object, const QString &action);

/// Returns the result of an HDF5 call on `object`, or fails if it is negative.
template<typename Result>
Result check(Result result, hid_t object, const char *action)
{
    if (result < 0)
        fail(object, QString::fromLatin1(action));
    return result;
}

/// The file that holds an object, as it was opened.
QString fileNameOf(hid_t object);
/// "FILE:/path/of/object", for messages.
QString describe(hid_t object);

template<typename Number>
hid_t nativeType()
{
    constexpr std::size_t size = sizeof(Number);
    if constexpr (std::is_floating_point_v<Number>)
        return size == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
    else if constexpr (std::is_signed_v<Number>)
        return size == 1   ? H5T_NATIVE_INT8
               : size == 2 ? H5T_NATIVE_INT16
               : size == 4 ? H5T_NATIVE_INT32
                           : H5T_NATIVE_INT64;
    else
        return size == 1   ? H5T_NATIVE_UINT8
               : size == 2 ? H5T_NATIVE_UINT16
               : size == 4 ? H5T_NATIVE_UINT32
                           : H5T_NATIVE_UINT64;
}

// Reading

/// Opens a file read-only. A Tellurion file of a newer format version is refused.
Handle openFile(const QString &path);
/// "terrain", "bodies", "session" and so on for a file that Tellurion wrote, else empty.
QString formatOf(hid_t file);
bool hasChild(hid_t group, const QString &name);
/// Names of a group's links, in alphabetical order.
QStringList childNames(hid_t group);
/// Opens a group or a dataset. External links, external storage and virtual datasets are refused
/// if they lead out of the file's folder, unless allowLinksOutsideFolder() was called.
Handle open(hid_t parent, const QString &path);
/// The same goes for the files that GDAL's formats refer to.
void allowLinksOutsideFolder(bool allowed);
bool linksMayLeaveFolder();
/// The file that holds an object, and those that hold a dataset's elements.
QStringList filesOf(hid_t object);

bool hasAttribute(hid_t object, const char *name);
/// A fixed or variable-length string, scalar or first of an array. Empty if absent or not text.
std::optional<QString> textAttribute(hid_t object, const char *name);
QStringList textsAttribute(hid_t object, const char *name);
/// Every element of a numeric attribute; none if it is absent or not numeric.
std::vector<double> numbersAttribute(hid_t object, const char *name);
std::optional<double> numberAttribute(hid_t object, const char *name);

std::vector<hsize_t> shapeOf(hid_t dataset);
/// The number of elements, after refusing a dataset that declares more than `limit`.
std::size_t elementCount(hid_t dataset, std::size_t limit);

template<typename Number>
std::vector<Number> readArray(hid_t dataset, std::size_t elementLimit)
{
    std::vector<Number> values(elementCount(dataset, elementLimit));
    if (!values.empty())
        check(H5Dread(dataset, nativeType<Number>(), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()),
              dataset, "read");
    return values;
}

/// A dataset of fixed or variable-length strings.
std::vector<QString> readTexts(hid_t dataset, std::size_t elementLimit);
TextColumn readTextColumn(hid_t dataset, std::size_t elementLimit);

// Writing

/// A new file that carries its format's name and version, and appears only on commit().
class NewFile {
public:
    /// `format` is "terrain", "bodies", "session" and so on.
    NewFile(const QString &path, const QString &format);

    hid_t root() const { return m_file; }
    void requireRoom(double bytes) const { m_atomic.requireRoom(bytes); }
    /// Close every handle into the file first.
    void commit();

private:
    AtomicFile m_atomic;
    Handle m_file;
};

/// Creates missing parents too.
Handle createGroup(hid_t parent, const QString &path);
/// An empty `shape` is a scalar. `action` is for the message of a failure.
void writeAttribute(hid_t object, const char *name, hid_t type, const void *values,
                    const std::vector<hsize_t> &shape,
                    const char *action = "write an attribute of");
void setAttribute(hid_t object, const char *name, const QString &text);
void setAttribute(hid_t object, const char *name, double number);
void setAttribute(hid_t object, const char *name, std::span<const double> numbers);
void setIntegerAttribute(hid_t object, const char *name, std::int64_t number);

/// Writes a whole dataset with Fletcher-32 checksums. `units` may be empty.
Handle writeDataset(hid_t group, const QString &name, hid_t type, const void *values,
                    const std::vector<hsize_t> &shape, const QString &units);

template<typename Number>
Handle writeArray(hid_t group, const QString &name, const Number *values,
                  const std::vector<hsize_t> &shape, const QString &units)
{
    return writeDataset(group, name, nativeType<Number>(), values, shape, units);
}

/// Fixed-length UTF-8, deflated: checksums do not cover variable-length strings.
Handle writeTexts(hid_t group, const QString &name, std::span<const QString> texts);
Handle writeTexts(hid_t group, const QString &name, const TextColumn &texts);

} // namespace tellurion::hdf5
