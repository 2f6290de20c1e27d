#include "app/invocation.h"
#include "core/base/atomic_file.h"
#include "operations/open.h"
#include "operations/outputs.h"
#include "operations/scene_to_draw.h"
#include "ui/export/exporter.h"
#include "ui/export/statistics.h"

namespace tellurion {
namespace {

QSizeF millimetresOf(const QString &size)
{
    const QStringList sides = size.toLower().remove("mm").split('x');
    const QSizeF found(sides.front().toDouble(), sides.back().toDouble());
    if (sides.size() != 2 || found.isEmpty())
        throw UsageError(QString("--size takes pixels, as in 1920x1080, or millimetres, as in "
                                 "180x120mm, not \"%1\".")
                             .arg(size));
    return found;
}

Film filmFrom(const Invocation &invocation)
{
    Film film;
    film.dpi = invocation.number(Film::dpiLimits);
    const bool isPdf = invocation.text("o").endsWith(".pdf", Qt::CaseInsensitive);
    if (const QString paper =
            invocation.has("size") || !isPdf ? invocation.text("size") : "180x120mm";
        paper.endsWith("mm", Qt::CaseInsensitive)) {
        film.setPaper(millimetresOf(paper), film.dpi.value_or(Film::usualDpi));
    } else if (const auto size = invocation.integerPair("size", 'x')) {
        if (std::min(size->first, size->second) < 1
            || std::max(size->first, size->second) > Film::longestSide)
            throw UsageError(
                QString("--size takes sides of 1 to %1 pixels.").arg(Film::longestSide));
        film.size = QSize(int(size->first), int(size->second));
    }
    film.isTransparent = invocation.has("transparent");
    film.lastDate = invocation.time("to");
    film.turnDegrees = invocation.number(Film::turnLimits).value_or(0);
    const QString zoomKey = setting::cameraZoom.key;
    const SettingSpec &zoom = settingSpec(zoomKey);
    film.lastZoom = invocation.number(Limits{"zoom-to", zoom.minimum, zoom.maximum});
    film.visitsViewpoints = invocation.has("viewpoints");
    film.frames = int(invocation.integer("frames", 1, qint64(Film::frameLimits.most))
                          .value_or(film.moves() ? Film::usualFrames : 1));
    film.framesPerSecond = int(
        invocation.integer("fps", 1, qint64(Film::rateLimits.most)).value_or(film.framesPerSecond));
    return film;
}

ExportOptions exportOptionsFrom(const Invocation &invocation, const Film &film)
{
    ExportOptions options;
    options.tileSide =
        int(invocation.integer("tile", 64, Film::longestSide).value_or(options.tileSide));
    if (const auto range = invocation.integerPair("range", ':')) {
        if (range->first >= range->second || range->second > film.frames)
            throw UsageError(
                QString("--range A:B needs A < B <= %1, the number of frames.").arg(film.frames));
        options.firstFrame = int(range->first);
        options.endFrame = int(range->second);
    }
    return options;
}

/// Refuses outputs that would replace what was read.
Session sessionFrom(Invocation &invocation, Film &film)
{
    const auto view =
        invocation.has("view") ? std::optional(invocation.text("view")) : std::nullopt;
    const std::optional<Time> time = invocation.time("time");
    if (invocation.operands().empty())
        throw UsageError("render needs a file, such as sample:jacksboro.");

    const OpenedFiles opened = openFiles(invocation.fileRequests(), invocation.task());
    Session session = sessionToDraw(opened, view, time, invocation.settings());
    repeatAssumptions(opened, invocation.task());
    film.view = session.activeView;
    film.isForgiving = opened.session && invocation.settings() == Settings();
    if (holdsManyFrames(invocation.text("o")))
        film.runThroughSteps(session.scene, invocation.has("frames"));
    const QStringList inputs = opened.files + filesUnder(session.scene);
    QStringList outputs{invocation.text("stats"), invocation.text("trace")};
    outputs << (invocation.has("o") ? framePaths(invocation.text("o"), film) : QStringList());
    checkOutputs(outputs, inputs + QStringList(opened.sessionPath));
    // A session may be saved over itself.
    checkOutputs({invocation.text("save-session")}, inputs + outputs);
    return session;
}

/// The path of a flag, or none. One that cannot be written fails now, and not after the drawing.
std::optional<QString> writablePath(const Invocation &invocation, const QString &flag)
{
    if (!invocation.has(flag))
        return {};
    return AtomicFile(invocation.text(flag)).path();
}

void render(Invocation &invocation)
{
    Film film = filmFrom(invocation);
    const auto statisticsFile = writablePath(invocation, "stats");
    const auto traceFile = writablePath(invocation, "trace");
    const auto sessionFile = writablePath(invocation, "save-session");
    const bool draws = invocation.has("o") || !sessionFile;
    // A name that cannot be written fails before the files are read, which may change the film.
    if (draws)
        createFrameSink(invocation.required("o"), film);
    Task &task = invocation.task();
    Session session = sessionFrom(invocation, film);
    const ExportOptions options = exportOptionsFrom(invocation, film);
    const auto sink = draws ? createFrameSink(invocation.text("o"), film) : nullptr;
    if (sink)
        checkExport(session.scene, film, *sink);

    invocation.glContext();
    StandaloneRenderer renderer(
        invocation.openDevice(Precision::Any), invocation.transferChoice(),
        invocation.has("orbit-device") ? invocation.openDevice(Precision::Fp64) : nullptr);
    StatisticsLog log(renderer.device());
    if (statisticsFile)
        log.table(*statisticsFile); // refuses a wrong suffix
    renderer.device().warnOfFallback(task);
    log.firstFrame = options.firstFrame;
    if (sink)
        log.frames = exportFilm(renderer, session.scene, film, options, *sink, task);

    if (sessionFile) {
        Scene plain = session.scene;
        plain.views.at(film.view).settings.set(setting::viewOverlays, false);
        session.thumbnail = thumbnailOf(exportImage(
            renderer, plain, {.view = film.view, .size = {512, 320}, .isForgiving = true}, task));
        saveSession(*sessionFile, session,
                    invocation.has("embed") ? Embedding::All : Embedding::Small, task);
    }
    if (sink)
        sink->commit();
    if (statisticsFile)
        writeFile(*statisticsFile, log.table(*statisticsFile));
    if (traceFile)
        writeFile(*traceFile, log.trace());
}

} // namespace

Command renderCommand()
{
    return {
        .name = "render",
        .arguments = "FILE... -o OUT",
        .summary = "Draw a picture, a map, a numbered sequence or a video.",
        .flags = {{{"o", "output"},
                   "OUT",
                   "a.png, a.jpg, a.pdf, a_%04d.png or a.mp4; for a map also the GeoTIFF a.tif."},
                  {{"view"}, "VIEW", "terrain or orbits; by default, what the files hold."},
                  {{"size"},
                   "WxH",
                   "In pixels, or as 180x120mm. By default 1920x1080, and for PDF 180x120mm."},
                  {{"dpi"},
                   "N",
                   "Pixels to the inch on paper; 300 by default for a size in millimetres."},
                  {{"transparent"}, "", "Leave the background transparent (PNG)."},
                  {{"time"}, "T", "The date: ISO 8601 in UTC, or JD2461041.5 in TDB."},
                  {{"to"}, "T", "The date of the last frame."},
                  {{"turn"}, "DEGREES", "Circle the target over the frames."},
                  {{"zoom-to"}, "ZOOM", "The camera.zoom of the last frame."},
                  {{"viewpoints"}, "", "Pass through the session's saved viewpoints."},
                  {{"frames"}, "N", "The number of frames; 120 by default if anything moves."},
                  {{"fps"}, "N", "Frames a second in a video; 30 by default."},
                  {{"range"}, "A:B", "Write only frames A to B-1."},
                  {{"tile"},
                   "PIXELS",
                   "Draw a picture with a longer side in tiles; 2048 by default."},
                  {{"stats"}, "S", "Write each frame's costs to S.json or S.csv."},
                  {{"trace"}, "S", "Write a trace for Perfetto to S.json."},
                  {{"save-session"}, "S", "Save the scene as a session; -o is then optional."},
                  {{"embed"}, "", "Hold all data in that session, however large."}},
        .readsFiles = true,
        .runsKernels = true,
        .needsGl = true,
        .run = render};
}

} // namespace tellurion
