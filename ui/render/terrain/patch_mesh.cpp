#include "ui/render/terrain/patch_mesh.h"

#include "backends/kernels/terrain_types.h"

#include <array>
#include <vector>

namespace tellurion {
namespace {

/// Fans of eight triangles, anticlockwise from above where rows run south. Narrow bands keep shared
/// vertices in the GPU's cache.
std::vector<std::uint16_t> patchIndices()
{
    constexpr int bandCells = 8;
    constexpr int row = 64;
    constexpr std::array<int, 9> ring{-row - 1, -1,       row - 1, row,     row + 1,
                                      1,        -row + 1, -row,    -row - 1};
    std::vector<std::uint16_t> indices;
    for (int band = 0; band < PATCH_CELLS; band += bandCells) {
        for (int y = 1; y < PATCH_CELLS; y += 2) {
            for (int x = band + 1; x < band + bandCells; x += 2) {
                for (std::size_t k = 0; k + 1 < ring.size(); ++k) {
                    for (const int offset : {0, ring[k], ring[k + 1]})
                        indices.push_back(std::uint16_t(y * row + x + offset));
                }
            }
        }
    }
    return indices;
}

} // namespace

PatchMesh::PatchMesh() : m_vertexArray(createGlVertexArray())
{
    const std::vector<std::uint16_t> indices = patchIndices();
    m_indices = createGlBuffer(indices.size() * sizeof(indices[0]), indices.data(), 0);
    glVertexArrayElementBuffer(m_vertexArray, m_indices);
    glEnableVertexArrayAttrib(m_vertexArray, 0);
    glVertexArrayAttribIFormat(m_vertexArray, 0, 4, GL_INT, 0);
    glVertexArrayBindingDivisor(m_vertexArray, 0, 1);
}

void PatchMesh::draw(GLuint selection, std::size_t tiles) const
{
    glVertexArrayVertexBuffer(m_vertexArray, 0, selection, 0, sizeof(Patch));
    glBindVertexArray(m_vertexArray);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, selection);
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, nullptr, GLsizei(tiles),
                                sizeof(PatchDraw));
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, 0);
    glVertexArrayVertexBuffer(m_vertexArray, 0, 0, 0, sizeof(Patch));
}

} // namespace tellurion
