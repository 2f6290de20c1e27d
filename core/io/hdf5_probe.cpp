#include "core/io/hdf5_probe.h"

#include "core/base/error.h"
#include "core/base/host.h"
#include "core/io/hdf5.h"

#include <QDateTime>
#include <QFileInfo>
#include <QMutex>
#include <QProcess>

#include <malloc.h>
#include <sys/resource.h>

namespace tellurion {
namespace {

herr_t probeAttribute(hid_t object, const char *name, const H5A_info_t * /*info*/, void * /*data*/)
{
    try {
        hdf5::textAttribute(object, name);
        hdf5::numbersAttribute(object, name);
        const hdf5::Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
        const hdf5::Handle scales(H5Tvlen_create(H5T_STD_REF_OBJ));
        std::array<hvl_t, H5S_MAX_RANK> lists{};
        if (H5Sget_simple_extent_npoints(hdf5::Handle(H5Aget_space(attribute))) <= H5S_MAX_RANK)
            H5Aread(attribute, scales, lists.data());
    } catch (const std::exception &) {
        // The parent meets the same error, if it needs this attribute.
    }
    return 0;
}

void probeStrings(hid_t dataset)
{
    constexpr hsize_t mostStrings = 100'000;
    const hdf5::Handle type(H5Dget_type(dataset));
    const hdf5::Handle stored(H5Dget_space(dataset));
    if (H5Tis_variable_str(type) <= 0 || H5Sget_simple_extent_ndims(stored) != 1)
        return;
    const hsize_t start = 0;
    const hsize_t count = std::min(hsize_t(H5Sget_simple_extent_npoints(stored)), mostStrings);
    H5Sselect_hyperslab(stored, H5S_SELECT_SET, &start, nullptr, &count, nullptr);
    std::vector<char *> strings(count);
    H5Dread(dataset, type, hdf5::Handle(H5Screate_simple(1, &count, nullptr)), stored, H5P_DEFAULT,
            strings.data());
}

herr_t probeObject(hid_t root, const char *name, const H5O_info_t *info, void *remaining)
{
    try {
        const hdf5::Handle object = hdf5::open(root, QString::fromUtf8(name));
        H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, probeAttribute, nullptr);
        if (info->type == H5O_TYPE_DATASET)
            probeStrings(object);
    } catch (const std::exception &) {
        // As above.
    }
    return --*static_cast<int *>(remaining) > 0 ? 0 : 1;
}

} // namespace

void walkHdf5Structures(const QString &path)
{
    const rlimit cpuSeconds{5, 6};
    const rlimit noCoreFile{0, 0};
    setrlimit(RLIMIT_CPU, &cpuSeconds);
    setrlimit(RLIMIT_CORE, &noCoreFile);
    // A damaged reference can make HDF5 follow memory that it never wrote. Zeros there would pass.
    mallopt(M_PERTURB, 0x5a);
    int remainingObjects = 2000;
    H5Ovisit2(hdf5::openFile(path), H5_INDEX_NAME, H5_ITER_NATIVE, probeObject, &remainingObjects,
              H5O_INFO_BASIC);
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
