#include "core/io/bodies/row_log.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/text/numbers.h"

#include <algorithm>
#include <cmath>

namespace tellurion {

RowLog::RowLog(QString path, Task &task, bool isStrict, const char *rowWord)
    : m_path(std::move(path)), m_task(task), m_isStrict(isStrict), m_rowWord(rowWord)
{
}

void RowLog::add(Body body)
{
    if (m_bodies.rows.size() == maxBodies)
        throw Error(QString("%1: the file has more than %2 bodies, the limit. Split it.")
                        .arg(m_path, QString::number(maxBodies)));
    m_bodies.rows.push_back(std::move(body));
}

void RowLog::skip(std::size_t row, const QString &problem)
{
    if (m_skippedCount++ == 0)
        m_firstProblem = QString("%1 %2: ").arg(m_rowWord).arg(row) + problem;
    if (m_isStrict)
        throw Error(m_path + ": " + m_firstProblem + ". Without --strict the row is skipped.");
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
        return centerIndex(m_bodies, name);
    } catch (const Error &error) {
        throw Error(m_path + ": " + error.message());
    }
}

void RowLog::warn(const QString &text) const
{
    m_task.warn(m_path + ": " + text);
}

Bodies RowLog::finish()
{
    if (m_bodies.rows.empty())
        throw Error(m_path + ": the file has no usable row"
                    + (m_skippedCount > 0 ? " (" + m_firstProblem + ")." : "."));
    if (m_skippedCount > 0)
        warn(QString("%1 skipped as unreadable (%2%3); --strict makes this an error.")
                 .arg(m_skippedCount == 1 ? "1 row was"
                                          : QString("%1 rows were").arg(m_skippedCount),
                      m_skippedCount == 1 ? "" : "the first is ", m_firstProblem));
    return std::move(m_bodies);
}

std::uint16_t centerIndex(Bodies &bodies, const QString &name)
{
    static const QStringList barycenters{"barycenter",
                                         "barycentre",
                                         "barycentric",
                                         "ssb",
                                         "0",
                                         "solar system barycenter",
                                         "solar system barycentre"};
    static const QStringList suns{"sun", "heliocentric", "10"};
    const QString plain = name.simplified();
    if (barycenters.contains(plain, Qt::CaseInsensitive))
        return Bodies::barycenter;
    if (suns.contains(plain, Qt::CaseInsensitive))
        return Bodies::sun;
    const QString body = plain.compare("geocentric", Qt::CaseInsensitive) == 0 ? "Earth" : plain;
    const auto known = std::find(bodies.centers.begin(), bodies.centers.end(), body);
    const auto index = std::size_t(known - bodies.centers.begin());
    if (index == std::numeric_limits<std::uint16_t>::max())
        throw Error("the rows name more than 65,535 different centres.");
    if (known == bodies.centers.end())
        bodies.centers.push_back(body);
    return std::uint16_t(index);
}

bool holdsOwnSun(const Bodies &bodies)
{
    return std::any_of(bodies.rows.begin(), bodies.rows.end(), [](const Body &body) {
        return body.gm > 0 && body.name.compare("Sun", Qt::CaseInsensitive) == 0;
    });
}

bool isFiniteState(const State &state)
{
    for (int axis = 0; axis < 3; ++axis) {
        if (!std::isfinite(state.position[axis]) || !std::isfinite(state.velocity[axis]))
            return false;
    }
    return true;
}

} // namespace tellurion
