#pragma once

#include "ui/render/gl.h"

namespace tellurion {

/// The one mesh that every patch of every terrain is an instance of.
class PatchMesh {
public:
    PatchMesh();

    /// Draws the patches that the selection kernel wrote into a GL buffer, with no read-back.
    void draw(GLuint selection, std::size_t tiles) const;

private:
    GlBuffer m_indices;
    GlVertexArray m_vertexArray;
};

} // namespace tellurion
