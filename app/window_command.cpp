#include "app/window_command.h"

#include "app/invocation.h"

namespace tellurion {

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
            .run = [](Invocation &invocation) { print(invocation.helpText()); }};
}

} // namespace tellurion
