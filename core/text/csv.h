#pragma once

#include <QString>

#include <functional>
#include <span>
#include <string_view>

namespace tellurion {

class OutputFile;
class TextInput;

/// Text as a cell of a comma-separated file. It is quoted where it must be or would begin a
/// comment, and gains a leading apostrophe if a spreadsheet would take it for a formula.
QByteArray csvCell(const QString &text);
void appendCsvCell(std::string &line, std::string_view utf8);
/// Appends a comma and the number; for one that is not finite, an empty cell.
void appendCsvNumber(std::string &line, double number);

/// Writes so many lines in order. `appendRow` appends one, without its end, on any thread.
void writeCsvRows(OutputFile &file, std::size_t count,
                  const std::function<void(std::string &, std::size_t row)> &appendRow);

/// Undoes the apostrophe of csvCell().
std::string_view withoutFormulaGuard(std::string_view cell);

/// The cells of a record, and the line on which it starts, counted from 1.
using CsvRecordHandler = std::function<void(std::span<const std::string>, std::size_t line)>;

/// Whether a line begins with # and a space, or is # alone.
bool isCommentLine(std::string_view line);

/// Reads every record from line `firstLine` on, but for comments and those with no text. A blank as
/// the separator stands for any run of blanks and tabs. Throws Error for a quotation mark that is
/// never closed, or a file that ends within a record.
void readCsv(TextInput &input, char separator, std::size_t firstLine,
             const CsvRecordHandler &handler);

/// The cells of one line.
std::vector<std::string> splitCsvLine(std::string_view line, char separator);

} // namespace tellurion
