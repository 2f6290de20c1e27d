#include "core/io/hdf5/hdf5.h"

#include "core/base/error.h"
#include "core/io/hdf5/hdf5_chunks.h"
#include "core/text/numbers.h"

#include <QDir>
#include <QRegularExpression>

extern "C" {
#include <liblzf/lzf.h>
}

#include <atomic>
#include <map>
#include <mutex>

namespace tellurion::hdf5 {
namespace {

std::atomic<bool> &linksMayLeave()
{
    static std::atomic<bool> allowed = false;
    return allowed;
}

/// Calls one of the functions that give a name's length first and then its text.
QString nameFrom(auto get, const auto &...arguments)
{
    QByteArray name(std::max<ssize_t>(get(arguments..., nullptr, 0), 0), '\0');
    get(arguments..., name.data(), name.size() + 1);
    return QString::fromUtf8(name);
}

/// The innermost description on this thread's error stack, or the system's words within it.
QString takeCause()
{
    QString cause;
    const H5E_walk2_t keepFirst = [](unsigned, const H5E_error2_t *error, void *text) -> herr_t {
        if (auto &first = *static_cast<QString *>(text); first.isEmpty())
            first = QString::fromUtf8(error->desc);
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keepFirst, &cause);
    H5Eclear2(H5E_DEFAULT);
    static const QRegularExpression systemWords("error message = '([^']*)'");
    if (const auto match = systemWords.match(cause); match.hasMatch())
        return match.captured(1);
    if (cause.contains("Fletcher32"))
        return "the stored data is damaged (its checksum differs)";
    if (cause.contains(QRegularExpression("(bad|wrong|unknown|unsupported)\\b.* version")))
        return QString(
                   "it is damaged, or was written by a newer HDF5 than %1.%2 (%3). Write it again "
                   "without libver=\"latest\", or convert it with that HDF5's h5repack --high=2")
            .arg(H5_VERS_MAJOR)
            .arg(H5_VERS_MINOR)
            .arg(cause);
    return cause.isEmpty() ? "the file is damaged" : cause;
}

bool staysInFolder(const QString &file, const QString &target)
{
    const QDir folder(QFileInfo(file).absoluteDir().canonicalPath());
    // A target that is not there is refused too: HDF5 would go on to look for it elsewhere.
    const QString resolved = QFileInfo(folder.filePath(target)).canonicalFilePath();
    return linksMayLeave()
           || (!resolved.isEmpty() && !folder.relativeFilePath(resolved).startsWith("../"));
}

Error leavesFolder(const QString &place, const QString &target)
{
    return Error(QString("%1: the data is in %2, which is missing or outside this file's folder. "
                         "Pass ⟦follow_links⟧ if you trust the file.")
                     .arg(place, target));
}

herr_t vetExternalLink(const char *parentFile, const char *, const char *childFile, const char *,
                       unsigned *, hid_t, void *refused)
{
    if (staysInFolder(QFile::decodeName(parentFile), QFile::decodeName(childFile)))
        return 0;
    *static_cast<QString *>(refused) = QFile::decodeName(childFile);
    return -1;
}

Handle openWithin(hid_t parent, const QString &path, int depth);

constexpr int deepestNesting = 3;

/// Where a dataset's elements are, beside its own file: external storage, and with the name of a
/// dataset the sources of a virtual one. Files are as the dataset spells them.
std::vector<std::pair<QString, QString>> sourcesOf(hid_t dataset)
{
    const Handle creation(check(H5Dget_create_plist(dataset), dataset, "open"));
    std::vector<std::pair<QString, QString>> sources;
    for (int i = 0; i < H5Pget_external_count(creation); ++i) {
        std::array<char, 4096> name{};
        H5Pget_external(creation, i, name.size() - 1, name.data(), nullptr, nullptr);
        sources.emplace_back(QFile::decodeName(name.data()), QString());
    }
    size_t count = 0;
    if (H5Pget_layout(creation) == H5D_VIRTUAL)
        H5Pget_virtual_count(creation, &count);
    for (size_t i = 0; i < count; ++i) {
        const QString file = nameFrom(H5Pget_virtual_filename, creation, i);
        sources.emplace_back(file == "." ? QFileInfo(fileNameOf(dataset)).fileName() : file,
                             nameFrom(H5Pget_virtual_dsetname, creation, i));
    }
    return sources;
}

void listFiles(hid_t object, int depth, QStringList &files)
{
    files << fileNameOf(object);
    if (H5Iget_type(object) != H5I_DATASET || depth > deepestNesting)
        return;
    const QDir folder = QFileInfo(files.last()).dir();
    for (const auto &[file, dataset] : sourcesOf(object)) {
        files << folder.filePath(file);
        if (!dataset.isEmpty() && QFileInfo::exists(files.last()))
            listFiles(open(openFile(files.last()), dataset), depth + 1, files);
    }
}

/// Reads h5py's LZF, whose third parameter is the size of a chunk. Debian 12's plugin fails to
/// load.
size_t inflateLzf(unsigned flags, size_t parameterCount, const unsigned *parameters, size_t bytes,
                  size_t *capacity, void **buffer)
{
    if ((flags & H5Z_FLAG_REVERSE) == 0 || parameterCount < 3)
        return 0;
    void *inflated = H5allocate_memory(parameters[2], false);
    const size_t size =
        inflated ? lzf_decompress(*buffer, unsigned(bytes), inflated, parameters[2]) : 0;
    if (size > 0) {
        std::swap(*buffer, inflated);
        *capacity = parameters[2];
    }
    H5free_memory(inflated);
    return size;
}

/// Says which compression filter a dataset needs and this system lacks, or gives empty text.
QString missingFilter(hid_t object)
{
    static const std::map<H5Z_filter_t, const char *> packages{
        {307, "hdf5-filter-plugin"},

        {32001, "hdf5-filter-plugin-blosc-serial"},
        {32004, "hdf5-filter-plugin"},
        {32008, "hdf5-filter-plugin"},
        {32013, "hdf5-filter-plugin-zfp-serial"}};
    if (H5Iget_type(object) != H5I_DATASET)
        return {};
    const Handle creation(H5Dget_create_plist(object));
    for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
        std::array<char, 32> name{};
        const H5Z_filter_t filter = H5Pget_filter2(creation, i, nullptr, nullptr, nullptr,
                                                   name.size(), name.data(), nullptr);
        if (H5Zfilter_avail(filter) > 0)
            continue;
        const auto package = packages.find(filter);
        return QString("it is compressed with the filter \"%1\" (%2), which is not installed. %3")
            .arg(QString::fromUtf8(name.data()), QString::number(filter),
                 package != packages.end() ? QString("Install the package ") + package->second
                                           : "Set HDF5_PLUGIN_PATH to a folder that has it, such "
                                             "as that of PyPI's hdf5plugin");
    }
    return {};
}

/// Refuses a dataset whose elements lie in files outside its own file's folder.
void vetStorage(hid_t dataset, int depth)
{
    if (linksMayLeave())
        return;
    if (depth > deepestNesting + 1)
        throw Error(describe(dataset) + ": virtual datasets refer to each other too deeply.");
    const QString file = fileNameOf(dataset);
    for (const auto &[target, source] : sourcesOf(dataset)) {
        if (target != QFileInfo(file).fileName() && !staysInFolder(file, target))
            throw leavesFolder(describe(dataset), target);
        if (!source.isEmpty())
            openWithin(openFile(QFileInfo(file).dir().filePath(target)), source, depth + 1);
    }
}

/// External storage is found beside its file. Other datasets get no such prefix, because with one
/// HDF5 refuses a dataset that is already open under another spelling of the file's path.
hid_t openDataset(hid_t parent, const QByteArray &name, hid_t access)
{
    // While one thread holds the trial handle, another's with the prefix would be refused.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    const hid_t dataset = H5Dopen2(parent, name, access);
    if (dataset >= 0 && H5Pget_external_count(Handle(H5Dget_create_plist(dataset))) == 0)
        return dataset;
    H5Dclose(dataset);
    H5Pset_efile_prefix(access, "${ORIGIN}");
    return H5Dopen2(parent, name, access);
}

Handle openWithin(hid_t parent, const QString &path, int depth)
{
    silenceErrors();
    QString refused;
    const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
    H5Pset_elink_cb(access, vetExternalLink, &refused);
    H5O_info_t info{};
    const QByteArray name = path.toUtf8();
    Handle object;
    if (H5Oget_info_by_name2(parent, name, &info, H5O_INFO_BASIC, access) >= 0) {
        object = Handle(info.type == H5O_TYPE_DATASET ? openDataset(parent, name, access)
                                                      : H5Oopen(parent, name, access));
    }
    if (!refused.isEmpty())
        throw leavesFolder(fileNameOf(parent) + ':' + path, refused);
    if (!object.isValid())
        fail(parent, "open " + path + " in");
    if (info.type == H5O_TYPE_DATASET)
        vetStorage(object, depth);
    return object;
}

/// Reads `count` strings of the stored `type` through `read(memoryType, target)`.
template<typename Read>
TextColumn readStrings(hid_t type, std::size_t count, Read read)
{
    TextColumn texts;
    texts.reserve(count);
    if (H5Tis_variable_str(type) > 0) {
        std::vector<char *> pointers(count);
        read(type, pointers.data());
        for (char *pointer : pointers) {
            texts.push_back(pointer ? pointer : "");
            H5free_memory(pointer);
        }
        return texts;
    }
    const std::size_t width = H5Tget_size(type);
    const bool isSpacePadded = H5Tget_strpad(type) == H5T_STR_SPACEPAD;
    std::vector<char> bytes = largeVector<char>(count * width);
    texts.reserve(count, bytes.size());
    read(type, bytes.data());
    for (std::size_t i = 0; i < count; ++i) {
        const char *start = &bytes[i * width];
        const std::string_view text(start, strnlen(start, width));
        texts.push_back(isSpacePadded ? trimmed(text) : text);
    }
    return texts;
}

/// An attribute with its type and number of elements, which is 0 if it is absent.
struct Attribute {
    Attribute(hid_t object, const char *name)
    {
        if (!hasAttribute(object, name))
            return;
        handle = Handle(check(H5Aopen(object, name, H5P_DEFAULT), object, "read an attribute of"));
        type = Handle(H5Aget_type(handle));
        count = std::max<hssize_t>(H5Sget_simple_extent_npoints(Handle(H5Aget_space(handle))), 0);
    }

