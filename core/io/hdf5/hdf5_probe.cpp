#include "core/io/hdf5/hdf5_probe.h"

#include "core/base/error.h"
#include "core/base/host.h"
#include "core/io/hdf5/hdf5.h"

#include <QDateTime>
#include <QFileInfo>
#include <QMutex>
#include <QProcess>
#include <QtEndian>

#include <cstdlib>
#include <functional>
#include <map>
#include <sys/resource.h>

namespace tellurion {
namespace {

/// HDF5 1.10 follows the reference of a variable-length value into the file's global heap without
/// checking it. A damaged one then crashes or reads as empty, as the memory happens to lie.
class HeapCheck {
public:
    HeapCheck(const QString &path, hid_t file) : m_file(path)
    {
        m_file.open(QIODevice::ReadOnly);
        H5Pget_userblock(hdf5::Handle(H5Fget_create_plist(file)), &m_base);
        const H5T_conv_t leaveAsStored = [](hid_t from, hid_t, H5T_cdata_t *step, std::size_t,
                                            std::size_t, std::size_t, void *, void *, hid_t) {
            return step->command == H5T_CONV_INIT && H5Tget_size(from) != referenceBytes ? -1 : 0;
        };
        H5Tregister(H5T_PERS_SOFT, "as stored", hdf5::Handle(H5Tvlen_create(H5T_NATIVE_CHAR)),
                    m_asStored, leaveAsStored);
    }

    /// Ends the process if the heap lacks one of the `count` values that `read` reads.
    void require(hid_t type, std::size_t count, const std::function<herr_t(hid_t, void *)> &read)
    {
        const bool isText = H5Tis_variable_str(type) > 0;
        if (!isText && H5Tget_class(type) != H5T_VLEN)
            return;
        std::vector<std::array<char, referenceBytes>> references(count);
        if (read(m_asStored, references.data()) < 0)
            return;
        for (const auto &reference : references) {
            const auto length = qFromLittleEndian<quint32>(reference.data());
            const auto address = qFromLittleEndian<quint64>(&reference[4]);
            const Sizes &sizes = collectionAt(address);
            const auto found = sizes.find(qFromLittleEndian<quint32>(&reference[12]));
            const quint32 bytes = found == sizes.end() ? 0 : found->second;
            if ((!sizes.empty() || address == 0) && (isText ? bytes != length : bytes < length))
                std::abort();
        }
    }

private:
    static constexpr std::size_t referenceBytes = 16;
    using Sizes = std::map<quint32, quint32>; ///< in bytes, by index

    /// Empty if there is no collection. HDF5 notices that by itself, but takes address 0 for null.
    const Sizes &collectionAt(quint64 address)
    {
        constexpr qint64 headBytes = 16;
        const auto [entry, isNew] = m_collections.try_emplace(address);
        if (!isNew || address > quint64(m_file.size()) || !m_file.seek(qint64(m_base + address)))
            return entry->second;
        const QByteArray head = m_file.read(headBytes);
        if (head.size() < headBytes || !head.startsWith("GCOL"))
            return entry->second;
        const qint64 end = m_file.pos() - headBytes + qFromLittleEndian<quint32>(head.data() + 8);
        for (std::array<char, headBytes> object{};
             m_file.pos() + headBytes <= end
             && m_file.read(object.data(), headBytes) == headBytes;) {
            const auto size = qFromLittleEndian<quint32>(&object[8]);
            // Index 0 is the free space, which comes last.
            const auto index = qFromLittleEndian<quint16>(object.data());
            if (index == 0)
                break;
            entry->second[index] = size;
            m_file.skip((qint64(size) + 7) / 8 * 8);
        }
        return entry->second;
    }

