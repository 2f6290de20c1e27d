#include "ui/export/h264_encoder.h"

#include <QProcess>
#include <QRegularExpression>

#include <optional>

namespace tellurion {
namespace {

/// Empty if it fails.
std::optional<QString> answerOf(const QString &ffmpeg, const QString &arguments)
{
    QProcess process;
    process.start(ffmpeg, ("-v error -nostdin " + arguments).split(' '));
    if (!process.waitForFinished() || process.exitStatus() != QProcess::NormalExit
        || process.exitCode() != 0)
        return {};
    return QString::fromUtf8(process.readAllStandardOutput());
}

} // namespace

QStringList h264Options(const QString &ffmpeg, QSize size, double framesPerSecond)
{
    const QString colours = "-colorspace bt709 -vf scale=out_color_matrix=bt709";
    static const QRegularExpression line(R"(^ V\S+ (\S+) .*\(codec h264\))",
                                         QRegularExpression::MultilineOption);
    QStringList names;
    for (const QRegularExpressionMatch &match :
         line.globalMatch(answerOf(ffmpeg, "-encoders").value_or("")))
        names << match.captured(1);

    // Players like 4:2:0 best, but it needs even sides.
    if (names.contains("libx264")) {
        const bool isEven = size.width() % 2 == 0 && size.height() % 2 == 0;
        return (colours + " -c:v libx264 -preset fast -crf 16 -pix_fmt "
                + (isEven ? "yuv420p" : "yuv444p"))
            .split(' ');
    }
    // The others share only 4:2:0 and a bit rate, and those of a GPU are listed without one.
    constexpr double bitsPerPixel = 0.5;
    const auto bitsPerSecond =
        qint64(std::clamp(bitsPerPixel * size.width() * size.height() * framesPerSecond, 2e6, 2e8));
    for (const QString &name : std::as_const(names)) {
        const QString options =
            QString("%1,pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p -c:v %2 -b:v %3")
                .arg(colours, name)
                .arg(bitsPerSecond);
        if (answerOf(ffmpeg, QString("-f lavfi -i color=size=%1x%2 -frames:v 1 %3 -f null -")
                                 .arg(size.width())
                                 .arg(size.height())
                                 .arg(options)))
            return options.split(' ');
    }
    return {};
}

} // namespace tellurion