    Handle handle;
    Handle type;
    std::size_t count = 0;
};

} // namespace

Handle::Handle(const Handle &other) : m_id(other.m_id)
{
    if (isValid())
        H5Iinc_ref(m_id);
}

Handle::Handle(Handle &&other) noexcept : m_id(std::exchange(other.m_id, H5I_INVALID_HID)) {}

Handle &Handle::operator=(Handle other) noexcept
{
    std::swap(m_id, other.m_id);
    return *this;
}

Handle::~Handle()
{
    if (isValid()) {
        silenceErrors();
        H5Idec_ref(m_id);
    }
}

void silenceErrors()
{
    // The library's exit handler crashes on a file that could not be closed on a full disk.
    [[maybe_unused]] static const herr_t noExitHandler = H5dont_atexit();
    [[maybe_unused]] thread_local const herr_t silent = H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

void fail(hid_t object, const QString &action)
{
    QString cause = takeCause();
    if (const QString filter = missingFilter(object); !filter.isEmpty())
        cause = filter;
    const QString path = nameFrom(H5Iget_name, object);
    throw Error(QString("%1: cannot %2 %3: %4.")
                    .arg(AtomicFile::shownPath(fileNameOf(object)), action, path, cause));
}

QString fileNameOf(hid_t object)
{
    return nameFrom(H5Fget_name, object);
}

QString describe(hid_t object)
{
    return fileNameOf(object) + ':' + nameFrom(H5Iget_name, object);
}

Handle openFile(const QString &path)
{
    silenceErrors();
    static const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, 32000,   0,         1, "lzf",
                                  nullptr,          nullptr, inflateLzf};
    [[maybe_unused]] static const herr_t registered = H5Zregister(&lzf);
    // Reading needs no lock, and asking for one fails on a file that a writer still holds.
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_file_locking(access, false, true);
    Handle file(H5Fopen(QFile::encodeName(path), H5F_ACC_RDONLY, access));
    if (!file.isValid())
        throw Error(QString("%1: cannot open it as HDF5: %2.").arg(path, takeCause()));
    const double version = numberAttribute(file, "format_version").value_or(formatVersion);
    if (const QString format = formatOf(file); !format.isEmpty() && version > formatVersion) {
        throw Error(
            QString("%1: this is tellurion-%2 format version %3, and this program reads up "
                    "to version %4. Install a newer Tellurion.")
                .arg(path, format, QString::number(version), QString::number(formatVersion)));
    }
    return file;
}

