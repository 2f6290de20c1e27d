#include "core/io/grids/plain_picture.h"

#include "core/geodata/raster.h"
#include "core/io/reading/load_context.h"

#include <QFileInfo>
#include <QImageReader>
#include <QTextStream>

namespace tellurion {
namespace {

void readDecodedPixels(const QImage &image, const GridWindow &window, std::span<double> values)
{
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
        const QRgb pixel = image.pixel(int(window.column + i % window.columns),
                                       int(window.row + i / window.columns));
        values[i] = packPixel(qRed(pixel), qGreen(pixel), qBlue(pixel), qAlpha(pixel));
    }
}

std::optional<Placement> readWorldFile(LoadContext &context)
{
    const QString suffix = QFileInfo(context.path).suffix();
    for (const QString &ending :
         QStringList{suffix.left(1) + suffix.right(1) + 'w', suffix + 'w', "wld"}) {
        QFile file(context.path.chopped(suffix.size()) + ending);
        if (!file.open(QIODevice::ReadOnly))
            continue;
        context.files << file.fileName();
        Placement place;
        QTextStream numbers(&file);
        numbers >> place.columnStep.x >> place.columnStep.y >> place.rowStep.x >> place.rowStep.y
            >> place.origin.x >> place.origin.y;
        if (numbers.status() != QTextStream::Ok)
            context.fail("its world file does not hold six numbers.");
        return place;
    }
    return {};
}

} // namespace

void addPicture(RasterFacts facts, RasterReader pixels, LoadContext &context, LoadedFile &loaded)
{
    facts.isImage = true;
    loaded.use = Use::Image;
    loaded.isStretched = !facts.placement;
    if (loaded.isStretched) {
        context.warn("the image has no coordinates, so it is stretched over the terrain. A world "
                     "file beside it would place it.");
        facts.placement = Placement{{0.5, double(facts.rows) - 0.5}, {1, 0}, {0, -1}};
        facts.crs.clear();
        facts.xyUnits = "m";
    }
    loaded.grids.push_back(interpretRaster(std::move(facts), std::move(pixels), context));
}

bool loadPlainPicture(LoadContext &context, LoadedFile &loaded)
{
    const std::optional<Use> use = context.request.use();
    QImageReader reader(context.path);
    if (!(use ? use == Use::Image : context.request.isBesideTerrain)
        || (reader.format() != "png" && reader.format() != "jpeg"))
        return false;
    const QImage image = reader.read().convertToFormat(QImage::Format_ARGB32);
    if (image.isNull())
        context.fail("the image cannot be read: " + reader.errorString());
    RasterFacts facts;
    facts.name = QFileInfo(context.path).completeBaseName();
    facts.columns = image.width();
    facts.rows = image.height();
    facts.placement = readWorldFile(context);
    addPicture(std::move(facts), std::bind_front(readDecodedPixels, image), context, loaded);
    return true;
}

} // namespace tellurion
