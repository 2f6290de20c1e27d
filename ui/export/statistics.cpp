#include "ui/export/statistics.h"

#include "core/base/error.h"
#include "core/io/tables/table_file.h"
#include "ui/render/gl_context.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace tellurion {
namespace {

Report fieldsOf(const FrameStatistics &frame, int index)
{
    const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };
    return {{"frame", qint64(index)},
            {"jd_tdb", frame.time.julianDate()},
            {"compute_ms", rounded(frame.computeMs())},
            {"transfer_ms", rounded(frame.transferMs)},
            {"draw_ms", rounded(frame.drawMs)},
            {"total_ms", rounded(frame.totalMs)},
            {"host_bytes", qint64(frame.hostBytes)},
            {"triangles", qint64(frame.triangles)},
            {"pixel_error", rounded(frame.pixelError)},
            {"bodies", qint64(frame.bodies)},
            {"view", frame.viewName},
            {"host_ms", rounded(frame.hostMs())},
            {"drawing", frame.drawing}};
}

Report fieldsOf(const StatisticsLog &log)
{
    return {{"device", log.device.id},
            {"device_name", log.device.name},
            {"driver", log.device.driver},
            {"transfer", log.transfer},
            {"transfer_reason", log.transferReason},
            {"renderer", log.renderer},
            {"version", QCoreApplication::applicationVersion()}};
}

} // namespace

std::vector<KernelTime> partsOf(const FrameStatistics &frame)
{
    std::vector<KernelTime> parts = frame.kernels;
    parts.insert(parts.end(), frame.passes.begin(), frame.passes.end());
    parts.push_back({"transfer", frame.transferMs});
    const double rest = frame.totalMs - frame.computeMs() - frame.drawMs - frame.transferMs;
    parts.push_back({rest >= 0 ? "planning and waiting" : "less work done ahead", rest});
    return summedByKernel(parts);
}

StatisticsLog::StatisticsLog(const SharedDevice &device)
    : device(device.device().info()), transfer(transferName(device.transfer())),
      transferReason(device.reason()), renderer(GlContext::describeCurrent())
{
}

void StatisticsLog::save(const QString &path) const
{
    if (path == "-" || path.endsWith(".csv", Qt::CaseInsensitive)) {
        const auto rowOf = [&](const FrameStatistics &frame, int index) {
            Report row = fieldsOf(frame, index);
            std::ranges::copy(fieldsOf(*this), std::back_inserter(row));
            return row;
        };
        std::vector<Report> rows;
        for (const FrameStatistics &frame : frames)
            rows.push_back(rowOf(frame, firstFrame + int(rows.size())));
        return writeTable(path, Table::of(rows, rowOf({}, 0)));
    }
    if (!path.endsWith(".json", Qt::CaseInsensitive))
        throw UsageError(path + ": the name of a statistics file must end in .json or .csv.");
    QJsonArray rows;
    for (const FrameStatistics &frame : frames)
        rows.append(toJsonObject(fieldsOf(frame, firstFrame + int(rows.size()))));
    QJsonObject json = toJsonObject(fieldsOf(*this));
    json.insert("frames", rows);
    writeFile(path, QJsonDocument(json).toJson());
}

QByteArray StatisticsLog::trace() const
{
    enum Track { Frames = 1, Kernels, Graphics };
    QJsonArray events;
    for (const auto &[track, name] : {std::pair(Frames, QString("Frames")),
                                      {Kernels, "Kernels on " + device.id},
                                      {Graphics, "OpenGL"}}) {
        events.append(QJsonObject{{"ph", "M"},
                                  {"name", "thread_name"},
                                  {"pid", 1},
                                  {"tid", track},
                                  {"args", QJsonObject{{"name", name}}}});
    }
    // Lengths are measured. Within a frame, the slices of a track are laid end to end.
    std::array<qint64, Graphics + 1> freeFrom{};
    const auto addSlice = [&](Track track, const QString &name, double startMs, double lengthMs,
                              const QJsonObject &details = {}) {
        const qint64 start = std::max(qRound64(startMs * 1000), freeFrom.at(track));
        const qint64 length = std::max<qint64>(qRound64(lengthMs * 1000), 1);
        freeFrom.at(track) = start + length;
        events.append(QJsonObject{{"ph", "X"},
                                  {"name", name},
                                  {"pid", 1},
                                  {"tid", track},
                                  {"ts", start},
                                  {"dur", length},
                                  {"args", details}});
    };
    int index = firstFrame;
    for (const FrameStatistics &frame : frames) {
        const double startMs = frame.startSeconds * 1000;
        addSlice(Frames, frame.viewName, startMs, frame.totalMs,
                 toJsonObject(fieldsOf(frame, index++)));
        for (const KernelTime &kernel : frame.kernels)
            addSlice(Kernels, kernel.kernel, startMs, kernel.milliseconds);
        const double drawStartMs = startMs + frame.totalMs - frame.drawMs;
        addSlice(Graphics, "transfer", drawStartMs - frame.transferMs, frame.transferMs);
        for (const KernelTime &pass : frame.passes)
            addSlice(Graphics, pass.kernel, drawStartMs, pass.milliseconds);
    }
    return QJsonDocument(
               QJsonObject{{"traceEvents", events}, {"otherData", toJsonObject(fieldsOf(*this))}})
        .toJson(QJsonDocument::Compact);
}

} // namespace tellurion
