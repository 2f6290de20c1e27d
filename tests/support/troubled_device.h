#pragma once

#include "backends/device_list.h"
#include "backends/gl_interop.h"

#include <functional>

namespace tellurion::test {

/// A real device, but that a function sees each call first, and may throw.
class TroubledDevice : public Device {
public:
    /// `call` is "allocate", "copy" and so on, or a kernel's name; `run` does a launch or a call.
    using Trouble = std::function<void(const char *call, const std::function<void()> &run)>;

    TroubledDevice(const DeviceInfo &info, std::shared_ptr<Device> real, Trouble trouble = {})
        : Device(info), m_real(std::move(real)),
          m_trouble(trouble ? std::move(trouble) : [](const char *, const auto &run) { run(); })
    {
    }

    std::unique_ptr<PinnedMemory> allocatePinned(std::size_t bytes) override
    {
        m_trouble("allocatePinned", [] {});
        return m_real->allocatePinned(bytes);
    }
    void prepare(const char *kernel) override { m_real->prepare(kernel); }
    std::unique_ptr<GlInterop> createGlInterop() override { return m_real->createGlInterop(); }

private:
    class TroubledQueue : public Queue {
    public:
        TroubledQueue(std::unique_ptr<Queue> real, Trouble trouble)
            : m_real(std::move(real)), m_trouble(std::move(trouble))
        {
        }

        void write(Buffer &target, std::size_t offset, const void *source,
                   std::size_t bytes) override
        {
            m_trouble("write", [&] { m_real->write(target, offset, source, bytes); });
        }
        void read(const Buffer &source, std::size_t offset, void *target,
                  std::size_t bytes) override
        {
            m_trouble("read", [&] { m_real->read(source, offset, target, bytes); });
        }
        void copy(const Buffer &source, std::size_t from, Buffer &target, std::size_t to,
                  std::size_t bytes) override
        {
            m_trouble("copy", [&] { m_real->copy(source, from, target, to, bytes); });
        }
        void zero(Buffer &target, std::size_t offset, std::size_t bytes) override
        {
            m_trouble("zero", [&] { m_real->zero(target, offset, bytes); });
        }
        void finish() override
        {
            m_trouble("finish", [&] { m_real->finish(); });
        }
        std::vector<KernelTime> takeTimes() override { return m_real->takeTimes(); }

    private:
        void enqueue(const Launch &launch, std::span<const KernelArgument> arguments) override
        {
            struct Access : Queue {
                using Queue::enqueue;
            };
            m_trouble(launch.kernel, [&] { (*m_real.*&Access::enqueue)(launch, arguments); });
        }

        std::unique_ptr<Queue> m_real;
        Trouble m_trouble;
    };

    std::unique_ptr<Queue> makeQueue(Priority priority) override
    {
        return std::make_unique<TroubledQueue>(m_real->createQueue(priority), m_trouble);
    }
    std::unique_ptr<Buffer> tryAllocate(std::size_t bytes) override
    {
        m_trouble("allocate", [] {});
        return m_real->allocate(bytes);
    }

    std::shared_ptr<Device> m_real;
    Trouble m_trouble;
};

} // namespace tellurion::test
