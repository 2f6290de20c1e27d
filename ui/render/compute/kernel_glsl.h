#pragma once

#include <QString>

namespace tellurion {

/// Spells one kernel of a program as a shader's text, with no #version line. Its buffers get the
/// storage bindings from 0 on, and its values are uniform block 0, both in the order of its
/// parameters. resources/shaders/kernel_prelude.glsl says what the program must keep to.
QByteArray glslOfKernel(const QString &treePath, const QString &kernel);

} // namespace tellurion
