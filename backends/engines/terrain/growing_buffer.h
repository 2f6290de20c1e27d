#pragma once

#include "backends/device.h"

namespace tellurion {

/// Device memory for what changes its size from frame to frame. Growing loses the contents.
class GrowingBuffer {
public:
    explicit GrowingBuffer(Device &device) : m_device(device), m_buffer(device.allocate(256)) {}

    void reserve(Queue &queue, std::size_t bytes)
    {
        if (bytes <= m_buffer->bytes())
            return;
        queue.finish();
        m_buffer = m_device.allocate(256);
        m_buffer = m_device.allocate(
            std::max(bytes, std::min(bytes + bytes / 4, m_device.info().largestBufferBytes)));
    }

    template<typename Element>
    void assign(Queue &queue, const std::vector<Element> &values)
    {
        reserve(queue, values.size() * sizeof(Element));
        if (!values.empty())
            queue.write(*m_buffer, values);
    }

    Buffer &operator*() const { return *m_buffer; }

private:
    Device &m_device;
    std::unique_ptr<Buffer> m_buffer;
};

} // namespace tellurion
