#pragma once

#include "backends/device.h"
#include "ui/render/gl.h"

#include <QElapsedTimer>

namespace tellurion {

/// Times OpenGL's work in laps, each from the end of the last, so that they leave nothing out.
class GlTimer {
public:
    GlTimer();

    /// What came before belongs to no lap.
    void start() { lap(nullptr); }
    /// Names the work since the last call. `name` must outlast the times.
    void lap(const char *name);
    bool isEmpty() const { return m_laps.empty(); }
    /// The laps since the last call, in order. Waits for them to end.
    std::vector<KernelTime> take();

private:
    struct Lap {
        const char *name;
        GLint64 endNanoseconds; ///< by m_clock
    };

    bool m_isSoftware;
    QElapsedTimer m_clock;
    std::vector<Lap> m_laps;
    std::vector<GlQuery> m_queries; ///< at least one for each lap, unless they are clocked
};

} // namespace tellurion
