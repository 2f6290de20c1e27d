#pragma once

#include <QString>

#include <stdexcept>

namespace tellurion {

/// A failure that the user can act on. The message names the file, the place, what was found and
/// what would work. Commands print it and exit with status 1; the window shows it inline.
class Error : public std::runtime_error {
public:
    explicit Error(const QString &message) : std::runtime_error(message.toStdString()) {}
    QString message() const { return QString::fromUtf8(what()); }
    /// Whether another device may do better.
    bool isOfDevice() const { return m_isOfDevice; }

protected:
    bool m_isOfDevice = false;
};

/// A wrong flag, argument or setting: exit status 2.
class UsageError : public Error {
public:
    using Error::Error;
};

/// A call to a device has failed.
class DeviceError : public Error {
public:
    explicit DeviceError(const QString &message) : Error(message) { m_isOfDevice = true; }
};

class OutOfDeviceMemory : public DeviceError {
public:
    using DeviceError::DeviceError;
};

/// Unwinds work that the user has cancelled.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

} // namespace tellurion
