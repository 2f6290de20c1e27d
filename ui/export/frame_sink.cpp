#include "ui/export/frame_sink.h"

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/base/job.h"
#include "ui/export/h264_encoder.h"
#include "ui/export/map_sinks.h"

#include <QFileInfo>
#include <QImageWriter>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QThread>

#include <deque>

namespace tellurion {
namespace {

QRegularExpressionMatch findNumber(const QString &path)
{
    // "50%done.png" has none.
    static const QRegularExpression number(R"(%(?:0?(\d)d|d(?![A-Za-z]))(?=[^/]*$))");
    return number.match(path);
}

QString framePath(const QString &path, int index)
{
    const QRegularExpressionMatch number = findNumber(path);
    if (!number.hasMatch())
        return path;
    return QString(path).replace(
        number.capturedStart(), number.capturedLength(),
        QString::number(index).rightJustified(number.captured(1).toInt(), '0'));
}

QString suffixOf(const QString &path)
{
    return QFileInfo(path).suffix().toLower();
}

void encodeImage(const AtomicFile &file, QImage image, bool isTransparent, bool favoursSpeed)
{
    const bool isPng = suffixOf(file.path()) == "png";
    image.convertTo(isTransparent ? QImage::Format_RGBA8888 : QImage::Format_RGB888);
    QFile output(file.temporaryPath());
    QImageWriter writer(&output, isPng ? "png" : "jpeg");
    if (isPng)
        writer.setCompression(favoursSpeed ? 15 : 50);
    else
        writer.setQuality(93);
    if (!writer.write(image) || !output.flush() || output.error() != QFile::NoError)
        throw Error(
            QString("%1: cannot write the file: %2.").arg(file.path(), output.errorString()));
}

class ImageSink : public FrameSink {
public:
    ImageSink(QString path, const Film &film) : m_path(std::move(path)), m_film(film)
    {
        // A folder that cannot be written should fail before the first frame is drawn.
        const AtomicFile probe(framePath(m_path, 0));
    }

    void add(int index, QImage image) override
    {
        constexpr qsizetype mostBytesInFlight = qsizetype(1) << 30;
        waitForAllBut(std::min<qsizetype>(QThread::idealThreadCount(),
                                          mostBytesInFlight / image.sizeInBytes()));
        m_encoders.emplace_back([this, &file = m_files.emplace_back(framePath(m_path, index)),
                                 image = std::move(image)](Task &) {
            encodeImage(file, image, m_film.isTransparent, m_film.frames > 1);
        });
    }

    void commit() override
    {
        waitForAllBut(0);
        for (AtomicFile &file : m_files)
            file.commit();
    }

private:
    void waitForAllBut(std::size_t count)
    {
        for (; m_encoders.size() > count; m_encoders.pop_front())
            m_encoders.front().take();
    }

    QString m_path;
    Film m_film;
    std::deque<AtomicFile> m_files;
    std::deque<Job<>> m_encoders; ///< after the files, so that they end first
};

class VideoSink : public FrameSink {
public:
    VideoSink(const QString &path, const Film &film)
        : m_program(QStandardPaths::findExecutable("ffmpeg")), m_file(path), m_film(film)
    {
        if (m_program.isEmpty()) {
            throw Error(path
                        + ": writing MP4 needs the program ffmpeg, which is not installed. "
                          "Install the package ffmpeg, or write frames: frame_%04d.png.");
        }
        m_encoding = h264Options(m_program, film.size, film.framesPerSecond);
        if (m_encoding.isEmpty()) {
            throw Error(path
                        + ": this ffmpeg has no H.264 encoder that works. Install one that has "
                          "libx264 or libopenh264, or write frames: frame_%04d.png.");
        }
    }

    ~VideoSink() override
    {
        m_ffmpeg.kill();
        m_ffmpeg.waitForFinished();
    }

    void add(int, QImage image) override
    {
        if (!std::exchange(m_isStarted, true))
            start(image);
        m_ffmpeg.write(reinterpret_cast<const char *>(image.constBits()), image.sizeInBytes());
        while (m_ffmpeg.bytesToWrite() > 0 || m_ffmpeg.state() == QProcess::NotRunning) {
            if (!m_ffmpeg.waitForBytesWritten(-1))
                fail();
        }
    }

    void commit() override
    {
        m_ffmpeg.closeWriteChannel();
        m_ffmpeg.waitForFinished(-1);
        // ffmpeg can report a full disk and still exit with 0, so any message is a failure.
        m_ffmpeg.setReadChannel(QProcess::StandardError);
        if (m_ffmpeg.exitStatus() != QProcess::NormalExit || m_ffmpeg.exitCode() != 0
            || m_ffmpeg.bytesAvailable() > 0)
            fail();
        m_file.commit();
    }

private:
    void start(const QImage &first)
    {
        QStringList arguments =
            QString("-v error -y -f rawvideo -pixel_format rgba -video_size %1x%2 "
                    "-framerate %3 -i pipe:0 -movflags +faststart -f mp4")
                .arg(first.width())
                .arg(first.height())
                .arg(m_film.framesPerSecond)
                .split(' ')
            + m_encoding;
        QStringList notes;
        for (const QString &key : first.textKeys())
            notes << key + ": " + first.text(key);
        arguments << "-metadata"
                  << "comment=" + notes.join("; ") << "file:" + m_file.temporaryPath();
        m_ffmpeg.start(m_program, arguments);
        m_ffmpeg.waitForStarted(-1);
    }

    [[noreturn]] void fail()
    {
        m_ffmpeg.waitForFinished(1000);
        const QString words =
            QString::fromUtf8(m_ffmpeg.readAllStandardError()).section('\n', 0, 0);
        throw Error(QString("%1: ffmpeg failed: %2")
                        .arg(m_file.path(), words.isEmpty() ? m_ffmpeg.errorString() : words));
    }

    QString m_program;
    QStringList m_encoding;
    AtomicFile m_file;
    Film m_film;
    QProcess m_ffmpeg;
    bool m_isStarted = false;
};

} // namespace

QStringList framePaths(const QString &path, const Film &film)
{
    if (suffixOf(path) == "mp4" || !findNumber(path).hasMatch())
        return {path};
    QStringList paths;
    for (int index = 0; index < film.frames; ++index)
        paths << framePath(path, index);
    return paths;
}

bool holdsManyFrames(const QString &path)
{
    return suffixOf(path) == "mp4" || findNumber(path).hasMatch();
}

std::unique_ptr<FrameSink> createFrameSink(const QString &path, const Film &film)
{
    const QString suffix = suffixOf(path);
    if (!QStringList{"png", "jpg", "jpeg", "mp4", "pdf", "tif", "tiff"}.contains(suffix))
        throw UsageError(path + ": the name must end in .png, .jpg, .pdf, .tif or .mp4.");
    const bool isTiff = suffix.startsWith("tif");
    if (film.isTransparent && suffix != "png" && !isTiff)
        throw UsageError(path + ": only PNG can hold a transparent background.");
    const bool isPage = isTiff || suffix == "pdf";
    if (holdsManyFrames(path) ? isPage : film.frames > 1)
        throw UsageError(path + ": several frames need a name such as frame_%04d.png or film.mp4.");
    if (isPage)
        return isTiff ? createGeoTiffSink(path, film) : createPdfSink(path, film);
    if (suffix == "mp4")
        return std::make_unique<VideoSink>(path, film);
    return std::make_unique<ImageSink>(path, film);
}

} // namespace tellurion
