#include "core/text/csv.h"

#include "core/base/atomic_file.h"
#include "core/text/numbers.h"
#include "core/text/text_input.h"

#include <csv.h>

#include <algorithm>
#include <tbb/parallel_for.h>

namespace tellurion {
namespace {

bool needsFormulaGuard(std::string_view text)
{
    const std::size_t first = text.find_first_not_of('\'');
    return first != std::string_view::npos
           && std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

/// libcsv, fed a line at a time. Cells keep their memory from record to record.
class RecordParser {
public:
    explicit RecordParser(char separator) : m_separator(separator)
    {
        csv_init(&m_parser, 0);
        csv_set_delim(&m_parser, static_cast<unsigned char>(separator));
    }
    RecordParser(const RecordParser &) = delete;
    RecordParser &operator=(const RecordParser &) = delete;
    ~RecordParser() { csv_free(&m_parser); }

    /// False while a quoted cell is still open.
    bool addLine(std::string_view line)
    {
        if (m_isComplete)
            m_count = 0;
        m_isComplete = false;
        if (m_separator == ' ' && line.find('\t') != line.npos) {
            std::ranges::replace(m_withoutTabs = line, '\t', ' ');
            line = m_withoutTabs;
        }
        csv_parse(&m_parser, line.data(), line.size(), addCell, endRecord, this);
        csv_parse(&m_parser, "\n", 1, addCell, endRecord, this);
        return m_isComplete;
    }

    std::span<const std::string> cells() const { return {m_cells.data(), m_count}; }

private:
    static void addCell(void *text, std::size_t size, void *parser)
    {
        auto &self = *static_cast<RecordParser *>(parser);
        if (size == 0 && self.m_separator == ' ')
            return;
        if (self.m_count == self.m_cells.size())
            self.m_cells.emplace_back();
        self.m_cells[self.m_count++] = trimmed({static_cast<const char *>(text), size});
    }

    static void endRecord(int /*terminator*/, void *parser)
    {
        static_cast<RecordParser *>(parser)->m_isComplete = true;
    }

    csv_parser m_parser{};
    char m_separator;
    std::string m_withoutTabs;
    std::vector<std::string> m_cells;
    std::size_t m_count = 0;
    bool m_isComplete = true;
};

} // namespace

QByteArray csvCell(const QString &text)
{
    std::string cell;
    appendCsvCell(cell, text.toStdString());
    return QByteArray::fromStdString(cell);
}

void appendCsvNumber(std::string &line, double number)
{
    line += ',';
    if (std::isfinite(number))
        appendNumber(line, number);
}

void writeCsvRows(OutputFile &file, std::size_t count,
                  const std::function<void(std::string &, std::size_t row)> &appendRow)
{
    constexpr std::size_t rowsPerBlock = 256;
    constexpr std::size_t blocksAtOnce = 256;
    for (std::size_t first = 0; first < count; first += rowsPerBlock * blocksAtOnce) {
        std::vector<std::string> blocks(
            std::min(blocksAtOnce, (count - first - 1) / rowsPerBlock + 1));
        tbb::parallel_for(std::size_t(0), blocks.size(), [&](std::size_t block) {
            const std::size_t start = first + block * rowsPerBlock;
            for (std::size_t row = start; row < std::min(start + rowsPerBlock, count); ++row) {
                appendRow(blocks[block], row);
                blocks[block] += '\n';
            }
        });
        for (const std::string &block : blocks)
            file.write(block);
    }
}

void appendCsvCell(std::string &line, std::string_view utf8)
{
    const std::string_view quote =
        utf8.find_first_of(",\"\n\r") != utf8.npos || isCommentLine(utf8) ? "\"" : "";
    line += quote;
    if (needsFormulaGuard(utf8))
        line += '\'';
    for (const char c : utf8)
        line.append(c == '"' ? 2 : 1, c);
    line += quote;
}

std::string_view withoutFormulaGuard(std::string_view cell)
{
    return cell.starts_with('\'') && needsFormulaGuard(cell) ? cell.substr(1) : cell;
}

bool isCommentLine(std::string_view line)
{
    line = trimmed(line);
    return line == "#" || line.starts_with("# ");
}

void readCsv(TextInput &input, char separator, std::size_t firstLine,
             const CsvRecordHandler &handler)
{
    constexpr std::size_t mostLinesInARecord = 16;
    RecordParser parser(separator);
    std::size_t openedOn = 0;
    std::size_t usualCount = 0;
    std::size_t shortestLastCell = std::string::npos;
    while (const std::optional<Line> line = input.nextLine()) {
        if (line->number < firstLine
            || (openedOn == 0 && (trimmed(line->text).empty() || isCommentLine(line->text))))
            continue;
        if (openedOn == 0)
            openedOn = line->number;
        if (!parser.addLine(line->text)) {
            if (line->number - openedOn >= mostLinesInARecord)
                break;
            continue;
        }
        const auto cells = parser.cells();
        const bool hasText = !std::ranges::all_of(cells, &std::string::empty);
        if (hasText && (!cells[0].starts_with('#') || std::ranges::any_of(cells, isNumber))) {
            // A long number that has lost its end, perhaps with its exponent, still reads as a
            // number.
            const bool isNumberCut = usualCount > 0 && shortestLastCell >= 12
                                     && cells.back().size() + 2 <= shortestLastCell;
            if (!line->hasEnd && cells.size() > 1 && (cells.size() < usualCount || isNumberCut))
                input.reportCutRow(openedOn, cells.size() < usualCount);
            usualCount = usualCount == 0 ? cells.size() : std::min(usualCount, cells.size());
            shortestLastCell = std::min(shortestLastCell, cells.back().size());
        }
        if (hasText)
            handler(cells, openedOn);
        openedOn = 0;
    }
    if (openedOn != 0)
        input.fail(openedOn, "a quotation mark opens a cell and is never closed. The file may be "
                             "truncated; a quotation mark inside a cell is written twice.");
}

std::vector<std::string> splitCsvLine(std::string_view line, char separator)
{
    RecordParser parser(separator);
    parser.addLine(line);
    return {parser.cells().begin(), parser.cells().end()};
}

} // namespace tellurion
