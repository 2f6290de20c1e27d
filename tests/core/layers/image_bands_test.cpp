#include "core/geodata/raster.h"
#include "tests/support/files.h"

using namespace tellurion;
using namespace tellurion::test;

class ImageBandsTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    /// A GeoTIFF of 2×2 pixels. Each band is "COLOUR WEST EAST", and "Mask" is the file's mask.
    QString imageOf(const QString &type, const QString &bands, const QString &inEachBand,
                    const QString &options)
    {
        QString text = "<VRTDataset rasterXSize='2' rasterYSize='2'>";
        int number = 0;
        for (const QString &band : bands.split(", ")) {
            const QString colour = band.section(' ', 0, 0);
            const QString row = band.section(' ', 1) + '\n';
            const QString samples = m_scratch.save(
                QString("%1.asc").arg(++number),
                ("ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n" + row + row).toUtf8());
            const QString source =
                "<SimpleSource><SourceFilename>" + samples + "</SourceFilename></SimpleSource>";
            text += colour == "Mask"
                        ? "<MaskBand><VRTRasterBand dataType='Byte'>" + source
                              + "</VRTRasterBand></MaskBand>"
                        : QString("<VRTRasterBand "
                                  "dataType='%1'><ColorInterp>%2</ColorInterp>%3</VRTRasterBand>")
                              .arg(type, colour, source + (colour == "Alpha" ? "" : inEachBand));
        }
        const QString image = m_scratch.path(QString(QTest::currentDataTag()) + ".tif");
        const QString place = options.contains("-gcp") ? "" : " -a_ullr 0 2 2 0";
        outputOf("gdal_translate",
                 ("-q -a_srs EPSG:32633" + place + ' ' + options).split(' ', Qt::SkipEmptyParts)
                     << m_scratch.save("image.vrt", (text + "</VRTDataset>").toUtf8()) << image);
        return image;
    }

    /// "RRGGBB" for a pixel that is opaque, "RRGGBB/2" for one that is half so, and "clear".
    static QString textOfPixel(float sample)
    {
        const glm::vec4 pixel = unpackPixel(sample);
        if (pixel.a == 0)
            return "clear";
        const glm::ivec3 bytes(glm::round(glm::vec3(pixel) * 255.0F / pixel.a));
        return QString::asprintf("%02x%02x%02x", bytes.r, bytes.g, bytes.b)
               + (alphaOfPixel(sample) == 255 ? QString()
                                              : QString::asprintf("/%.1g", 1 / pixel.a));
    }

private slots:
    void pixelsAreWhatTheBandsState_data()
    {
        for (const char *column : {"type", "bands", "expected", "inEachBand", "options"})
            QTest::addColumn<QString>(column);
        const auto row = [](const char *name, const QString &type, const QString &bands,
                            const QString &expected, const QString &inEachBand = {},
                            const QString &options = {}) {
            QTest::newRow(name) << type << bands << expected << inEachBand << options;
        };
        const auto nodata = [](const QString &value) {
            return "<NoDataValue>" + value + "</NoDataValue>";
        };
        const QString palette = "<ColorTable><Entry c1='16' c2='32' c3='48' c4='255'/><Entry "
                                "c1='255' c2='128' c3='0' c4='255'/></ColorTable>";
        const QString points = "-gcp 0 0 0 2 -gcp 2 0 2 2 -gcp 0 2 0 0";
        row("green, blue, red", "Byte", "Green 32 0, Blue 48 0, Red 16 255", "102030 ff0000");
        row("infrared first", "Byte", "Undefined 9 9, Red 16 255, Green 32 0, Blue 48 0",
            "102030 ff0000");
        row("none stated", "Byte", "Gray 16 255, Undefined 32 0, Undefined 48 0", "102030 ff0000");
        row("alpha first", "Byte", "Alpha 0 128, Red 1 16, Green 2 32, Blue 3 48",
            "clear 102030/2");
        row("alpha sixth", "Byte",
            "Blue 48 3, Green 32 2, Red 16 1, Undefined 0 0, Undefined 0 0, Alpha 255 0",
            "102030 clear");
        row("grey and alpha", "Byte", "Gray 64 64, Alpha 128 0", "404040/2 clear");
        row("grey, another and alpha", "Byte", "Gray 64 64, Undefined 9 9, Alpha 255 0",
            "404040 clear");
        row("four bits", "Byte", "Gray 5 15", "555555 ffffff", {}, "-co NBITS=4");
        row("16 bits", "UInt16",
            "Red 4112 51400, Green 8224 4112, Blue 12336 4112, Alpha 65535 32896",
            "102030 c81010/2");
        row("16 bits with a byte's alpha", "UInt16", "Gray 51400 9, Alpha 255 0", "c8c8c8 clear");
        row("counts are stretched", "UInt16", "Red 1000 2020, Green 1064 1000, Blue 1128 1000",
            "001020 ff0000");
        row("hidden counts are not", "Int16",
            "Red 1000 -9999, Green 1064 -9999, Blue 2020 -9999, Mask 255 0", "0010ff clear");
        row("floats and their alpha", "Float32",
            "Red 0.8 0.2, Green 0.4 0.2, Blue 0.2 0.2, Alpha 1.0 0.0", "cc6633 clear");
        row("NaN that is not declared", "Float32", "Red 0.8 nan, Green 0.4 nan, Blue 0.2 nan",
            "cc6633 clear");
        row("the lowest float", "Float32", "Gray 0.8 -3.4028234663852886e38", "cccccc clear",
            nodata("-3.4028234663852886e38"));
        row("nodata in all colours", "Byte", "Red 255 255, Green 0 255, Blue 0 255", "ff0000 clear",
            nodata("255"));
        row("nodata and alpha", "Byte", "Red 0 9, Green 0 9, Blue 0 9, Alpha 255 0", "clear clear",
            nodata("0"));
        row("mask and alpha", "Byte", "Red 9 9, Green 9 9, Blue 9 9, Alpha 255 0, Mask 0 255",
            "clear clear");
        row("palette and mask", "Byte", "Palette 0 1, Mask 255 0", "102030 clear", palette);
        row("palette and alpha", "Byte", "Palette 0 1, Alpha 0 255", "clear ff8000", palette);
        row("palette of 16 bits", "UInt16", "Palette 0 1", "clear ff8000", palette + nodata("0"));
        row("control points", "Byte", "Blue 48 0, Green 32 0, Red 0 0", "002030 clear", nodata("0"),
            points);
        row("control points and a palette", "Byte", "Palette 1 0, Mask 255 0", "ff8000 clear",
            palette, points);
    }

    void pixelsAreWhatTheBandsState()
    {
        REQUIRE_GDAL_PROGRAMS();
        QFETCH(QString, type);
        QFETCH(QString, bands);
        QFETCH(QString, inEachBand);
        QFETCH(QString, options);
        const std::vector<float> pixels =
            allHeights(*m_scratch.load(imageOf(type, bands, inEachBand, options), {{"as", "image"}})
                            .grids.at(0));
        QTEST(textOfPixel(pixels.at(0)) + ' ' + textOfPixel(pixels.at(1)), "expected");
    }

    void coloursInAnyOrderMakeAnImageBesideATerrain()
    {
        REQUIRE_GDAL_PROGRAMS();
        FileRequest request{imageOf("UInt16", "Blue 1 2, Green 3 4, Red 5 6", {}, {}), {}};
        request.isBesideTerrain = true;
        Task task;
        QVERIFY(loadFile(request, task).use == Use::Image);
    }
};

REGISTER_TEST(ImageBandsTest)
#include "image_bands_test.moc"
