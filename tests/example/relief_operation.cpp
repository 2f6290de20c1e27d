// A whole operation. docs/architecture.md shows it, and tests find it in every front end.

#include "operations/operation.h"

namespace tellurion {
namespace {

Result reliefOf(double metres)
{
    return {"Relief", {{"relief_m", metres}}};
}

class ReliefOperation : public Operation {
public:
    ReliefOperation()
        : Operation({.name = "relief",
                     .label = "Relief",
                     .summary = "How far the summit rises above a level.",
                     .examples = {reliefOf(0)},
                     .precision = {}})
    {
        terrain(m_terrain);
        number({"base_level", "Base level", "By default the lowest ground."}, m_level, "m",
               {-1e4, 1e4});
    }

private:
    Result run(Run &) override
    {
        return reliefOf(m_terrain->maxMetres() - m_level.value_or(m_terrain->minMetres()));
    }

    TerrainPointer m_terrain;
    std::optional<double> m_level;
};

const bool isReliefAdded = addOperation(makeOperation<ReliefOperation>);

} // namespace
} // namespace tellurion
