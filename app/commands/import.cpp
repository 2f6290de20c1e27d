#include "operations/import.h"
#include "app/invocation.h"

namespace tellurion {
namespace {

void runImport(Invocation &invocation)
{
    const QString output = invocation.required("output");
    if (invocation.operands().empty())
        throw UsageError("name at least one file.");
    importFiles({invocation.fileRequests(), output, invocation.has("mosaic")}, invocation.task());
}

} // namespace

Command importCommand()
{
    return {.name = "import",
            .arguments = "FILE... -o OUT.h5",
            .summary = "Convert files to Tellurion's HDF5, or join the parts of a propagation.",
            .flags = {{{"o", "output"}, "OUT", "The file to write. Joined parts may also be .csv."},
                      {{"mosaic"}, "", "Join the terrains into one grid; later files lie on top."},
                      {{"strict"}, "", "Fail on a row that cannot be read."}},
            .readsFiles = true,
            .run = runImport};
}

} // namespace tellurion
