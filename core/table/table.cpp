#include "core/table/table.h"

#include <array>
#include <charconv>

namespace tellurion {

QString Column::unit() const
{
    static constexpr std::array<std::pair<const char *, const char *>, 12> endings{
        {{"_deg", "degree"},
         {"_arcsec", "arcsec"},
         {"_arcsec_h", "arcsec/h"},
         {"_au", "au"},
         {"_km_s", "km/s"},
         {"_km", "km"},
         {"_m", "m"},
         {"_m2", "m2"},
         {"_m3", "m3"},
         {"_ms", "ms"},
         {"jd_tdb", "day"},
         {"magnitude", "mag"}}};
    for (const auto &[ending, unit] : endings) {
        if (name.endsWith(ending))
            return unit;
    }
    return "1";
}

std::string Column::text(std::size_t row) const
{
    const double cell = cells[row];
    if (!std::isfinite(cell))
        return {};
    if (type == Type::Text)
        return textOf(std::size_t(cell));
    if (type == Type::Utc) {
        // Rows often share a date, and UTC costs microseconds.
        thread_local std::pair<double, std::string> last{NAN, {}};
        if (last.first != cell)
            last = {cell, Time::fromDays(cell).toUtcText(3).toStdString()};
        return last.second;
    }
    const int digits = type == Type::Whole || type == Type::Flag ? 0 : decimals;
    std::array<char, 330> text; // NOLINT(cppcoreguidelines-pro-type-member-init)
    const auto format = digits < 0 ? std::chars_format::general : std::chars_format::fixed;
    return {text.data(),
            std::to_chars(text.begin(), text.end(), cell, format, std::abs(digits)).ptr};
}

QVariant Column::figure(std::size_t row) const
{
    if (!std::isfinite(cells[row]))
        return {};
    if (type == Type::Text || type == Type::Utc)
        return QString::fromStdString(text(row));
    return type == Type::Flag    ? QVariant(cells[row] != 0)
           : type == Type::Whole ? QVariant(qint64(cells[row]))
                                 : QVariant(cells[row]);
}

Table Table::of(std::span<const Report> rows, const Report &example)
{
    const auto texts = std::make_shared<std::vector<std::string>>();
    Table table;
    for (const auto &[name, figure] : example) {
        const int type = figure.typeId();
        table.columns.push_back({name,
                                 type == QMetaType::QString    ? Column::Type::Text
                                 : type == QMetaType::Bool     ? Column::Type::Flag
                                 : type == QMetaType::LongLong ? Column::Type::Whole
                                                               : Column::Type::Number,
                                 -15,
                                 {},
                                 [texts](std::size_t index) { return texts->at(index); }});
    }
    for (const Report &row : rows) {
        for (std::size_t i = 0; i < example.size(); ++i) {
            const QVariant &figure = row.at(i).second;
            const bool isText = table.columns[i].type == Column::Type::Text;
            table.columns[i].cells.push_back(!isKnownFigure(figure) ? NAN
                                             : isText               ? double(texts->size())
                                                                    : figure.toDouble());
            if (isText)
                texts->push_back(figure.toString().toStdString());
        }
    }
    return table;
}

const Column &Table::operator[](const QString &name) const
{
    const auto found = std::ranges::find(columns, name, &Column::name);
    Q_ASSERT(found != columns.end());
    return *found;
}

Report Table::row(std::size_t index) const
{
    Report report;
    for (const Column &column : columns)
        report.emplace_back(column.name, column.figure(index));
    return report;
}

void Table::append(const Table &more)
{
    if (columns.empty()) {
        columns = more.columns;
        return;
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const Column &next = more.columns.at(i);
        columns[i].cells.insert(columns[i].cells.end(), next.cells.begin(), next.cells.end());
        columns[i].textOf = next.textOf;
    }
}

} // namespace tellurion
