#pragma once

#include "core/base/atomic_file.h"
#include "core/base/task.h"
#include "core/io/load.h"
#include "tests/support/test.h"

#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

/// Skips the test unless one of GDAL's own programs, which give the expected values, is installed.
#define REQUIRE_GDAL_PROGRAMS()                                                                    \
    if (QStandardPaths::findExecutable("gdallocationinfo").isEmpty())                              \
    SKIP_FOR_TOOL("needs the programs of gdal-bin")

namespace tellurion::test {

/// A folder for the files that a test makes and then opens.
class Scratch {
public:
    QString path(const QString &name) const { return m_folder.filePath(name); }

    QString save(const QString &name, const QByteArray &contents) const
    {
        QFile file(path(name));
        if (!file.open(QIODevice::WriteOnly) || file.write(contents) != contents.size())
            qFatal("cannot write %s", qPrintable(file.fileName()));
        return file.fileName();
    }

    LoadedFile load(const QString &argument, const QMap<QString, QString> &overrides = {})
    {
        Task task;
        LoadedFile loaded = loadFile({argument, overrides}, task);
        warnings = task.warnings();
        return loaded;
    }

    QString errorOfLoading(const QString &argument, const QMap<QString, QString> &overrides = {})
    {
        return errorOf([&] { load(argument, overrides); });
    }

    QStringList warnings; ///< of the last load

private:
    QTemporaryDir m_folder;
};

/// One of the small made-up files in tests/fixtures/formats.
inline QByteArray formatFixture(const QString &name)
{
    return readFile(sourcePath("tests/fixtures/formats/" + name));
}

inline std::vector<float> allHeights(GridSource &source)
{
    const GridDescription &grid = source.description();
    std::vector<float> heights(std::size_t(grid.columns * grid.rows));
    source.read({0, 0, grid.columns, grid.rows}, heights);
    return heights;
}

/// "1 2 nan", for comparisons that treat missing data as equal.
inline QString textOf(const std::vector<float> &heights)
{
    QStringList words;
    for (const float height : heights)
        words << QString::number(height, 'g', 7);
    return words.join(' ');
}

/// The standard output of another program. Its standard error goes to the test's.
inline QByteArray outputOf(const QString &program, const QStringList &arguments,
                           const QByteArray &input = {})
{
    QProcess process;
    process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    process.waitForFinished(-1);
    return process.readAllStandardOutput();
}

} // namespace tellurion::test
