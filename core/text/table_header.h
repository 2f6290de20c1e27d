#pragma once

#include "core/text/csv.h"
#include "core/text/text_input.h"

#include <QStringList>

namespace tellurion {

/// The line that names the columns of a table.
struct TableHeader {
    std::size_t line = 0;
    char separator = ',';
    QStringList names; ///< in lower case, with _ for blanks, dots and dashes, and without units
    QStringList units; ///< from "x (km)", "x [km]", "x_km" or a row of units; else empty
    std::size_t unitsLine = 0; ///< of that row, if there is one

    struct Quantity {
        std::size_t column = 0;
        QString unit;
    };

    void addColumn(const QString &title);
    /// The column of the first of these names that the table has.
    std::optional<std::size_t> find(std::initializer_list<const char *> aliases) const;
    /// The same, where a title may also end in its unit, as "i_deg" and "epochMJD_TDB" do.
    std::optional<Quantity> findQuantity(const QStringList &aliases) const;
    /// The column of each of these names, in any letter case.
    std::vector<std::optional<std::size_t>> findEach(std::span<const char *const> titles) const;
    /// Throws Error if one of these names heads two columns.
    void refuseDuplicates(const QStringList &used, const TextInput &input) const;
    /// Whether a record is a comment or a rule, or repeats this header as where files were
    /// concatenated. One such as `#1,…` with this header's count of cells is data.
    bool isRemark(std::span<const std::string> cells) const;
    /// Why a record's cells do not line up with the columns, or empty text.
    QString mismatchOf(std::span<const std::string> cells) const;
};

/// The first line that, split at commas, semicolons, tabs, bars or blanks, has at least `least`
/// of the names. Titles and comments above it are passed over.
std::optional<TableHeader> findTableHeader(std::span<const Line> head, const QStringList &names,
                                           int least);

/// Reads the records under a header, but for its row of units and the remarks.
void readTable(TextInput &input, const TableHeader &header, const CsvRecordHandler &handler);

/// Takes the numbers of one record, and remembers the first that is wrong.
class RecordNumbers {
public:
    RecordNumbers(const TableHeader &header, std::span<const std::string> cells)
        : m_header(header), m_cells(cells)
    {
    }

    /// Empty for a column that the table or the record lacks.
    std::string_view text(std::optional<std::size_t> column) const;
    /// Empty for an empty cell.
    std::optional<double> optional(std::optional<std::size_t> column);
    double required(std::size_t column);
    const QString &problem() const { return m_problem; }

private:
    void complain(std::size_t column, const QString &what);

    const TableHeader &m_header;
    std::span<const std::string> m_cells;
    bool m_hasPoint = false;
    bool m_hasComma = false;
    bool m_mayGroupDigits = false;
    QString m_problem;
};

} // namespace tellurion
