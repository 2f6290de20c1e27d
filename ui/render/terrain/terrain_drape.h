#pragma once

#include "core/base/job.h"
#include "core/base/task.h"
#include "core/io/drape.h"
#include "ui/render/gl.h"

namespace tellurion {

/// The image that is draped over one terrain, read on a worker.
class TerrainDrape {
public:
    /// Starts reading. `wake` is called from the worker when it has ended.
    TerrainDrape(QString path, const GridDescription &grid, Wake wake);

    const QString &path() const { return m_path; }

    /// Uploads the image once it is read, and hands its warnings to `task`.
    void update(bool waits, Task &task);
    bool isBusy() const { return m_reading.has_value(); }
    /// Premultiplied sRGB with mipmaps; 0 while there is none.
    GLuint texture() const { return m_texture; }
    /// Why the image could not be laid on this terrain, if so.
    const QString &failure() const { return m_failure; }

private:
    QString m_path;
    std::optional<Job<DrapeImage>> m_reading;
    bool m_wraps;
    QString m_failure;
    GlTexture m_texture;
};

} // namespace tellurion
