#include "backends/shared_device.h"

#include "core/base/error.h"
#include "core/base/task.h"

#include <GL/gl.h>
#include <GL/glext.h>

#include <numeric>

namespace tellurion {

QString transferName(Transfer transfer)
{
    return std::array{"in-place", "mapped", "staged"}.at(std::size_t(transfer));
}

SharedBuffer::~SharedBuffer()
{
    m_buffer.reset();
    glDeleteBuffers(1, &m_glName);
}

Buffer &SharedBuffer::forKernels()
{
    Q_ASSERT(m_isAcquired);
    return *m_buffer;
}

SharedDevice::SharedDevice(std::shared_ptr<Device> device, TransferChoice choice)
    : m_device(std::move(device)), m_queue(m_device->createQueue(Device::Priority::Interactive)),
      m_reason("staged was asked for")
{
    if (choice == TransferChoice::Auto) {
        try {
            m_interop = m_device->createGlInterop();
            proveSharing();
            m_reason = m_interop->description();
            return;
        } catch (const Error &error) {
            m_interop.reset();
            m_reason = error.message();
            m_hasFallenBack = true;
        }
    }
    proveSharing();
}

SharedDevice::~SharedDevice() = default;

void SharedDevice::warnOfFallback(Task &task) const
{
    if (m_hasFallenBack) {
        task.warn(
            QString("%1 uses the slower staged transfer: %2.").arg(m_device->info().id, m_reason));
    }
}

void SharedDevice::proveSharing()
{
    constexpr std::uint32_t count = 4096;
    constexpr std::uint32_t step = 2654435761U;
    std::vector<std::uint32_t> words(count);
    std::iota(words.begin(), words.end(), 1U);
    const std::unique_ptr<SharedBuffer> buffer = createBuffer(count * sizeof step, words.data());
    acquire(std::array{buffer.get()}, [&] {
        m_queue->launch(Launch::over("writePattern", count), {buffer->forKernels(), count, step});
    });
    glGetNamedBufferSubData(buffer->glName(), 0, GLsizeiptr(buffer->bytes()), words.data());
    for (std::uint32_t i = 0; i < count; ++i) {
        if (words[i] != i + 1 + i * step)
            throw Error("a test pattern that a kernel wrote did not arrive in the GL buffer");
    }
}

std::unique_ptr<SharedBuffer> SharedDevice::createBuffer(std::size_t bytes, const void *contents)
{
    // Drivers refuse to share an empty buffer.
    bytes = std::max(bytes, sizeof(std::uint32_t));
    std::unique_ptr<SharedBuffer> buffer(new SharedBuffer);
    buffer->m_bytes = buffer->m_usedBytes = bytes;
    constexpr GLbitfield mapped =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const bool isMapped = transfer() == Transfer::Mapped;
    const auto size = GLsizeiptr(bytes);
    glCreateBuffers(1, &buffer->m_glName);
    const GLuint name = buffer->m_glName;
    glNamedBufferStorage(name, size, contents,
                         isMapped    ? mapped
                         : m_interop ? 0
                                     : GL_DYNAMIC_STORAGE_BIT);
    GLint64 granted = 0;
    glGetNamedBufferParameteri64v(name, GL_BUFFER_SIZE, &granted);
    if (granted != size)
        throw Error(QString("OpenGL has no room for a buffer of %1 MiB.").arg(bytes >> 20));
    if (!contents && !m_interop)
        glClearNamedBufferData(name, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, nullptr);
    glFinish();

    if (m_interop) {
        void *mapping = isMapped ? glMapNamedBufferRange(name, 0, size, mapped) : nullptr;
        if (isMapped && !mapping)
            throw Error("OpenGL cannot map a buffer");
        buffer->m_buffer = m_interop->wrap(name, mapping, bytes);
        // NVIDIA's OpenGL would upload the zeros, and keep them in the host's memory.
        if (!contents)
            acquire(std::array{buffer.get()}, [&] { m_queue->zero(*buffer->m_buffer, 0, bytes); });
        return buffer;
    }
    buffer->m_buffer = m_device->allocate(bytes);
    if (contents)
        m_queue->write(*buffer->m_buffer, 0, contents, bytes);
    else
        m_queue->zero(*buffer->m_buffer, 0, bytes);
    m_queue->finish();
    return buffer;
}

std::size_t SharedDevice::acquire(std::span<SharedBuffer *const> buffers,
                                  const std::function<void()> &kernels)
{
    std::vector<Buffer *> shared;
    if (m_interop) {
        for (SharedBuffer *buffer : buffers)
            shared.push_back(buffer->m_buffer.get());
    }
    if (!shared.empty())
        m_interop->acquire(*m_queue, shared);
    for (SharedBuffer *buffer : buffers)
        buffer->m_isAcquired = true;
    try {
        kernels();
    } catch (...) {
        release(buffers, shared);
        throw;
    }
    release(buffers, shared);
    return m_interop ? 0 : stage(buffers);
}

void SharedDevice::release(std::span<SharedBuffer *const> buffers, std::span<Buffer *const> shared)
{
    for (SharedBuffer *buffer : buffers)
        buffer->m_isAcquired = false;
    if (!shared.empty())
        m_interop->release(*m_queue, shared);
}

std::size_t SharedDevice::stage(std::span<SharedBuffer *const> buffers)
{
    std::size_t total = 0;
    for (SharedBuffer *buffer : buffers) {
        const std::size_t bytes = std::min(buffer->m_usedBytes, buffer->m_bytes);
        if (bytes == 0)
            continue;
        if (!m_staging || m_staging->bytes().size() < bytes)
            m_staging = m_device->allocatePinned(buffer->m_bytes);
        m_queue->read(*buffer->m_buffer, 0, m_staging->bytes().data(), bytes);
        glNamedBufferSubData(buffer->m_glName, 0, GLsizeiptr(bytes), m_staging->bytes().data());
        total += bytes;
    }
    return total;
}

} // namespace tellurion
