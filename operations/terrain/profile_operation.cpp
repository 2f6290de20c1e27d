#include "core/geodata/raster.h"
#include "operations/operation.h"

namespace tellurion {
namespace {

class ProfileOperation : public Operation {
public:
    ProfileOperation()
        : Operation({.name = "profile",
                     .label = "Profile",
                     .summary = "Heights along a line: distance_m, x, y and height_m.",
                     .examples = {{"Table"}},
                     .selector = "profile",
                     .precision = {}})
    {
        terrain(m_terrain).alsoTaking("values");
        line({"line", "Line", "Heights along a line, or along a file's first line."}, m_line,
             m_vectors)
            .required()
            .spelled("profile");
        datasets({"against", "Also", "Each further terrain or layer of values adds a column."},
                 {"terrain", "values"}, m_others)
            .operand();
        output({"output", "Output", "Write the table to .csv."}, m_output, {"csv", "txt"});
    }

private:
    Result run(Run &run) override
    {
        const GridDescription &grid = m_terrain->description();
        const std::vector<ProfileSample> samples = sampleProfile(
            *m_terrain, m_vectors ? firstLineOf(*m_vectors, grid, run.task) : m_line, run.task);
        std::vector<ProfileCompanion> companions;
        for (const Dataset &other : m_others) {
            run.task.throwIfCancelled();
            if (const auto companion = other.terrain()
                                           ? companionOf(samples, grid, *other.terrain())
                                           : companionOf(samples, grid, *other.as<Values>()))
                companions.push_back(*companion);
            else
                run.task.warn(other.name + " has no value along the profile, and is left out.");
        }
        const Table table = tableOf(samples, companions);
        run.write(m_output, table);
        return {.kind = "Table",
                .figures = {{"length_m", samples.back().distanceMetres}},
                .tables = {{"profile", table}},
                .tablesInJson = {"profile"},
                .mainTable = "profile",
                .detail = companions};
    }

    TerrainPointer m_terrain;
    ProfileLine m_line;
    std::shared_ptr<const Vectors> m_vectors;
    std::vector<Dataset> m_others;
    QString m_output;
};

} // namespace

OperationMaker profileOperation()
{
    return makeOperation<ProfileOperation>;
}

} // namespace tellurion
