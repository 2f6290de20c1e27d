
#include "app/invocation.h"
#include "ui/main_window.h"
#include "ui/render/gl_context.h"
#include "ui/window/documents.h"
#include "ui/window/recovery.h"

#include <QApplication>
#include <QFile>
#include <QIcon>
#include <QSocketNotifier>
#include <csignal>
#include <sys/eventfd.h>

namespace tellurion {
namespace {

void openWindow(Invocation &invocation)
{
    const std::vector<FileRequest> files = invocation.fileRequests();
    // A mistyped command would otherwise open a window.
    for (const FileRequest &file : files) {
        if (!file.argument.startsWith("sample:") && !QFile::exists(pathOfArgument(file.argument)))
            throw Error(file.argument
                        + ": there is no such file or command. See `tellurion --help`.");
    }
    if (!GlContext::hasDisplay())
        throw Error("the window needs a display, and DISPLAY names none that answers. `tellurion "
                    "render` needs none.");

    QApplication::setDesktopFileName("org.tellurion.Tellurion");
    QApplication::setWindowIcon(QIcon(":/resources/icons/tellurion.png"));
    Workspace workspace(invocation.environment().device, invocation.transferChoice(),
                        invocation.environment().orbitDevice);
    MainWindow window(workspace);
    if (files.empty())
        window.documents().openSamples(invocation.assignments());
    else
        window.documents().open(files, invocation.assignments());
    // A signal's handler can do little more than write to a descriptor.
    static const int ending = eventfd(0, EFD_CLOEXEC);
    for (const int number : {SIGTERM, SIGHUP, SIGINT})
        std::signal(number, [](int received) {
            std::signal(received, SIG_DFL);
            eventfd_write(ending, 1);
        });
    QSocketNotifier notifier(ending, QSocketNotifier::Read);
    QObject::connect(&notifier, &QSocketNotifier::activated, [&] {
        notifier.setEnabled(false);
        window.recovery().leaveCopy();
        QApplication::exit();
    });
    window.show();
    QApplication::exec();
}

} // namespace

Command windowCommand()
{
    return {.name = "",
            .arguments = "[FILE...]",
            .summary =
                "Open the window on terrain, bodies or a session; with no file, on the samples.",
            .flags = {{{"version"}, "", "Show the version."}},
            .readsFiles = true,
            .runsKernels = true,
            .needsGl = true,
            .run = openWindow};
}

} // namespace tellurion
