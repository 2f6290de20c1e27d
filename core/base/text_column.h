#pragma once

#include "core/base/large_memory.h"

#include <QString>

#include <string>
#include <string_view>
#include <vector>

namespace tellurion {

/// Many short texts in one block of UTF-8.
class TextColumn {
public:
    std::size_t size() const { return m_ends.size(); }
    std::size_t bytes() const { return m_bytes.size(); }

    /// Valid until the column grows.
    std::string_view operator[](std::size_t row) const
    {
        const std::size_t start = row == 0 ? 0 : m_ends[row - 1];
        return {m_bytes.data() + start, m_ends[row] - start};
    }
    QString text(std::size_t row) const
    {
        return QString::fromUtf8((*this)[row].data(), qsizetype((*this)[row].size()));
    }

    void reserve(std::size_t rows, std::size_t bytes = 0)
    {
        reserveLarge(m_ends, rows);
        m_bytes.reserve(bytes);
        preferHugePages(m_bytes.data(), bytes);
    }
    void push_back(std::string_view utf8)
    {
        m_bytes += utf8;
        m_ends.push_back(m_bytes.size());
    }

    bool operator==(const TextColumn &) const = default;

private:
    std::string m_bytes;
    std::vector<std::size_t> m_ends;
};

} // namespace tellurion
