#pragma once

#include "app/command.h"
#include "app/terminal.h"
#include "backends/device_list.h"
#include "backends/shared_device.h"
#include "core/base/limits.h"
#include "core/base/share.h"
#include "core/base/task.h"
#include "core/io/load.h"
#include "core/measure/grid_windows.h"
#include "core/settings/settings.h"
#include "operations/open.h"

#include <QCommandLineParser>

namespace tellurion {

class GlContext;

/// One run of a command: its arguments, and what every command needs. Wrong usage throws
/// UsageError.
class Invocation {
public:
    /// `arguments` come after the command's name.
    Invocation(const Command &command, const QStringList &arguments);
    ~Invocation();

    /// The words that are no flag's value.
    QStringList operands() const;
    /// The same as files to load, each with the --crs, --layer and so on that follow it.
    const std::vector<FileRequest> &fileRequests() const { return m_operands; }
    /// With the settings of --set after those of a session.
    OpenedBodies openBodies(const std::vector<FileRequest> &files);
    /// Every value of a flag whose value is named FILE or OTHER, with the overrides after each.
    std::vector<FileRequest> fileValues(const QString &flag) const
    {
        return m_fileValues.value(flag);
    }

    bool has(const QString &flag) const { return m_parser.isSet(flag); }
    /// Empty if the flag is absent.
    QString text(const QString &flag) const { return m_parser.value(flag); }
    QString required(const QString &flag) const;
    /// Any finite number: its request knows the range.
    std::optional<double> number(const QString &flag) const;
    std::optional<double> number(const Limits &limits) const;
    /// In days. "10m", "1h" and "30d" have their units.
    std::optional<double> step(const QString &flag) const;
    std::optional<QStringList> list(const QString &flag) const;
    /// X,Y, and X,Y:X,Y.
    std::optional<MapPoint> point(const QString &flag) const;
    std::optional<MapRegion> pointPair(const QString &flag) const;
    /// Of --part.
    Share share() const;
    /// A path with one of these suffixes, "-" if the first is csv, or empty text.
    QString output(const QString &flag, const QStringList &suffixes) const;
    std::optional<qint64> integer(const QString &flag, qint64 minimum, qint64 maximum) const;
    std::optional<Time> time(const QString &flag) const;
    /// Two whole numbers with `separator` between: 1920x1080, 0:100, 3/16.
    std::optional<std::pair<qint64, qint64>> integerPair(const QString &flag,
                                                         QChar separator) const;

    /// What --set gave.
    const Settings &settings() const { return m_settings; }
    /// Warnings and, on a terminal, progress go to standard error. SIGINT and SIGTERM cancel it.
    Task &task() { return m_task; }

    QString deviceChoice() const;
    QString orbitDeviceChoice() const
    {
        return has("orbit-device") ? text("orbit-device") : "auto";
    }
    SharedDevice::TransferChoice transferChoice() const;
    /// The device of --device; for fp64, that of --orbit-device if it is given.
    std::shared_ptr<Device> openDevice(Precision precision);
    /// A GL context, made and made current on first use: GLX with a display, else EGL.
    GlContext &glContext();

    QString helpText() const;

private:
    void findOperands(const QStringList &arguments);

    const Command &m_command;
    std::vector<Flag> m_flags;
    QCommandLineParser m_parser;
    std::vector<FileRequest> m_operands;
    QMap<QString, std::vector<FileRequest>> m_fileValues;
    Settings m_settings;
    Task m_task;
    std::unique_ptr<GlContext> m_glContext;
};

/// The command's own flags, then those that its switches bring.
std::vector<Flag> flagsOf(const Command &command);

} // namespace tellurion
