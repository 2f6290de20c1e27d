#include "core/base/task.h"

#include "core/base/error.h"

namespace tellurion {

void Task::report(const QString &stage, double fraction)
{
    throwIfCancelled();
    const std::lock_guard lock(m_mutex);
    m_progress = {stage, fraction};
    if (m_listeners.progress)
        m_listeners.progress(m_progress);
}

Task::Progress Task::progress() const
{
    const std::lock_guard lock(m_mutex);
    return m_progress;
}

void Task::warn(const QString &warning)
{
    const std::lock_guard lock(m_mutex);
    if (m_warnings.contains(warning))
        return;
    m_warnings.append(warning);
    if (m_listeners.warning)
        m_listeners.warning(warning);
}

QStringList Task::warnings() const
{
    const std::lock_guard lock(m_mutex);
    return m_warnings;
}

void Task::throwIfCancelled() const
{
    if (m_cancelled)
        throw Cancelled();
}

} // namespace tellurion
