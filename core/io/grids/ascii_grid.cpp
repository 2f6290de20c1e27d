#include "core/io/grids/text_grids.h"
#include "core/io/reading/load_context.h"
#include "core/text/numbers.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryFile>
#include <QTextStream>

#include <algorithm>

namespace tellurion {
namespace {

/// Parsed samples wait in a temporary file, so that a grid need not fit in memory.
class SpooledSamples {
public:
    SpooledSamples(std::int64_t columns, QString path) : m_columns(columns), m_path(std::move(path))
    {
        check(m_file.open());
    }

    void append(std::span<const float> values)
    {
        const auto bytes = qint64(values.size_bytes());
        check(m_file.write(reinterpret_cast<const char *>(values.data()), bytes) == bytes);
    }

    void read(const GridWindow &window, std::span<double> values)
    {
        std::vector<float> line(std::size_t(window.columns), 0);
        const qint64 bytes = window.columns * qint64(sizeof(float));
        for (std::int64_t row = 0; row < window.rows; ++row) {
            check(m_file.seek(((window.row + row) * m_columns + window.column)
                              * qint64(sizeof(float)))
                  && m_file.read(reinterpret_cast<char *>(line.data()), bytes) == bytes);
            std::copy(line.begin(), line.end(), &values[row * window.columns]);
        }
    }

private:
    void check(bool isDone) const
    {
        if (!isDone)
            throw Error(
                QString("%1: cannot keep the heights in %2: %3. TMPDIR names another folder.")
                    .arg(m_path, QDir::tempPath(), m_file.errorString()));
    }

    std::int64_t m_columns;
    QString m_path;
    QTemporaryFile m_file;
};

struct HeaderEntry {
    QString key;
    std::optional<double> value;
    QString text;
};

std::optional<HeaderEntry> headerEntry(std::string_view line)
{
    static const QRegularExpression entry(
        R"(^\s*(ncols|nrows|[xy]ll(?:corner|cent(?:er|re))|cellsize|dx|dy|nodata(?:_value)?)[\s,;=]+([^\s;]*?)[\s,;]*$)");
    const auto match = entry.match(toQString(line.substr(0, 4096)).toLower());
    if (!match.hasMatch())
        return {};
    return HeaderEntry{match.captured(1).replace("centre", "center").section('_', 0, 0),
                       parseNumber(match.captured(2).toStdString()), match.captured(2)};
}

RasterFacts factsOfHeader(const QMap<QString, double> &header, LoadContext &context)
{
    const auto need = [&](const QString &key, const QString &alternative = {}) {
        if (!header.contains(key) && !header.contains(alternative))
            context.fail(
                QString("the header has no %1. An ASCII grid needs ncols, nrows, xllcorner, "
                        "yllcorner and cellsize.")
                    .arg(key));
        return header.value(key, header.value(alternative));
    };
    checkGridSize(need("ncols"), need("nrows"), context);
    RasterFacts facts = factsOfTextGrid(context);
    facts.columns = std::int64_t(need("ncols"));
    facts.rows = std::int64_t(need("nrows"));
    const double dx = need("cellsize", "dx");
    const double dy = need("cellsize", "dy");
    const double west =
        need("xllcorner", "xllcenter") + (header.contains("xllcorner") ? dx / 2 : 0);
    const double south =
        need("yllcorner", "yllcenter") + (header.contains("yllcorner") ? dy / 2 : 0);
    facts.placement = Placement{{west, south + double(facts.rows - 1) * dy}, {dx, 0}, {0, -dy}};
    if (header.contains("nodata"))
        facts.nodata = {header["nodata"]};
    return facts;
}

/// Commas are decimal marks where something else separates the numbers.
void parseSamples(const Line &line, const TextInput &input, std::vector<float> &values)
{
    std::string_view rest = trimmed(line.text);
    const bool commasSeparate = rest.find(", ") != std::string_view::npos
                                || rest.find_first_of(" \t;") == std::string_view::npos;
    const auto isSeparator = [&](char c) {
        return c == ' ' || c == '\t' || c == ';' || (c == ',' && commasSeparate);
    };
    values.clear();
    while (!rest.empty()) {
        const std::string_view word(rest.begin(),
                                    std::find_if(rest.begin(), rest.end(), isSeparator));
        rest.remove_prefix(std::min(word.size() + 1, rest.size()));
        if (word.empty())
            continue;
        if (const auto number = parseNumber(word))
            values.push_back(clampedToFloat(*number));
        else if (toQString(word).endsWith("nan", Qt::CaseInsensitive) || word == "*"
                 || word == "NA")
            values.push_back(std::numeric_limits<float>::quiet_NaN());
        else
            input.fail(line.number, quotation(word) + " is not a number.");
    }
}

} // namespace

RasterFacts factsOfTextGrid(LoadContext &context)
{
    QFileInfo file(context.path);
    if (file.suffix().toLower() == "gz")
        file.setFile(file.dir(), file.completeBaseName());
    RasterFacts facts;
    facts.name = file.completeBaseName();
    facts.isFloat32 = true;
    for (const char *suffix : {".prj", ".PRJ"}) {
        QFile projection(file.dir().filePath(facts.name + suffix));
        if (QFileInfo(projection).isFile() && projection.open(QIODevice::ReadOnly)) {
            facts.crs = QTextStream(projection.read(1 << 16)).readAll().trimmed();
            context.files << projection.fileName();
        }
    }
    return facts;
}

bool isAsciiGrid(std::span<const Line> head)
{
    constexpr std::size_t mostHeaderLines = 50;
    head = head.first(std::min(head.size(), mostHeaderLines));
    const auto isKeyword = [](const Line &line) {
        const auto entry = headerEntry(line.text);
        return entry && (entry->key.contains("ll") || entry->key == "ncols");
    };
    // An Esri .hdr has ncols as well, but neither a corner nor a cellsize.
    return std::count_if(head.begin(), head.end(), isKeyword) >= 2;
}

std::shared_ptr<GridSource> readAsciiGrid(TextInput &input, LoadContext &context)
{
    QMap<QString, double> header;
    std::optional<Line> line;
    while ((line = input.nextLine())) {
        const auto entry = headerEntry(line->text);
        if (entry && entry->value)
            header[entry->key] = *entry->value;
        else if (entry && entry->key != "nodata")
            input.fail(line->number, entry->key + " is \"" + entry->text + "\", not a number.");
        else if (!entry && !header.isEmpty()
                 && line->text.find_first_not_of(" \t,;") != std::string_view::npos)
            break;
    }
    RasterFacts facts = factsOfHeader(header, context);

    const auto samples = std::make_shared<SpooledSamples>(facts.columns, context.path);
    const std::int64_t declared = facts.columns * facts.rows;
    std::int64_t count = 0;
    std::vector<float> values;
    for (; line; line = input.nextLine()) {
        parseSamples(*line, input, values);
        count += std::ssize(values);
        if (count > declared)
            input.fail(line->number, QString("there are more values than the header's %1×%2.")
                                         .arg(facts.columns)
                                         .arg(facts.rows));
        samples->append(values);
    }
    if (count < declared)
        input.fail(
            QString("the file is truncated: it has %1 values, and its header declares %2×%3.")
                .arg(count)
                .arg(facts.columns)
                .arg(facts.rows));
    return interpretRaster(std::move(facts), std::bind_front(&SpooledSamples::read, samples),
                           context);
}

} // namespace tellurion
