#include "operations/outputs.h"

#include "core/base/error.h"

#include <QFileInfo>

#include <filesystem>

namespace tellurion {

bool isSameFile(const QString &a, const QString &b)
{
    std::error_code ignored;
    const auto resolved = [&](const QString &path) {
        // A link may point to a file that is still to be written.
        const QFileInfo file(path);
        const QFileInfo target(file.isSymLink() && !file.exists() ? file.symLinkTarget() : path);
        return std::filesystem::weakly_canonical(
            std::filesystem::absolute(target.filesystemFilePath()), ignored);
    };
    return resolved(a) == resolved(b)
           || std::filesystem::equivalent(resolved(a), resolved(b), ignored);
}

void checkOutputs(const QStringList &outputs, const QStringList &inputs)
{
    QStringList earlier;
    for (const QString &output : outputs) {
        if (output.isEmpty())
            continue;
        const auto isOutput = [&](const QString &other) {
            return output == "-" ? other == output : isSameFile(output, other);
        };
        if (std::ranges::any_of(inputs, isOutput))
            throw UsageError(output + " is also an input, and would be replaced. Name a new file.");
        if (std::ranges::any_of(earlier, isOutput))
            throw UsageError(output + ": two results would go to the same file.");
        earlier << output;
    }
}

} // namespace tellurion
