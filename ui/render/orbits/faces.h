#pragma once

#include "core/base/job.h"
#include "core/sky/rotation.h"
#include "ui/render/frame.h"
#include "ui/render/gl.h"

#include <QImage>

namespace tellurion {

/// The pictures of the Earth and the Moon, in longitude from 180° W and latitude from the north.
class Faces {
public:
    explicit Faces(Wake wake) : m_wake(std::move(wake)) {}

    /// Starts reading them, and uploads them once they are read. At Quality::Final it waits.
    void load(const Frame &frame);
    bool isBusy() const { return m_reading.has_value(); }
    /// 0 if the body has none, or not yet.
    GLuint textureOf(std::optional<RotatingBody> body) const;

private:
    using Pictures = std::map<RotatingBody, QImage>;

    Wake m_wake;
    bool m_isStarted = false;
    std::optional<Job<Pictures>> m_reading;
    std::map<RotatingBody, GlTexture> m_textures;
};

} // namespace tellurion
