#pragma once

#include "core/orbits/bodies.h"
#include "core/text/table_header.h"

#include <string_view>

namespace tellurion {

class Task;

/// Collects the bodies of one file, and accounts for the rows that cannot be read.
class RowLog {
public:
    /// `rowWord` is what a row's number counts in messages: "line" or "row".
    RowLog(QString path, Task &task, bool isStrict, const char *rowWord = "line");
    RowLog(const TextInput &input, bool isStrict, const char *rowWord = "line");

    Bodies &bodies() { return m_bodies; }
    /// Throws Error past Bodies::mostRows.
    void add(const Body &body);
    /// Gives the body its motion, and starts it at the first date of that.
    void add(Body body, const std::shared_ptr<const Motion> &motion);
    /// Throws Error if strict. Does nothing if `problem` is empty.
    void skip(std::size_t row, const QString &problem);
    /// As readTable(), but skips the records whose cells do not line up with the columns.
    void readRows(TextInput &input, const TableHeader &header, const CsvRecordHandler &handler);
    /// A name from a file, with a warning if it is not UTF-8.
    QString name(std::string_view utf8, std::size_t row);
    /// The index of a centre in bodies().centerNames, which gains it if it is new.
    std::uint16_t center(const QString &name);
    void warn(const QString &text) const;
    /// For a parameter of a force that Tellurion does not model.
    void warnOfUnusedForce(const QString &name) const;
    /// For states that lack either, and have no Sun. `remedy` is "columns" or "attributes".
    void warnOfAssumedOrigin(const Bodies &bodies, bool lacksCenter, bool lacksFrame,
                             const char *remedy) const;

    /// Gives one warning for all skipped rows. Throws Error if there is no body.
    Bodies finish();

private:
    QString m_path;
    Task &m_task;
    bool m_isStrict;
    const char *m_rowWord;
    Bodies m_bodies;
    std::size_t m_skippedCount = 0;
    QString m_firstProblem;
    bool m_hasWarnedOfEncoding = false;
};

} // namespace tellurion