QString formatOf(hid_t file)
{
    const QString prefix = "tellurion-";
    const QString format = textAttribute(file, "format").value_or(QString());
    return format.startsWith(prefix) ? format.mid(prefix.size()) : QString();
}

bool hasChild(hid_t group, const QString &name)
{
    silenceErrors();
    return H5Lexists(group, name.toUtf8(), H5P_DEFAULT) > 0;
}

QStringList childNames(hid_t group)
{
    silenceErrors();
    QStringList names;
    const H5L_iterate_t append = [](hid_t, const char *name, const H5L_info_t *, void *list) {
        static_cast<QStringList *>(list)->append(QString::fromUtf8(name));
        return 0;
    };
    check(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, append, &names), group, "list");
    return names;
}

Handle open(hid_t parent, const QString &path)
{
    return openWithin(parent, path, 0);
}

void allowLinksOutsideFolder(bool allowed)
{
    linksMayLeave() = allowed;
}

bool linksMayLeaveFolder()
{
    return linksMayLeave();
}

QStringList filesOf(hid_t object)
{
    QStringList files;
    listFiles(object, 0, files);
    return files;
}

bool hasAttribute(hid_t object, const char *name)
{
    silenceErrors();
    return check(H5Aexists(object, name), object, "read the attributes of") > 0;
}

