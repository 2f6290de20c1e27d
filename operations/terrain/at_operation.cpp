#include "core/geodata/raster.h"
#include "operations/operation.h"
#include "operations/terrain/point_report.h"

#include <QJsonDocument>

namespace tellurion {
namespace {

class AtOperation : public Operation {
public:
    AtOperation()
        : Operation(
            {.name = "at",
             .label = "Point",
             .summary = "Height, slope and aspect at a place. The aspect is from the grid's north.",
             .examples = {{"Point", reportOf({{}, MapPoint(), {}, {}, {}, {}}, false)}},
             .selector = "at",
             .precision = {}})
    {
        terrain(m_terrain).alsoTaking("values");
        point({"at", "Place", "Height, slope and aspect at a place."}, m_point).required();
        output({"output", "Output", "Write the figures to .csv or .json."}, m_output,
               {"csv", "json"});
    }

private:
    Result run(Run &run) override
    {
        const PointReading reading = readPoint(*m_terrain, m_point);
        Result result{"Point", reportOf(reading, m_terrain->georeference().isDegrees)};
        if (inputOf("terrain").as<Values>())
            result.figures.emplace(result.figures.begin() + 2, "value",
                                   reading.heightMetres.value_or(NAN));
        writeFigures(m_output, result.figures, run);
        return result;
    }

    TerrainPointer m_terrain;
    MapPoint m_point;
    QString m_output;
};

} // namespace

Report reportOf(const PointReading &reading, bool isInDegrees)
{
    Report report{{"x", reading.point.x},
                  {"y", reading.point.y},
                  {"height_m", reading.heightMetres.value_or(NAN)},
                  {"slope_deg", reading.slopeDegrees.value_or(NAN)},
                  {"aspect_deg", reading.aspectDegrees.value_or(NAN)},
                  {"true_aspect_deg", reading.trueAspectDegrees.value_or(NAN)}};
    if (reading.lonLatDegrees && !isInDegrees)
        report.insert(report.end(), {{"longitude_deg", reading.lonLatDegrees->x},
                                     {"latitude_deg", reading.lonLatDegrees->y}});
    return report;
}

void writeFigures(const QString &path, const Report &figures, Run &run)
{
    if (path.endsWith(".json", Qt::CaseInsensitive))
        writeFile(path, QJsonDocument(toJsonObject(figures)).toJson());
    else
        run.write(path, Table::of({&figures, 1}, figures));
}

OperationMaker atOperation()
{
    return makeOperation<AtOperation>;
}

} // namespace tellurion
