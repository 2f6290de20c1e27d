#include "operations/import.h"
#include "app/invocation.h"

namespace tellurion {
namespace {

void runImport(Invocation &invocation)
{
    const QString output = invocation.required("output");
    if (invocation.operands().empty())
        throw UsageError("name at least one file.");
    importFiles({invocation.fileRequests(), output, invocation.has("mosaic"),
                 invocation.has("vertical-datum") ? std::optional(invocation.text("vertical-datum"))
                                                  : std::nullopt},
                invocation.task());
}

} // namespace

Command importCommand()
{
    return {.name = "import",
            .arguments = "FILE... -o OUT.h5",
            .summary = "Convert files to Tellurion's HDF5, or join the parts of a propagation.",
            .flags = {{{"o", "output"}, "OUT", "The file to write. Joined parts may also be .csv."},
                      {{"vertical-datum"},
                       "CRS",
                       "Convert the heights to this vertical datum: EPSG:5773."},
                      {{"mosaic"}, "", "Join the terrains into one grid; later files lie on top."},
                      {{"strict"}, "", "Fail on a row that cannot be read."}},
            .readsFiles = true,
            .run = runImport};
}

} // namespace tellurion
