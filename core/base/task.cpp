#include "core/base/task.h"

#include "core/base/error.h"

#ifdef __SANITIZE_THREAD__
#include <tbb/global_control.h>

// ThreadSanitizer cannot see how TBB's threads hand over work, so loops run on the calling thread.
const tbb::global_control serialLoops(tbb::global_control::max_allowed_parallelism, 1);
#endif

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
