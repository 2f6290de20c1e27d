#include "ui/export/render_operation.h"

#include "operations/outputs.h"
#include "operations/scene_to_draw.h"
#include "ui/export/exporter.h"
#include "ui/export/statistics.h"
#include "ui/render/fonts.h"
#include "ui/render/gl_context.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace tellurion {
namespace {

class RenderOperation : public Operation {
public:
    RenderOperation()
        : Operation({.name = "render",
                     .label = "Export",
                     .summary = "Draw a picture, a map, a numbered sequence or a video.",
                     .examples = {{"Picture"}, {}},
                     .isRecipe = false,
                     .draws = true})
    {
        files({"data", "Data", "Terrains, layers, bodies or a session, such as sample:jacksboro."},
              m_data)
            .isVariadic = true;
        output({"output", "Output",
                "a.png, a.jpg, a.pdf, a_%04d.png or a.mp4; for a map also the GeoTIFF a.tif."},
               m_output, {"*"})
            .offered(Offer::NotInWindow);
        text({"view", "View",
              "terrain, orbits, or the name of a session's view. By default, what the files hold."},
             m_view);
        text({"size", "Size",
              "In pixels, or as 180x120mm. By default 1920x1080, and for PDF 180x120mm."},
             m_size)
            .shownAs("WxH");
        number({"dpi", "Resolution",
                "Pixels to the inch on paper; 300 by default for a size in millimetres."},
               m_film.dpi, "", {36, 2400})
            .shownAs("N");
        names({"panels", "Panels",
               "A lettered figure of these views, layers or dates. views, layers and steps stand "
               "for all of them."},
              m_film.panels)
            .shownAs("NAME,...");
        number({"across", "Panels across", "How many stand side by side."}, m_across, "", {1, 26})
            .needing("panels");
        toggle({"transparent", "Transparent", "Leave the background transparent (PNG)."},
               m_film.isTransparent);
        date({"time", "Date", "The date that is shown."}, m_time);
        date({"to", "Last date", "The date of the last frame."}, m_film.lastDate);
        number({"turn", "Turn", "Circle the target over the frames."}, m_film.turnDegrees, "deg",
               {-36000, 36000});
        const SettingSpec zoom = settingSpec(setting::cameraZoom.key);
        number({"zoom_to", "Last zoom", "The camera.zoom of the last frame."}, m_film.lastZoom, "",
               {zoom.minimum, zoom.maximum})
            .shownAs("ZOOM");
        toggle({"viewpoints", "Viewpoints", "Pass through the session's saved viewpoints."},
               m_film.visitsViewpoints);
        number({"frames", "Frames",
                "The number of frames; by default 120 if anything moves, or as many as the "
                "viewpoints take."},
               m_frames, "", {1, 1e7});
        number({"fps", "Frames a second", "Of a video."}, m_film.framesPerSecond, "", {1, 240});
        text({"range", "Range", "Write only frames A to B-1."}, m_range).shownAs("A:B");
        number({"tile", "Tile", "Draw a picture with a longer side than this in tiles."},
               m_options.tileSide, "px", {64, Film::longestSide});
        output({"stats", "Statistics", "Write each frame's costs to .json or .csv."}, m_statistics,
               {"json", "csv"});
        output({"trace", "Trace", "Write a trace for Perfetto, as JSON."}, m_trace, {"*"});
        output(
            {"save_session", "Session", "Save the scene as a session. No picture is then needed."},
            m_session, {"*"})
            .mayReplaceInput = true;
        toggle({"embed", "Embed", "Hold all data in that session, however large."}, m_embeds)
            .offered(Offer::OnlyInCommands);
    }

private:
    Film film() const
    {
        static const QRegularExpression sides(R"(^([\d.]+) ?(?:mm)?[x,]([\d.]+) ?(mm)?$)");
        const QString size = m_size.value_or(
            m_output.endsWith(".pdf", Qt::CaseInsensitive) ? "180x120mm" : "1920x1080");
        const QRegularExpressionMatch found = sides.match(size.toLower());
        const QSizeF given(found.captured(1).toDouble(), found.captured(2).toDouble());
        Film film = m_film;
        if (found.hasCaptured(3) && !given.isEmpty())
            film.setPaper(given, film.dpi.value_or(Film::usualDpi));
        else if (given.isEmpty() || std::max(given.width(), given.height()) > Film::longestSide
                 || given != QSizeF(given.toSize()))
            throw UsageError(
                QString(
                    "⟦size⟧ takes sides of 1 to %1 pixels, as in 1920x1080, or millimetres, as in "
                    "180x120mm, not \"%2\".")
                    .arg(Film::longestSide)
                    .arg(size));
        else
            film.size = given.toSize();
        film.panelsAcross = m_across.value_or(0);
        film.frames = m_frames.value_or(film.moves() ? Film::usualFrames : 1);
        return film;
    }

