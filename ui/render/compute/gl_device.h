#pragma once

#include "ui/render/compute/kernel_shader.h"

namespace tellurion {

class GlTimer;

/// The current GL context as a device, whose kernels are compute shaders. Unlike other devices it
/// serves only that context's thread, and only the programs that draw terrain. Each launch ends a
/// lap of the timer.
class GlDevice : public Device {
public:
    /// `definitions` is put before each kernel's text.
    explicit GlDevice(GlTimer &timer, QByteArray definitions = {});

    /// Does nothing: a shader's lanes are part of it, so it is built at its first launch.
    void prepare(const char *) override {}
    std::unique_ptr<PinnedMemory> allocatePinned(std::size_t bytes) override;
    std::unique_ptr<GlInterop> createGlInterop() override;

private:
    class GlQueue;

    std::unique_ptr<Queue> makeQueue(Priority priority) override;
    std::unique_ptr<Buffer> tryAllocate(std::size_t bytes) override;

    GlTimer &m_timer;
    QByteArray m_definitions;
    std::map<std::pair<QByteArray, int>, KernelShader> m_shaders; ///< by kernel and lanes
};

} // namespace tellurion
