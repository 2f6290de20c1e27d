// Pictures and sessions.

#include "python/native/binding.h"

#include "core/base/atomic_file.h"
#include "operations/outputs.h"
#include "operations/scene_to_draw.h"

#include <QBuffer>
#include <QImage>

namespace tellurion::python {
namespace {

using Pixels = nb::ndarray<const std::uint8_t, nb::shape<-1, -1, 4>, nb::c_contig, nb::device::cpu>;

QByteArray pngOf(const Pixels &pixels)
{
    QBuffer buffer;
    if (!QImage(pixels.data(), int(pixels.shape(1)), int(pixels.shape(0)), QImage::Format_RGBA8888)
             .save(&buffer, "PNG"))
        throw Error("the picture is empty.");
    return buffer.data();
}

void saveScene(const std::vector<InputArgument> &data, const std::optional<QString> &view,
               std::optional<Time> time, const Texts &settings, const QString &path, int embedding,
               Task &task)
{
    const OpenedFiles files = openInputs(inputsOf(data), task);
    const Session session = sessionToDraw(files, view, time, assignmentsOf(settings));
    checkOutputs({path}, files.files + filesUnder(session.scene));
    saveSession(path, session, Embedding(embedding), task);
}

} // namespace

void bindPictures(nb::module_ &module)
{
    module.def("encode_png", [](const Pixels &pixels) {
        const QByteArray png = pngOf(pixels);
        return nb::bytes(png.constData(), png.size());
    });
    module.def("save_png",
               [](const QString &path, const Pixels &pixels, const QStringList &inputs) {
                   checkOutputs({path}, inputs);
                   writeFile(path, pngOf(pixels));
               });
    module.def("save_session", saveScene, WithoutGil());
}

} // namespace tellurion::python