    /// A name that cannot be written fails now, and not after the drawing.
    void check(const Environment &environment) const override
    {
        const Film asked = film();
        for (const QString &path : {m_statistics, m_trace, m_session}) {
            if (!path.isEmpty())
                AtomicFile(path).path();
        }
        if (!m_output.isEmpty())
            createFrameSink(m_output, asked);
        else if (m_session.isEmpty()
                 && (!environment.keepsGrids || asked.moves() || asked.frames > 1))
            throw UsageError(
                environment.keepsGrids
                    ? R"(a film needs ⟦output⟧, such as "film.mp4" or "frame_%04d.png".)"
                    : "render needs ⟦output⟧.");
    }

    void takeRange(const Film &film)
    {
        bool hasFirst = false;
        m_options.firstFrame = m_range->section(':', 0, 0).toInt(&hasFirst);
        m_options.endFrame = m_range->section(':', 1).toInt();
        if (!hasFirst || m_options.firstFrame < 0 || m_options.firstFrame >= m_options.endFrame
            || m_options.endFrame > film.frames)
            throw UsageError(
                QString("⟦range A:B⟧ needs A < B <= %1, the number of frames.").arg(film.frames));
    }

    /// Refuses outputs that would replace what was read.
    Session sessionFor(Film &film, Task &task)
    {
        const OpenedFiles opened = openInputs(m_data, task);
        Session session = sessionToDraw(opened, m_view, m_time, m_assignments);
        repeatAssumptions(opened, task);
        film.view = session.activeView;
        film.isForgiving = opened.session && m_assignments == Assignments();
        if (holdsManyFrames(m_output))
            film.fitToScene(session.scene, m_frames.has_value());
        // A GeoTIFF has no margin, so its shape must be the extent's.
        if (const auto extent = session.scene.view(film.view).camera.extent;
            extent && QFileInfo(m_output).suffix().startsWith("tif", Qt::CaseInsensitive)) {
            const QSizeF shape(std::abs(extent->back().x - extent->front().x),
                               std::abs(extent->back().y - extent->front().y));
            if (std::ranges::none_of(session.scene.datasets, [](const Dataset &one) {
                    return one.ground() && one.ground()->georeference().isDegrees;
                }))
                film.size =
                    shape.scaled(film.size, Qt::KeepAspectRatio).toSize().expandedTo({1, 1});
        }
        if (m_range)
            takeRange(film);
        const QStringList inputs = opened.files + filesUnder(session.scene);
        const QStringList outputs =
            QStringList{m_statistics, m_trace}
            + (m_output.isEmpty() ? QStringList() : framePaths(m_output, film));
        checkOutputs(outputs, inputs + QStringList(opened.sessionPath));
        // A session may be saved over itself.
        checkOutputs({m_session}, inputs + outputs);
        return session;
    }

    Result run(Run &run) override
    {
        Task &task = run.task;
        const Environment &where = run.environment;
        Film film = this->film();
        Session session = sessionFor(film, task);
        const auto sink = m_output.isEmpty() ? nullptr : createFrameSink(m_output, film);
        if (sink)
            checkExport(session.scene, film, *sink);

        static std::once_flag hasFont;
        std::call_once(hasFont, provideFont);
        const std::unique_ptr<GlContext> context = GlContext::create(
            where.mayUseDisplay && GlContext::hasDisplay() ? GlContext::Kind::Any
                                                           : GlContext::Kind::Headless);
        // An OpenCL device shares only with the context that is current when it opens.
        StandaloneRenderer renderer(openDevice(where.device, Precision::Any, task),
                                    where.isStaged ? SharedDevice::TransferChoice::Staged
                                                   : SharedDevice::TransferChoice::Auto,
                                    where.orbitDevice == "auto"
                                        ? nullptr
                                        : openDevice(where.orbitDevice, Precision::Fp64, task));
        renderer.device().warnOfFallback(task);
        if (!sink && m_session.isEmpty())
            return {.kind = "Picture",
                    .detail = exportImage(renderer, session.scene, film, task, m_options)};

        StatisticsLog log(renderer.device());
        log.firstFrame = m_options.firstFrame;
        if (sink)
            log.frames = exportFilm(renderer, session.scene, film, m_options, *sink, task);
        if (!m_session.isEmpty()) {
            Scene plain = session.scene;
            plain.view(film.view).settings.set(setting::viewOverlays, false);
            session.thumbnail = thumbnailOf(
                exportImage(renderer, plain,
                            {.view = film.view, .size = {512, 320}, .isForgiving = true}, task));
            saveSession(m_session, session, m_embeds ? Embedding::All : Embedding::Small, task);
        }
        if (sink)
            sink->commit();
        if (!m_statistics.isEmpty())
            log.save(m_statistics);
        if (!m_trace.isEmpty())
            writeFile(m_trace, log.trace());
        return {};
    }

    std::vector<Input> m_data;
    Film m_film;
    ExportOptions m_options;
    std::optional<QString> m_view;
    std::optional<QString> m_size;
    std::optional<QString> m_range;
    std::optional<Time> m_time;
    std::optional<int> m_frames;
    std::optional<int> m_across;
    QString m_output;
    QString m_statistics;
    QString m_trace;
    QString m_session;
    bool m_embeds = false;
};

} // namespace

OperationMaker renderOperation()
{
    return makeOperation<RenderOperation>;
}

} // namespace tellurion
