#pragma once

#include <QTimer>

#include <functional>

namespace tellurion {

/// A member of `owner` that calls a function once, some time after it was last started.
class Delay : public QTimer {
public:
    Delay(QObject &owner, int milliseconds, const std::function<void()> &run) : QTimer(&owner)
    {
        setSingleShot(true);
        setInterval(milliseconds);
        connect(this, &QTimer::timeout, &owner, run);
    }

    /// Unlike start(), it does not put off a call that is due.
    void startIfIdle()
    {
        if (!isActive())
            start();
    }
};

} // namespace tellurion
