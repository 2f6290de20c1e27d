#pragma once

#include <QObject>

#include <deque>
#include <functional>
#include <mutex>

namespace tellurion {

/// Takes calls from any thread, and makes them in order on its own. A queued Qt call would do, but
/// ThreadSanitizer cannot see the lock that guards it.
class Inbox : public QObject {
    Q_OBJECT

public:
    void post(std::function<void()> call)
    {
        const std::scoped_lock lock(m_mutex);
        m_calls.push_back(std::move(call));
        QMetaObject::invokeMethod(this, "makeNextCall", Qt::QueuedConnection);
    }

private:
    Q_INVOKABLE void makeNextCall()
    {
        std::unique_lock lock(m_mutex);
        const std::function<void()> call = std::move(m_calls.front());
        m_calls.pop_front();
        lock.unlock();
        call();
    }

    std::mutex m_mutex;
    std::deque<std::function<void()>> m_calls;
};

} // namespace tellurion
