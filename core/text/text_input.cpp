#include "core/text/text_input.h"

#include "core/base/error.h"
#include "core/base/task.h"

#include <QFile>
#include <QFileInfo>

#include <array>
#include <zlib.h>

namespace tellurion {
namespace {

constexpr std::size_t headBytes = 128 << 10;
constexpr std::size_t blockBytes = 4 << 20;

} // namespace

TextInput::TextInput(const QString &path, Task &task)
    : m_path(path), m_task(task), m_file(gzopen(QFile::encodeName(path), "rbe"), gzclose),
      m_fileBytes(double(QFileInfo(path).size()))
{
    if (!m_file)
        fail(QString("cannot read the file: %1.").arg(qt_error_string(errno)));
    appendBytes(headBytes);
    splitLines();
}

TextInput::TextInput(const QString &path, std::string text, Task &task)
    : m_path(path), m_task(task), m_file(nullptr, gzclose), m_isAtEnd(true), m_text(std::move(text))
{
    splitLines();
}

void TextInput::appendBytes(std::size_t count)
{
    const std::size_t start = m_text.size();
    m_text.resize(start + count);
    const int got = gzread(m_file.get(), m_text.data() + start, unsigned(count));
    int status = Z_OK;
    gzerror(m_file.get(), &status);
    if (status == Z_ERRNO)
        fail(QString("cannot read the file: %1.").arg(qt_error_string(errno)));
    if (status != Z_OK)
        fail("the gzip stream is truncated or damaged. Copy or download the file again.");
    m_text.resize(start + std::size_t(got));
    m_isAtEnd = std::size_t(got) < count;

    const QByteArrayView bytes(m_text.data() + start, got);
    if (std::exchange(m_isAtStart, false)) {
        if (const auto encoding = QStringConverter::encodingForData(bytes))
            m_decoder.emplace(*encoding);
    }
    if (m_decoder)
        m_text.replace(start, std::string::npos, QString(m_decoder->decode(bytes)).toStdString());
    m_task.report("Reading " + QFileInfo(m_path).fileName(),
                  std::min(1.0, double(gzoffset(m_file.get())) / std::max(m_fileBytes, 1.0)));
}

void TextInput::splitLines()
{
    m_lines.clear();
    m_takenLines = 0;
    std::string_view rest = m_text;
    const char lineEnd = rest.find('\n') == std::string_view::npos ? '\r' : '\n';
    while (!rest.empty()) {
        const std::size_t end = rest.find(lineEnd);
        // A last \r may be half of a \r\n.
        if (!m_isAtEnd
            && (end == std::string_view::npos || (lineEnd == '\r' && end + 1 == rest.size())))
            break;
        std::string_view text = rest.substr(0, end);
        rest.remove_prefix(std::min(text.size() + 1, rest.size()));
        while (text.ends_with('\r'))
            text.remove_suffix(1);
        m_lines.push_back({text, ++m_lineCount, end != std::string_view::npos});
    }
    m_splitBytes = m_text.size() - rest.size();
}

bool TextInput::refill()
{
    constexpr std::size_t longestLine = 64 << 20;
    while (m_takenLines == m_lines.size()) {
        if (m_isAtEnd)
            return false;
        m_text.erase(0, m_splitBytes);
        if (m_text.size() > longestLine)
            fail(m_lineCount + 1, "the line is longer than 64 MB, so this is not a table of text.");
        appendBytes(blockBytes);
        splitLines();
    }
    return true;
}

std::span<const Line> TextInput::head() const
{
    constexpr std::size_t mostLines = 1000;
    return std::span(m_lines).first(std::min(m_lines.size(), mostLines));
}

/// A download that was interrupted, or a crash, leaves blocks of zeros where rows were.
void TextInput::refuseZeros(std::span<const Line> lines) const
{
    static constexpr std::array<char, 16> zeros{};
    for (const Line &line : lines) {
        if (line.text.find(std::string_view(zeros.data(), zeros.size())) != std::string_view::npos)
            fail(line.number, "a block of zero bytes stands in place of text, so the file is "
                              "damaged. Copy or download it again.");
    }
}

std::optional<Line> TextInput::nextLine()
{
    if (!refill())
        return {};
    refuseZeros({&m_lines[m_takenLines], 1});
    return m_lines[m_takenLines++];
}

std::span<const Line> TextInput::nextLines()
{
    if (!refill())
        return {};
    refuseZeros(std::span(m_lines).subspan(m_takenLines));
    return std::span(m_lines).subspan(std::exchange(m_takenLines, m_lines.size()));
}

std::string TextInput::readAll(std::size_t maxBytes)
{
    m_lines.clear();
    while (!m_isAtEnd) {
        if (m_text.size() > maxBytes)
            fail(QString("the text is longer than %1 MB, the limit for this format. CSV has none.")
                     .arg(maxBytes >> 20));
        appendBytes(blockBytes);
    }
    return std::move(m_text);
}

void TextInput::fail(std::size_t line, const QString &what) const
{
    fail(QString("line %1: ").arg(line) + what);
}

void TextInput::reportCutRow(std::size_t line, bool lacksFields) const
{
    if (lacksFields)
        fail(line, "the file ends within this row, so it is truncated. Copy or download it again, "
                   "or delete the row.");
    m_task.warn(m_path
                + QString(": line %1 is short and has no line end, so the file may be truncated.")
                      .arg(line));
}

void TextInput::fail(const QString &what) const
{
    throw Error(m_path + ": " + what);
}

} // namespace tellurion
