#include "app/invocation.h"
#include "core/base/error.h"
#include "core/base/host.h"
#include "ui/export/render_operation.h"
#include "ui/render/fonts.h"
#include "ui/render/gl_context.h"

#include <QApplication>
#include <QScopeGuard>

#include <clocale>
#include <csignal>

namespace tellurion {
namespace {

enum ExitStatus { Done = 0, Failed = 1, WrongUsage = 2 };

/// A signal handler has no other way to reach the task.
std::atomic<Task *> &interruptibleTask()
{
    static std::atomic<Task *> task = nullptr;
    return task;
}

/// The first signal cancels the work, so that partial files are removed. A second ends it at once.
void cancelOnSignal(int number)
{
    std::signal(number, SIG_DFL);
    if (Task *task = interruptibleTask())
        task->cancel();
}

/// Qt complains of a missing runtime folder, which is usual in a batch job and harms nothing.
void printQtMessage(QtMsgType, const QMessageLogContext &, const QString &message)
{
    if (!message.startsWith("QStandardPaths:"))
        printProblem(message);
}

std::unique_ptr<QCoreApplication> createApplication(const Command &command, int &argc, char **argv)
{
    qInstallMessageHandler(printQtMessage);
    QCoreApplication::setOrganizationName("tellurion");
    QCoreApplication::setApplicationName("tellurion");
    QCoreApplication::setApplicationVersion(TELLURION_VERSION);
    if (!command.needsGl)
        return std::make_unique<QCoreApplication>(argc, argv);
    GlContext::prepareApplication();
    if (command.name.isEmpty())
        return std::make_unique<QApplication>(argc, argv);
    return std::make_unique<QGuiApplication>(argc, argv);
}

void printHelp(const Command &command, const Invocation &invocation)
{
    print(invocation.helpText());
    if (!command.name.isEmpty())
        return;
    QList<QStringList> rows;
    for (const Command &other : allCommands())
        rows.append({"", other.name, other.summary});
    print("\nCommands, each with its own --help:");
    printTable(rows);
}

void run(const Command &command, const QStringList &arguments, char **argv)
{
    // Qt sees none of the arguments, or it would take some, such as --session, for its own.
    int argc = 1;
    std::unique_ptr<QCoreApplication> application;
    Invocation invocation(command, arguments);
    if (invocation.has("help"))
        return printHelp(command, invocation);
    if (command.name.isEmpty() && invocation.has("version"))
        return print("tellurion " TELLURION_VERSION);

    application = createApplication(command, argc, argv);
    Host::set(Host::installedIn(QCoreApplication::applicationDirPath() + "/.."));
    if (command.needsGl)
        provideFont();
    // Qt has just applied the user's locale, under which printf and strtod use a decimal comma.
    std::setlocale(LC_NUMERIC, "C");
    std::signal(SIGXFSZ, SIG_IGN);
    if (!command.name.isEmpty()) {
        interruptibleTask() = &invocation.task();
        std::signal(SIGINT, cancelOnSignal);
        std::signal(SIGTERM, cancelOnSignal);
    }
    const auto forgetTask = qScopeGuard([] { interruptibleTask() = nullptr; });
    command.run(invocation);
    clearProgressLine();
}

} // namespace
} // namespace tellurion

int main(int argc, char **argv)
{
    using namespace tellurion;
    QStringList arguments;
    for (int i = 1; i < argc; ++i)
        arguments << QString::fromLocal8Bit(argv[i]);
    addOperation(renderOperation());
    Command command = windowCommand();
    for (const Command &named : allCommands()) {
        if (named.name == arguments.value(0))
            command = named;
    }
    try {
        run(command, arguments.mid(command.name.isEmpty() ? 0 : 1), argv);
        return Done;
    } catch (const UsageError &error) {
        printProblem(error.message() + "\nSee `" + ("tellurion " + command.name).trimmed()
                     + " --help`.");
        return WrongUsage;
    } catch (const std::bad_alloc &) {
        printProblem("out of memory.");
    } catch (const std::exception &error) {
        printProblem(QString::fromUtf8(error.what()));
    }
    return Failed;
}
