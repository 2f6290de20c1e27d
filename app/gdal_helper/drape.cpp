#include "app/gdal_helper/requests.h"

#include <gdal_alg.h>
#include <gdal_utils.h>

#include <cmath>

namespace tellurion::helper {
namespace {

CPLStringList argumentsOf(const QString &words)
{
    return CPLStringList(CSLTokenizeString(words.toUtf8()));
}

GDALDatasetUniquePtr translatedView(GDALDataset &image, const QString &words)
{
    const std::unique_ptr<GDALTranslateOptions, decltype(&GDALTranslateOptionsFree)> options(
        GDALTranslateOptionsNew(argumentsOf("-of VRT " + words).List(), nullptr),
        GDALTranslateOptionsFree);
    GDALDatasetUniquePtr view(
        GDALDataset::FromHandle(GDALTranslate("", &image, options.get(), nullptr)));
    if (!view)
        throw Failure::withCause("the image cannot be read");
    return view;
}

/// A pixel is missing only if all its colours are nodata: snow is not missing for its full red.
void maskOnAllBands(GDALDataset &view)
{
    int hasNodata = 0;
    const QString nodata =
        QString::number(view.GetRasterBand(1)->GetNoDataValue(&hasNodata), 'g', 17) + ' ';
    if (hasNodata != 0 && view.GetRasterCount() >= 3)
        view.SetMetadataItem("NODATA_VALUES", nodata.repeated(view.GetRasterCount()).toUtf8());
}

/// The options that show an image as red, green, blue and alpha bytes.
QString rgbaOptions(GDALDataset &image)
{
    GDALRasterBand &first = *image.GetRasterBand(1);
    QString words = "-ot Byte -a_nodata none ";
    if (first.GetColorTable())
        return words + "-expand rgba";
    const bool hasColours = image.GetRasterCount() >= 3;
    words += hasColours ? "-b 1 -b 2 -b 3 -b mask" : "-b 1 -b 1 -b 1 -b mask";
    if (first.GetRasterDataType() == GDT_Byte)
        return words;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (int band = 1; band <= (hasColours ? 3 : 1); ++band) {
        std::array<double, 2> range{};
        GDALComputeRasterMinMax(image.GetRasterBand(band), TRUE, range.data());
        low = std::min(low, range[0]);
        high = std::max(high, range[1]);
    }
    for (int band = 1; band <= 3; ++band)
        words += QString(" -scale_%1 %2 %3").arg(band).arg(low).arg(high);
    return words + " -scale_4 0 255";
}

/// A dataset in memory that spans the grid with the given number of pixels.
GDALDatasetUniquePtr canvasOver(const QJsonObject &grid, int width, int height, int bands)
{
    GDALDatasetUniquePtr canvas(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
        "", width, height, bands, GDT_Byte, nullptr));
    if (!canvas)
        throw std::bad_alloc();
    std::array<double, 6> transform = transformOfGrid(grid);
    for (const int i : {1, 4}) {
        transform[i] *= grid["columns"].toDouble() / width;
        transform[i + 1] *= grid["rows"].toDouble() / height;
    }
    canvas->SetGeoTransform(transform.data());
    if (const OGRSpatialReference crs = crsOfGrid(grid); !crs.IsEmpty())
        canvas->SetSpatialRef(&crs);

