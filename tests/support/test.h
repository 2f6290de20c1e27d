#pragma once

#include "core/base/error.h"
#include "core/orbits/bodies.h"

#include <QJsonDocument>
#include <QProcessEnvironment>
#include <QTest>

#include <cmath>
#include <memory>
#include <optional>

/// Ends a file NAME_test.cpp, before its `#include "NAME_test.moc"`. Run it alone with
/// `build/tests/LAYER_tests NAME_test [FUNCTION...]`.
#define REGISTER_TEST(Class)                                                                       \
    static const bool registered##Class = tellurion::test::add(                                    \
        __FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });

#define VERIFY_NEAR(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        const double nearActual = (actual);                                                        \
        const double nearExpected = (expected);                                                    \
        QVERIFY2(std::abs(nearActual - nearExpected) <= (tolerance),                               \
                 qPrintable(tellurion::test::describeMiss(nearActual, nearExpected, tolerance)));  \
    } while (false)

#define VERIFY_BELOW(actual, limit)                                                                \
    do {                                                                                           \
        const double belowActual = (actual);                                                       \
        QVERIFY2(belowActual < (limit), qPrintable(QString(#actual " is %1").arg(belowActual)));   \
    } while (false)

#define VERIFY_CONTAINS(text, part)                                                                \
    do {                                                                                           \
        const QString containsText = tellurion::test::withFlags(text);                             \
        QVERIFY2(containsText.contains(part), qPrintable("the text is: " + containsText));         \
    } while (false)

/// Skips the test for want of a program, a package or a driver. With TELLURION_REQUIRE_TOOLS=1, as
/// in CI, it fails instead.
#define SKIP_FOR_TOOL(reason)                                                                      \
    do {                                                                                           \
        if (qEnvironmentVariableIntValue("TELLURION_REQUIRE_TOOLS") != 0)                          \
            QFAIL(reason);                                                                         \
        QSKIP(reason);                                                                             \
    } while (false)

/// Skips the test unless the folder that TELLURION_TEST_DATA names is there.
#define REQUIRE_TEST_DATA()                                                                        \
    if (!tellurion::test::hasData())                                                               \
    QSKIP("needs the real files in the folder that TELLURION_TEST_DATA names")

namespace tellurion::test {

bool add(const char *file, std::unique_ptr<QObject> (*create)());
/// Runs the test file that the first argument names, or all. Needs the application object.
/// Caches and preferences go to a temporary folder.
int runAll();
QString describeMiss(double actual, double expected, double tolerance);

/// The largest size among some errors. It is NaN, and so fails every limit, if one of them is, or
/// if there is none.
class Worst {
public:
    void add(double error)
    {
        if (!m_size || std::isnan(error) || std::abs(error) > *m_size)
            m_size = std::abs(error);
    }
    double value() const { return m_size.value_or(NAN); }

private:
    std::optional<double> m_size;
};

/// A message as a command shows it.
QString withFlags(const QString &message);

bool hasData();
/// A real file: "orbits/NEA.txt".
QString dataPath(const QString &relativePath);
/// A file of the checkout that this build folder is in: "tests/fixtures/x.h5".
QString sourcePath(const QString &relativePath);
QByteArray readFile(const QString &path);

/// The message of the Error that `work` throws; empty if it throws none.
template<typename Work>
QString errorOf(Work &&work)
{
    try {
        work();
    } catch (const Error &error) {
        return withFlags(error.message());
    }
    return {};
}

inline std::vector<Body> rowsOf(const Bodies &bodies)
{
    std::vector<Body> rows;
    for (std::size_t row = 0; row < bodies.size(); ++row)
        rows.push_back(bodies.row(row));
    return rows;
}

struct ProgramResult {
    int status = -1; ///< -1 after a crash or a time-out
    QString output;
    QString errors;

    QJsonDocument json() const { return QJsonDocument::fromJson(output.toUtf8()); }
};

QString programPath();
/// Runs the built program and waits for it.
ProgramResult
runProgram(const QStringList &arguments,
           const QProcessEnvironment &environment = QProcessEnvironment::systemEnvironment(),
           std::optional<long> largestFileBytes = {});

} // namespace tellurion::test
