// Pictures, films and sessions.

#include "python/native/binding.h"

#include "operations/outputs.h"
#include "operations/scene_to_draw.h"
#include "ui/export/exporter.h"
#include "ui/render/fonts.h"
#include "ui/render/gl_context.h"

#include <QBuffer>

namespace tellurion::python {
namespace {

using Pixels = nb::ndarray<const std::uint8_t, nb::shape<-1, -1, 4>, nb::c_contig, nb::device::cpu>;

Session sessionOf(const OpenedFiles &files, const std::optional<QString> &view,
                  std::optional<Time> time, const Texts &settings)
{
    return sessionToDraw(files, view, time, settingsFrom(settings));
}

/// Writes `output` if that is given, and else returns the picture.
std::optional<Array> render(const OpenedFiles &files, const std::optional<QString> &view,
                            std::optional<Time> time, const Texts &settings, Film film,
                            bool hasFrames, std::optional<int> tileSide,
                            const std::optional<QString> &output, const QString &device,
                            const std::optional<QString> &orbitDevice, bool isStaged, Task &task)
{
    Limits{"tile", 64, Film::longestSide}.check(tileSide);
    const Session session = sessionOf(files, view, time, settings);
    film.view = session.activeView;
    film.isForgiving = files.session && settings.empty();
    repeatAssumptions(files, task);
    if (output && holdsManyFrames(*output))
        film.runThroughSteps(session.scene, hasFrames);
    if (output)
        checkOutputs(framePaths(*output, film), filesOf(files) + filesUnder(session.scene));
    ExportOptions options;
    options.tileSide = tileSide.value_or(options.tileSide);
    const auto sink = output ? createFrameSink(*output, film) : nullptr;

    static std::once_flag hasFont;
    std::call_once(hasFont, provideFont);
    const std::unique_ptr<GlContext> context = GlContext::create(GlContext::Kind::Headless);
    using Choice = SharedDevice::TransferChoice;
    StandaloneRenderer renderer(
        openDevice(device, Precision::Any, task), isStaged ? Choice::Staged : Choice::Auto,
        orbitDevice ? openDevice(*orbitDevice, Precision::Fp64, task) : nullptr);
    renderer.device().warnOfFallback(task);
    if (sink) {
        exportFilm(renderer, session.scene, film, options, *sink, task);
        sink->commit();
        return {};
    }
    const auto image =
        std::make_shared<QImage>(exportImage(renderer, session.scene, film, task, options)
                                     .convertToFormat(QImage::Format_RGBA8888));
    return Array::over(image, image->constBits(),
                       {std::size_t(image->height()), std::size_t(image->width()), 4});
}

/// The size is in millimetres if it `isPaper`, and else in pixels.
Film filmOf(double width, double height, bool isPaper, std::optional<double> dpi,
            bool isTransparent, int frames, int framesPerSecond, std::optional<Time> lastDate,
            double turnDegrees, std::optional<double> lastZoom, bool visitsViewpoints)
{
    for (const double side : {width, height})
        Limits{"size", 1, Film::longestSide}.check(side);
    Film::dpiLimits.check(dpi);
    Film::frameLimits.check(frames);
    Film::rateLimits.check(framesPerSecond);
    Film::turnLimits.check(turnDegrees);
    const QString zoomKey = setting::cameraZoom.key;
    const SettingSpec &zoom = settingSpec(zoomKey);
    Limits{"zoom-to", zoom.minimum, zoom.maximum}.check(lastZoom);
    Film film{.size = {int(width), int(height)},
              .isTransparent = isTransparent,
              .frames = frames,
              .framesPerSecond = framesPerSecond,
              .lastDate = lastDate,
              .turnDegrees = turnDegrees,
              .lastZoom = lastZoom,
              .visitsViewpoints = visitsViewpoints,
              .dpi = dpi};
    if (isPaper)
        film.setPaper({width, height}, dpi.value_or(Film::usualDpi));
    return film;
}

nb::bytes encodePng(const Pixels &pixels)
{
    QBuffer buffer;
    if (!QImage(pixels.data(), int(pixels.shape(1)), int(pixels.shape(0)), QImage::Format_RGBA8888)
             .save(&buffer, "PNG"))
        throw Error("the picture is empty.");
    return nb::bytes(buffer.data().constData(), buffer.data().size());
}

void saveScene(const OpenedFiles &files, const std::optional<QString> &view,
               std::optional<Time> time, const Texts &settings, const QString &path, int embedding,
               Task &task)
{
    const Session session = sessionOf(files, view, time, settings);
    checkOutputs({path}, files.files + filesUnder(session.scene));
    saveSession(path, session, Embedding(embedding), task);
}

} // namespace

void bindPictures(nb::module_ &module)
{
    const nb::class_<Film> film(module, "Film");
    module.def("film_of", filmOf);
    module.def("render", render, WithoutGil());
    module.def("encode_png", encodePng);
    module.def("save_session", saveScene, WithoutGil());
}

} // namespace tellurion::python
