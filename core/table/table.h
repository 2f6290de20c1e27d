#pragma once

#include "core/orbits/time.h"
#include "core/table/report.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <string>

namespace tellurion {

/// Every cell is a double, and NaN where it is empty.
struct Column {
    enum class Type {
        Number,
        Single, ///< a number that a binary file keeps as float32
        Whole,
        Flag,
        Text, ///< an index for `textOf`
        Utc   ///< TDB days from J2000, shown as a date
    };
    /// In UTF-8. Safe from any thread.
    using Texts = std::function<std::string(std::size_t index)>;

    QString name;
    Type type = Type::Number;
    int decimals = -10; ///< in text. Below 0, so many significant digits.
    std::vector<double> cells = {};
    Texts textOf = {};

    /// By the end of its name, as UDUNITS spells it.
    QString unit() const;
    /// As a CSV file has it, but without quotation marks.
    std::string text(std::size_t row) const;
    QVariant figure(std::size_t row) const;
};

/// Any tabular result, or some rows of one.
struct Table {
    /// Its columns have the names and types of `example`.
    static Table of(std::span<const Report> rows, const Report &example);

    std::vector<Column> columns;

    std::size_t rowCount() const { return columns.empty() ? 0 : columns.front().cells.size(); }
    /// A name that it lacks is a bug.
    const Column &operator[](const QString &name) const;
    Report row(std::size_t index) const;
    /// Takes the next rows of a stream.
    void append(const Table &more);
};

/// Takes a table some rows at a time, and at least once. The columns stay the same, and the texts
/// of later rows serve earlier ones too. One call at a time, from any thread. Throws Error.
class TableSink {
public:
    virtual ~TableSink() = default;
    virtual void add(const Table &rows) = 0;
};

/// Makes a table of some rows. A getter is a member or a function of a row.
template<typename Rows>
class Tabulate {
public:
    explicit Tabulate(const Rows &rows) : m_rows(rows) {}

    Tabulate &add(Column column, const auto &get)
    {
        column.cells.resize(std::size(m_rows));
        std::ranges::transform(m_rows, column.cells.begin(),
                               [&](const auto &row) { return cellOf(std::invoke(get, row)); });
        m_table.columns.push_back(std::move(column));
        return *this;
    }
    Tabulate &number(const QString &name, int decimals, const auto &get)
    {
        return add({name, Column::Type::Number, decimals}, get);
    }
    Tabulate &whole(const QString &name, const auto &get)
    {
        return add({name, Column::Type::Whole}, get);
    }
    Tabulate &flag(const QString &name, const auto &get)
    {
        return add({name, Column::Type::Flag}, get);
    }
    Tabulate &text(const QString &name, const auto &getIndex, Column::Texts textOf)
    {
        return add({name, Column::Type::Text, 0, {}, std::move(textOf)}, getIndex);
    }
    Tabulate &utc(const QString &name, const auto &get)
    {
        return add({name, Column::Type::Utc}, get);
    }
    /// jd_tdb and utc.
    Tabulate &dates(const auto &get, int decimals = 8)
    {
        const auto julianDate = [&](const auto &row) { return std::invoke(get, row).julianDate(); };
        return number("jd_tdb", decimals, julianDate).utc("utc", get);
    }

    Table table() { return std::move(m_table); }

private:
    template<typename Value>
    static double cellOf(const Value &value)
    {
        if constexpr (std::is_same_v<Value, Time>)
            return value.days();
        else if constexpr (requires { value.has_value(); })
            return value ? cellOf(*value) : NAN;
        else
            return double(value);
    }

    const Rows &m_rows;
    Table m_table;
};

} // namespace tellurion