QStringList textsAttribute(hid_t object, const char *name)
{
    const Attribute attribute(object, name);
    if (attribute.count == 0 || H5Tget_class(attribute.type) != H5T_STRING)
        return {};
    const TextColumn column =
        readStrings(attribute.type, attribute.count, [&](hid_t type, void *target) {
            check(H5Aread(attribute.handle, type, target), object, "read an attribute of");
        });
    QStringList texts;
    for (std::size_t i = 0; i < column.size(); ++i)
        texts << column.text(i);
    return texts;
}

std::optional<QString> textAttribute(hid_t object, const char *name)
{
    const QStringList texts = textsAttribute(object, name);
    return texts.isEmpty() ? std::nullopt : std::optional(texts.first());
}

std::vector<double> numbersAttribute(hid_t object, const char *name)
{
    const Attribute attribute(object, name);
    std::vector<double> numbers(attribute.count);
    if (numbers.empty() || H5Aread(attribute.handle, H5T_NATIVE_DOUBLE, numbers.data()) < 0)
        return {};
    return numbers;
}

std::optional<double> numberAttribute(hid_t object, const char *name)
{
    const std::vector<double> numbers = numbersAttribute(object, name);
    return numbers.empty() ? std::nullopt : std::optional(numbers.front());
}

std::vector<hsize_t> shapeOf(hid_t dataset)
{
    silenceErrors();
    const Handle space(check(H5Dget_space(dataset), dataset, "read the shape of"));
    std::vector<hsize_t> shape(std::max(H5Sget_simple_extent_ndims(space), 0));
    H5Sget_simple_extent_dims(space, shape.data(), nullptr);
    return shape;
}

std::size_t elementCount(hid_t dataset, std::size_t limit)
{
    double count = 1;
    for (const hsize_t extent : shapeOf(dataset))
        count *= double(extent);
    if (count > double(limit)) {
        throw Error(QString("%1: it declares %2 elements, and the limit is %3.")
                        .arg(describe(dataset), QString::number(count), QString::number(limit)));
    }
    return std::size_t(count);
}

std::vector<QString> readTexts(hid_t dataset, std::size_t elementLimit)
{
    const TextColumn column = readTextColumn(dataset, elementLimit);
    std::vector<QString> texts;
    for (std::size_t row = 0; row < column.size(); ++row)
        texts.push_back(column.text(row));
    return texts;
}

TextColumn readTextColumn(hid_t dataset, std::size_t elementLimit)
{
    const std::size_t count = elementCount(dataset, elementLimit);
    const Handle type(H5Dget_type(dataset));
    constexpr std::size_t widestText = 4096;
    if (H5Tget_class(type) != H5T_STRING || (count > 1 && H5Tget_size(type) > widestText))
        throw Error(describe(dataset) + ": expected strings of up to 4096 bytes.");
    return readStrings(type, count, [&](hid_t memoryType, void *target) {
        if (count > 0)
            readWhole(dataset, memoryType, target);
    });
}

} // namespace tellurion::hdf5
