#include "core/io/bodies/row_log.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/orbits/motion.h"
#include "core/text/numbers.h"

namespace tellurion {

RowLog::RowLog(QString path, Task &task, bool isStrict, const char *rowWord)
    : m_path(std::move(path)), m_task(task), m_isStrict(isStrict), m_rowWord(rowWord)
{
}

RowLog::RowLog(const TextInput &input, bool isStrict, const char *rowWord)
    : RowLog(input.path(), input.task(), isStrict, rowWord)
{
}

void RowLog::add(const Body &body)
{
    if (m_bodies.size() == Bodies::mostRows)
        throw Error(QString("%1: the file has more than %2 bodies, the limit. Split it.")
                        .arg(m_path, QString::number(Bodies::mostRows)));
    m_bodies.add(body);
}

void RowLog::add(Body body, const std::shared_ptr<const Motion> &motion)
{
    body.epoch = motion->span().value_or(TimeSpan()).first;
    const Motion::Sample first = motion->at(body.epoch);
    body.state = first.state;
    body.center = center(first.center);
    body.motion = motion;
    add(body);
}

void RowLog::skip(std::size_t row, const QString &problem)
{
    if (problem.isEmpty())
        return;
    if (m_skippedCount++ == 0)
        m_firstProblem = QString("%1 %2: ").arg(m_rowWord).arg(row) + problem;
    if (m_isStrict)
        throw Error(m_path + ": " + m_firstProblem + ". Without ⟦strict⟧ the row is skipped.");
}

void RowLog::readRows(TextInput &input, const TableHeader &header, const CsvRecordHandler &handler)
{
    readTable(input, header, [&](std::span<const std::string> cells, std::size_t line) {
        if (const QString mismatch = header.mismatchOf(cells); !mismatch.isEmpty())
            return skip(line, mismatch);
        handler(cells, line);
    });
}

QString RowLog::name(std::string_view utf8, std::size_t row)
{
    QString text = toQString(utf8);
    if (!m_hasWarnedOfEncoding && text.contains(QChar::ReplacementCharacter)) {
        m_hasWarnedOfEncoding = true;
        warn(QString("%1 %2: a name is not UTF-8, and loses letters. Save the file as UTF-8.")
                 .arg(m_rowWord)
                 .arg(row));
    }
    return text;
}

std::uint16_t RowLog::center(const QString &name)
{
    try {
        return m_bodies.centerIndex(name);
    } catch (const Error &error) {
        throw Error(m_path + ": " + error.message());
    }
}

void RowLog::warn(const QString &text) const
{
    m_task.warn(m_path + ": " + text);
}

void RowLog::warnOfUnusedForce(const QString &name) const
{
    warn(QString("the force parameter %1 is left out, so the orbit will drift from its source's. "
                 "Only A1, A2, A3, their law, DT and AMRAT are applied.")
             .arg(name));
}

void RowLog::warnOfAssumedOrigin(const Bodies &bodies, bool lacksCenter, bool lacksFrame,
                                 const char *remedy) const
{
    if ((lacksCenter || lacksFrame) && !bodies.ownSun())
        warn(QString("the states are taken to be %1%2%3; the %4 center and frame override this.")
                 .arg(lacksCenter ? "about the barycenter" : "",
                      lacksCenter && lacksFrame ? " and " : "", lacksFrame ? "on ICRF axes" : "",
                      remedy));
}

Bodies RowLog::finish()
{
    if (m_bodies.empty())
        throw Error(m_path + ": the file has no usable row"
                    + (m_skippedCount > 0 ? " (" + m_firstProblem + ")." : "."));
    if (m_skippedCount > 0)
        warn(QString("%1 skipped as unreadable (%2%3); ⟦strict⟧ makes this an error.")
                 .arg(m_skippedCount == 1 ? "1 row was"
                                          : QString("%1 rows were").arg(m_skippedCount),
                      m_skippedCount == 1 ? "" : "the first is ", m_firstProblem));
    return std::move(m_bodies);
}

} // namespace tellurion