    QFile m_file;
    hsize_t m_base = 0;
    hdf5::Handle m_asStored{H5Tcreate(H5T_OPAQUE, referenceBytes)};
    std::map<quint64, Sizes> m_collections;
};

struct Walk {
    HeapCheck heap;
    int remainingObjects = 2000;
};

constexpr hssize_t mostProbedValues = 100'000;

herr_t probeAttribute(hid_t object, const char *name, const H5A_info_t * /*info*/, void *walk)
{
    try {
        const hdf5::Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
        const hssize_t count = H5Sget_simple_extent_npoints(hdf5::Handle(H5Aget_space(attribute)));
        if (count > 0 && count <= mostProbedValues) {
            static_cast<Walk *>(walk)->heap.require(
                hdf5::Handle(H5Aget_type(attribute)), count,
                [&](hid_t type, void *target) { return H5Aread(attribute, type, target); });
        }
        hdf5::textAttribute(object, name);
        hdf5::numbersAttribute(object, name);
        const hdf5::Handle scales(H5Tvlen_create(H5T_STD_REF_OBJ));
        std::array<hvl_t, H5S_MAX_RANK> lists{};
        if (count <= H5S_MAX_RANK)
            H5Aread(attribute, scales, lists.data());
    } catch (const std::exception &) {
        // The parent meets the same error, if it needs this attribute.
    }
    return 0;
}

void probeStrings(hid_t dataset, HeapCheck &heap)
{
    const hdf5::Handle type(H5Dget_type(dataset));
    const hdf5::Handle stored(H5Dget_space(dataset));
    if (H5Tis_variable_str(type) <= 0 || H5Sget_simple_extent_ndims(stored) != 1)
        return;
    const hsize_t start = 0;
    const hsize_t count = std::clamp(H5Sget_simple_extent_npoints(stored), {}, mostProbedValues);
    H5Sselect_hyperslab(stored, H5S_SELECT_SET, &start, nullptr, &count, nullptr);
    const auto read = [&](hid_t as, void *target) {
        return H5Dread(dataset, as, hdf5::Handle(H5Screate_simple(1, &count, nullptr)), stored,
                       H5P_DEFAULT, target);
    };
    // A virtual dataset's strings are in the heaps of other files.
    if (H5Pget_layout(hdf5::Handle(H5Dget_create_plist(dataset))) != H5D_VIRTUAL)
        heap.require(type, count, read);
    std::vector<char *> strings(count);
    read(type, strings.data());
}

herr_t probeObject(hid_t root, const char *name, const H5O_info_t *info, void *data)
{
    Walk &walk = *static_cast<Walk *>(data);
    try {
        const hdf5::Handle object = hdf5::open(root, QString::fromUtf8(name));
        H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, probeAttribute, data);
        if (info->type == H5O_TYPE_DATASET)
            probeStrings(object, walk.heap);
    } catch (const std::exception &) {
        // As above.
    }
    return --walk.remainingObjects > 0 ? 0 : 1;
}

} // namespace

void walkHdf5Structures(const QString &path)
{
    const rlimit cpuSeconds{5, 6};
    const rlimit noCoreFile{0, 0};
    setrlimit(RLIMIT_CPU, &cpuSeconds);
    setrlimit(RLIMIT_CORE, &noCoreFile);
    // openFile() already reads attributes of the root, so those are checked before it.
    hdf5::silenceErrors();
    const hdf5::Handle access(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_file_locking(access, false, true);
    const hdf5::Handle unchecked(H5Fopen(QFile::encodeName(path), H5F_ACC_RDONLY, access));
    Walk walk{{path, unchecked}};
    H5Aiterate2(unchecked, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, probeAttribute, &walk);
    const hdf5::Handle file = hdf5::openFile(path);
    H5Ovisit2(file, H5_INDEX_NAME, H5_ITER_NATIVE, probeObject, &walk, H5O_INFO_BASIC);
}

bool isHdf5File(const QString &path)
{
    static QMutex mutex;
    static QHash<QString, QDateTime> probed;
    const QFileInfo file(path);
    hdf5::silenceErrors();
    if (!file.isFile() || H5Fis_hdf5(QFile::encodeName(path)) <= 0)
        return false;
    const QMutexLocker lock(&mutex);
    const QString &program = Host::get().probeProgram;
    if (program.isEmpty() || probed.value(file.absoluteFilePath()) == file.metadataChangeTime())
        return true;

    QProcess child;
    child.start(program, {"info", "--probe", file.absoluteFilePath()});
    if (!child.waitForStarted(-1))
        throw Error(QString("%1: cannot check the file for damage, because %2 does not start: %3.")
                        .arg(path, program, child.errorString()));
    if (child.waitForFinished(-1) && child.exitStatus() == QProcess::CrashExit)
        throw Error(path + ": the file's HDF5 structures are damaged. Copy or download it again.");
    probed.insert(file.absoluteFilePath(), file.metadataChangeTime());
    return true;
}

} // namespace tellurion
