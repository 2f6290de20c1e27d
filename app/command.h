#pragma once

#include <QStringList>

#include <functional>
#include <vector>

namespace tellurion {

class Invocation;

struct Flag {
    QStringList names; ///< without dashes: {"o", "output"}
    QString valueName; ///< "OUT"; empty for a switch
    QString help;
};

/// One command of the program. app/commands/NAME.cpp defines `Command NAMECommand()`.
struct Command {
    QString name;
    QString arguments; ///< "FILE... -o OUT", for the usage line
    QString summary;
    std::vector<Flag> flags = {};
    bool readsFiles = false;  ///< takes --z-unit, --cell-size, --nodata, --crs, --follow-links
    bool runsKernels = false; ///< takes --device, --transfer and --set
    bool needsGl = false;     ///< may call Invocation::glContext()
    /// Results go to standard output. Throws UsageError for status 2, Error for status 1.
    std::function<void(Invocation &)> run;
};

/// Every command, in alphabetical order.
std::vector<Command> allCommands();

} // namespace tellurion
