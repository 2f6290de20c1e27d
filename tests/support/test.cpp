#include "tests/support/test.h"
#include "core/base/host.h"
#include "core/base/mentions.h"

#include <QDir>
#include <QProcess>
#include <QTemporaryDir>

#include <map>
#include <sys/resource.h>

namespace tellurion::test {
namespace {

using Factory = std::unique_ptr<QObject> (*)();

std::map<QString, Factory> &factories()
{
    static std::map<QString, Factory> byName;
    return byName;
}

} // namespace

bool add(const char *file, Factory create)
{
    return factories().emplace(QFileInfo(file).baseName(), create).second;
}

int runAll()
{
    // PoCL's compiled kernels outlive a test, or each test would build them again.
    if (!qEnvironmentVariableIsSet("POCL_CACHE_DIR"))
        qputenv("POCL_CACHE_DIR", QFile::encodeName(QDir::home().filePath(".cache/pocl/kcache")));
    if (!qEnvironmentVariableIsSet("MESA_SHADER_CACHE_DIR"))
        qputenv("MESA_SHADER_CACHE_DIR", QFile::encodeName(QDir::home().filePath(".cache")));
    Host::set(Host::installedIn(QCoreApplication::applicationDirPath() + "/.."));
    const QTemporaryDir home;
    QCoreApplication::setOrganizationName("tellurion");
    for (const char *variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"})
        qputenv(variable, QFile::encodeName(home.filePath(variable)));

    QStringList arguments = QCoreApplication::arguments();
    const bool runsOne = arguments.value(1).endsWith("_test");
    const QString chosen = runsOne ? arguments.takeAt(1) : QString();
    if (runsOne && !factories().contains(chosen))
        qFatal("there is no %s in this program", qPrintable(chosen));
    int failures = 0;
    for (const auto &[name, create] : factories()) {
        if (!runsOne || name == chosen)
            failures += QTest::qExec(create().get(), arguments);
    }
    return failures == 0 ? 0 : 1;
}

QString describeMiss(double actual, double expected, double tolerance)
{
    return QString::asprintf("%.15g is not within %g of %.15g", actual, tolerance, expected);
}

QString withFlags(const QString &message)
{
    return spelled(message, [](Mention named) {
        if (named.isOfSetting())
            return named.value.isEmpty() ? named.name : named.name + '=' + named.value;
        return ("--" + named.name.replace('_', '-') + ' ' + named.value).trimmed();
    });
}

bool hasData()
{
    const QString folder = qEnvironmentVariable("TELLURION_TEST_DATA");
    return !folder.isEmpty() && QDir(folder).exists();
}

QString dataPath(const QString &relativePath)
{
    return QDir(qEnvironmentVariable("TELLURION_TEST_DATA")).absoluteFilePath(relativePath);
}

QString sourcePath(const QString &relativePath)
{
    QDir folder(QCoreApplication::applicationDirPath());
    while (!folder.exists("CMakePresets.json") && folder.cdUp()) {
    }
    return folder.filePath(relativePath);
}

QByteArray readFile(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString programPath()
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../bin/tellurion");
}

ProgramResult runProgram(const QStringList &arguments, const QProcessEnvironment &environment,
                         std::optional<long> largestFileBytes)
{
    constexpr int timeoutMilliseconds = 280'000;
    QProcess process;
    process.setProcessEnvironment(environment);
    if (largestFileBytes)
        process.setChildProcessModifier(
            [limit = rlimit{rlim_t(*largestFileBytes), rlim_t(*largestFileBytes)}] {
                setrlimit(RLIMIT_FSIZE, &limit);
            });
    process.start(programPath(), arguments);
    const bool ended = process.waitForFinished(timeoutMilliseconds)
                       && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, QString::fromUtf8(process.readAllStandardOutput()),
            QString::fromUtf8(process.readAllStandardError())};
}

} // namespace tellurion::test
