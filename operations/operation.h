#pragma once

#include "operations/parameter.h"
#include "operations/run.h"

namespace tellurion {

struct Call;

/// What users ask for. Its constructor declares it, and from that follow its flags and help, its
/// Python function, its form, and its entry in a session. An object serves one run.
class Operation : public Parameters {
public:
    struct Declaration {
        QString name;  ///< "sun_hours"
        QString label; ///< "Sun hours"
        QString summary;
        /// One of each kind of result that it gives, with all figures, tables and grids.
        std::vector<Result> examples = {};
        /// The flag that chooses it, if it is one of those that share the command `measure`.
        QString selector = {};
        QString command = selector.isEmpty() ? name : "measure";
        std::optional<Precision> precision = Precision::Any; ///< empty if it runs no kernel
        bool isRecipe = true;                                ///< a scene can hold it
        /// Its grid must keep up with a drag, so it goes from the kernel to GL in place.
        bool isDragged = false;
        bool draws = false; ///< it makes a GL context, and opens its devices after that
    };

    explicit Operation(Declaration declared) : declaration(std::move(declared)) {}
    virtual ~Operation() = default;

    const Declaration declaration; // NOLINT(*-avoid-const-or-ref-data-members)

protected:
    friend Result perform(const QString &, const Call &, const Environment &, Task &);

    /// What the ranges of single parameters cannot say. No file is open yet. Throws UsageError.
    virtual void check(const Environment &) const {}
    /// Whether the CPU is likely to end it before a GPU has started. No file is open yet.
    virtual bool isSmall(const Call &) const { return false; }
    /// Throws Error or Cancelled.
    virtual Result run(Run &run) = 0;
};

using OperationMaker = std::unique_ptr<Operation> (*)();

template<std::derived_from<Operation> Kind>
std::unique_ptr<Operation> makeOperation()
{
    return std::make_unique<Kind>();
}

/// A file some_operation.cpp below operations/ defines `OperationMaker someOperation()`.
std::vector<OperationMaker> libraryOperations();
/// For one that is declared elsewhere. Call it before any thread starts.
bool addOperation(OperationMaker make);

/// By name, for reading their declarations.
std::vector<const Operation *> allOperations();
/// Null if there is none.
const Operation *findOperation(const QString &name);

/// The settings, and then OPERATION.PARAMETER for what a scene can hold.
std::vector<std::pair<QString, const SettingSpec *>> assignableKeys();
/// key, default, unit, range and help.
Report reportOf(const QString &key, const SettingSpec &spec);
/// Takes KEY=VALUE for a setting or for OPERATION.PARAMETER. Throws UsageError.
void assign(Assignments &assignments, const QString &key, const QString &value);

/// What one run is given.
struct Call {
    Arguments arguments;
    Inputs inputs = {};
    /// Each goes to the first parameter that takes its kind of data.
    std::vector<FileRequest> operands = {};
    Assignments assignments = {};
};

/// Checks the call, opens its files, runs it and commits what it wrote. No output replaces an
/// input. Safe from any thread. Throws UsageError, Error or Cancelled.
Result perform(const QString &operation, const Call &call, const Environment &environment,
               Task &task);

} // namespace tellurion