    return canvas;
}

/// Pixels of the image to a cell of the grid, along its rows and its columns, where they meet.
std::array<double, 2> pixelsPerCell(GDALDataset &image, const QJsonObject &grid)
{
    const int columns = grid["columns"].toInt();
    const int rows = grid["rows"].toInt();
    const GDALDatasetUniquePtr cells = canvasOver(grid, columns, rows, 0);
    const std::unique_ptr<void, decltype(&GDALDestroyGenImgProjTransformer)> transformer(
        GDALCreateGenImgProjTransformer2(&image, cells.get(), nullptr),
        GDALDestroyGenImgProjTransformer);
    if (!transformer)
        throw Failure::withCause("the image's CRS cannot be converted to the terrain's");

    std::array<double, 3> x{image.GetRasterXSize() / 2.0};
    std::array<double, 3> y{image.GetRasterYSize() / 2.0};
    std::array<double, 3> z{};
    std::array<int, 3> isDone{};
    GDALGenImgProjTransform(transformer.get(), FALSE, 1, x.data(), y.data(), z.data(),
                            isDone.data());
    const double column = isDone[0] != 0 ? std::clamp<double>(x[0], 0, columns - 1) : columns / 2.0;
    const double row = isDone[0] != 0 ? std::clamp<double>(y[0], 0, rows - 1) : rows / 2.0;
    constexpr double step = 0.01;
    x = {column + step, column + 2 * step, column + step};
    y = {row + step, row + step, row + 2 * step};
    GDALGenImgProjTransform(transformer.get(), TRUE, 3, x.data(), y.data(), z.data(),
                            isDone.data());
    if (isDone != std::array{1, 1, 1})
        return {1, 1};
    return {std::hypot(x[1] - x[0], y[1] - y[0]) / step,
            std::hypot(x[2] - x[0], y[2] - y[0]) / step};
}

GDALDatasetUniquePtr warpOnto(GDALDataset &image, const QJsonObject &grid, int maxSide)
{
    const std::array<double, 2> density = pixelsPerCell(image, grid);
    const auto side = [&](double pixels) {
        return int(std::clamp<double>(std::round(pixels), std::min(64, maxSide), maxSide));
    };
    GDALDatasetUniquePtr canvas = canvasOver(grid, side(grid["columns"].toDouble() * density[0]),
                                             side(grid["rows"].toDouble() * density[1]), 4);
    const std::unique_ptr<GDALWarpAppOptions, decltype(&GDALWarpAppOptionsFree)> options(
        GDALWarpAppOptionsNew(
            argumentsOf("-srcalpha -dstalpha -r bilinear -et 0.05 -wm 256 -wo NUM_THREADS=ALL_CPUS")
                .List(),
            nullptr),
        GDALWarpAppOptionsFree);
    GDALDatasetH source = &image;
    if (!GDALWarp(nullptr, canvas.get(), 1, &source, options.get(), nullptr))
        throw Failure::withCause("the image cannot be laid on the terrain");
    return canvas;
}

} // namespace

Message drape(GDALDataset &image, const QJsonObject &request)
{
    const int maxSide = request["maxSide"].toInt();
    const GDALDatasetUniquePtr masked = translatedView(image, "");
    maskOnAllBands(*masked);
    const GDALDatasetUniquePtr rgba = translatedView(*masked, rgbaOptions(*masked));
    rgba->SetMetadataItem("NODATA_VALUES", nullptr);

    std::array<double, 6> transform{};
    const bool isPlaced =
        image.GetGeoTransform(transform.data()) == CE_None || image.GetGCPCount() > 0;
    const GDALDatasetUniquePtr warped =
        isPlaced ? warpOnto(*rgba, request["grid"].toObject(), maxSide) : nullptr;
    GDALDataset &result = isPlaced ? *warped : *rgba;

    const int width = std::min(result.GetRasterXSize(), maxSide);
    const int height = std::min(result.GetRasterYSize(), maxSide);
    Message reply{{{"width", width}, {"height", height}, {"isStretched", !isPlaced}},
                  QByteArray(qsizetype(4) * width * height, '\0')};
    GDALRasterIOExtraArg resampling;
    INIT_RASTERIO_EXTRA_ARG(resampling);
    resampling.eResampleAlg = GRIORA_Average;
    if (result.RasterIO(GF_Read, 0, 0, result.GetRasterXSize(), result.GetRasterYSize(),
                        reply.payload.data(), width, height, GDT_Byte, 4, nullptr, 4,
                        GSpacing(4) * width, 1, &resampling)
        != CE_None)
        throw Failure::withCause("the image cannot be read");
    for (qsizetype alpha = 3; alpha < reply.payload.size(); alpha += 4) {
        if (reply.payload.at(alpha) != 0)
            return reply;
    }
    throw Failure("the image lies wholly outside the terrain. Check the CRS of both.");
}

} // namespace tellurion::helper
