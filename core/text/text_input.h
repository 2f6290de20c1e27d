#pragma once

#include <QStringDecoder>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct gzFile_s;

namespace tellurion {

class Task;

struct Line {
    std::string_view text;  ///< UTF-8, without its line end
    std::size_t number = 0; ///< from 1
    bool hasEnd = true; ///< false for a last line with no line end, where a file may have been cut
};

/// Streams the lines of a text file, plain or gzipped, in UTF-8 or as its byte-order mark says.
/// Reports progress. Throws Error or Cancelled.
class TextInput {
public:
    TextInput(const QString &path, Task &task);
    /// Text that is at hand. Messages name `path`.
    TextInput(const QString &path, std::string text, Task &task);

    const QString &path() const { return m_path; }
    Task &task() const { return m_task; }

    /// The first lines, to recognise a format by. Valid until a line is taken.
    std::span<const Line> head() const;
    /// The start of the file, even if its first line is too long for head().
    std::string_view start() const { return m_text; }

    /// Valid until the next call. Empty at the end.
    std::optional<Line> nextLine();
    /// Some megabytes of lines, valid until the next call. None at the end.
    std::span<const Line> nextLines();
    /// The whole text, in place of taking lines.
    std::string readAll(std::size_t maxBytes);

    /// Throws Error "PATH: line N: what".
    [[noreturn]] void fail(std::size_t line, const QString &what) const;
    [[noreturn]] void fail(const QString &what) const;
    /// For a last line that has no end and is shorter than the rows before it: throws Error if it
    /// lacks whole fields, and otherwise warns.
    void reportCutRow(std::size_t line, bool lacksFields) const;

private:
    void appendBytes(std::size_t count);
    void splitLines();
    bool refill();
    void refuseZeros(std::span<const Line> lines) const;

    QString m_path;
    Task &m_task;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s *)> m_file;
    double m_fileBytes = 0;
    std::optional<QStringDecoder> m_decoder;
    bool m_isAtStart = true;
    bool m_isAtEnd = false;

    std::string m_text;
    std::size_t m_splitBytes = 0; ///< how much of m_text is in m_lines
    std::vector<Line> m_lines;
    std::size_t m_takenLines = 0;
    std::size_t m_lineCount = 0;
};

} // namespace tellurion
