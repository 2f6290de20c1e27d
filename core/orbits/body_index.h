#pragma once

#include <QtGlobal>

#include <compare>
#include <cstddef>

namespace tellurion {

/// A body of a SolarSystem: one of its massive bodies, or one of its small ones. The massive ones
/// sort first, and the default is the Sun.
class BodyIndex {
public:
    constexpr BodyIndex() = default;
    static constexpr BodyIndex ofMassive(std::size_t index) { return {false, index}; }
    static constexpr BodyIndex ofSmall(std::size_t index) { return {true, index}; }

    bool isMassive() const { return !m_isSmall; }
    bool isSun() const { return *this == BodyIndex(); }
    /// Its index in the Ephemeris.
    std::size_t massive() const
    {
        Q_ASSERT(!m_isSmall);
        return m_index;
    }
    /// Its index in a StateBuffer.
    std::size_t small() const
    {
        Q_ASSERT(m_isSmall);
        return m_index;
    }

    auto operator<=>(const BodyIndex &) const = default;

private:
    constexpr BodyIndex(bool isSmall, std::size_t index) : m_isSmall(isSmall), m_index(index) {}

    bool m_isSmall = false;
    std::size_t m_index = 0;
};

} // namespace tellurion
