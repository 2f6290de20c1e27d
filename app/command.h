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
    /// Whether a value names a file, to which the flags of a file that follow then apply.
    std::function<bool(const QString &value)> namesFile = {};

    QStringList dashedNames() const;
    /// "-o, --output OUT".
    QString synopsis() const { return dashedNames().join(", ") + ' ' + valueName; }
};

/// "-o" or "--output".
QString dashed(const QString &flag);

/// One command of the program. Most follow from an operation. For the others, app/commands/NAME.cpp
/// defines `Command NAMECommand()`.
struct Command {
    QString name;
    QString arguments = {}; ///< "FILE... -o OUT", with a line for each way to use it
    QString summary = {};
    std::vector<Flag> flags = {};
    bool readsFiles = false;     ///< takes --z-unit, --cell-size, --nodata, --crs, --follow-links
    bool runsKernels = false;    ///< takes --device, --transfer and --set
    bool needsGl = false;        ///< may call Invocation::glContext()
    bool startsWithText = false; ///< its first argument may begin with a minus, and is no flag
    /// Results go to standard output. Throws UsageError for status 2, Error for status 1.
    std::function<void(Invocation &)> run;

    QStringList usages() const;
};

/// Those of app/commands.
std::vector<Command> ownCommands();
/// Those, and the ones that follow from the declarations of operations, in alphabetical order.
std::vector<Command> allCommands();
/// What runs when the first argument names no command. Its name is empty.
Command windowCommand();

} // namespace tellurion
