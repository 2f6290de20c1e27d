#include "operations/outputs.h"

#include "core/base/atomic_file.h"
#include "core/base/error.h"

#include <QFileInfo>

#include <filesystem>
#include <set>
#include <sys/stat.h>

namespace tellurion {

namespace {

/// The same text for all paths that lead to one file.
std::string placeOf(const QString &path)
{
    struct stat status {};
    if (path != "-" && stat(QFile::encodeName(path), &status) == 0)
        return std::to_string(status.st_dev) + ':' + std::to_string(status.st_ino);
    // A link may point to a file that is still to be written.
    const QFileInfo file(path);
    std::error_code ignored;
    return std::filesystem::weakly_canonical(
        QFileInfo(file.isSymLink() ? file.symLinkTarget() : path).filesystemAbsoluteFilePath(),
        ignored);
}

} // namespace

bool isSameFile(const QString &a, const QString &b)
{
    return placeOf(a) == placeOf(b);
}

void checkSuffix(const QString &path, const QStringList &suffixes)
{
    const QString suffix =
        QFileInfo(path).suffix().toLower().replace("hdf5", "h5").replace("tiff", "tif");
    if (!suffixes.contains(suffix) && !suffixes.contains("*")
        && !(path == "-" && suffixes.front() == "csv"))
        throw UsageError(QString("%1: this result is written to a name that ends in .%2.")
                             .arg(path, suffixes.join(" or .")));
}

void checkOutputs(const QStringList &outputs, const QStringList &inputs)
{
    std::set<std::string> read;
    for (const QString &input : inputs)
        read.insert(input.isEmpty() ? "" : placeOf(input));
    std::set<std::string> written;
    for (const QString &output : outputs) {
        if (output.isEmpty())
            continue;
        if (read.contains(placeOf(output)))
            throw UsageError(
                output
                + " is also an input or another output, and would be replaced. Name a new file.");
        for (const QString &side : AtomicFile::sideFilesOf(output)) {
            if (read.contains(placeOf(side)))
                throw UsageError(
                    QString("%1 is an input, and would go with the old %2. Name a new file.")
                        .arg(side, output));
        }
        if (!written.insert(placeOf(output)).second)
            throw UsageError(output + ": two results would go to the same file.");
    }
}
} // namespace tellurion
