#include "core/base/atomic_file.h"
#include "core/geodata/raster.h"
#include "core/io/grids/plain_picture.h"
#include "core/io/reading/load_context.h"
#include "tests/support/test.h"

#include <glm/geometric.hpp>

using namespace tellurion;

class PlainPictureTest : public QObject {
    Q_OBJECT

private slots:
    void aPhotoIsPlacedByItsWorldFileWithoutGdal()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("photo.png");
        // Red and green above blue and a clear pixel.
        writeFile(path,
                  QByteArray::fromBase64("iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAYAAABytg0kAAAAE0lE"
                                         "QVR4nGP4z8DwHwyBNIhgAAA/0gX7yxemzgAAAABJRU5ErkJggg=="));
        writeFile(folder.filePath("photo.pgw"), "30\r\n0\r\n0\r\n-20\r\n500015\r\n4000010\r\n");
        Task task;
        LoadContext context{{path, {{"as", "image"}}}, path, {}, task, {}};
        LoadedFile loaded;
        QVERIFY(loadPlainPicture(context, loaded));
        const Georeference &place = loaded.grids.at(0)->description().georeference;
        QVERIFY(place.origin == MapPoint({500015, 4000010}) && place.rowStep.y == -20);
        std::array<float, 4> pixels{};
        loaded.grids.at(0)->read({0, 0, 2, 2}, pixels);
        VERIFY_BELOW(glm::distance(unpackPixel(pixels[1]), glm::vec4(0, 1, 0, 1)), 1e-6);
        VERIFY_BELOW(glm::distance(unpackPixel(pixels[2]), glm::vec4(0, 0, 1, 1)), 1e-6);
        QCOMPARE(alphaOfPixel(pixels[3]), 0U);
    }
};

REGISTER_TEST(PlainPictureTest)
#include "plain_picture_test.moc"
