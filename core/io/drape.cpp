#include "core/io/drape.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/grids/gdal_helper.h"

#include <QFileInfo>

namespace tellurion {

DrapeImage drapeImage(const QString &path, const GridDescription &grid, int maxSide, Task &task)
{
    constexpr int largestSide = 16384;
    const QFileInfo file(path);
    if (!file.isFile())
        throw Error(path + ": there is no such file.");
    task.report("Draping " + file.fileName(), 0);
    const QJsonObject request{{"do", "drape"},
                              {"dataset", file.absoluteFilePath()},
                              {"grid", gridRequest(grid.columns, grid.rows, grid.georeference)},
                              {"maxSide", std::min(maxSide, largestSide)}};
    const GdalHelper::Reply reply = GdalHelper().call(path, request, &task);
    if (reply.fields["isStretched"].toBool())
        task.warn(path
                  + ": the image has no coordinates, so it is stretched over the terrain. "
                    "A world file beside it would place it.");
    return {reply.fields["width"].toInt(), reply.fields["height"].toInt(), reply.payload};
}

} // namespace tellurion
