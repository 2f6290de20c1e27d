#pragma once

#include "app/command.h"
#include "app/terminal.h"
#include "backends/device_list.h"
#include "backends/shared_device.h"
#include "core/base/task.h"
#include "core/io/load.h"
#include "core/settings/settings.h"
#include "operations/open.h"
#include "operations/run.h"

#include <QCommandLineParser>

namespace tellurion {

class GlContext;

/// One run of a command: its arguments, and what every command needs. Wrong usage throws
/// UsageError.
class Invocation {
public:
    /// `arguments` come after the command's name.
    Invocation(const Command &command, QStringList arguments);
    ~Invocation();

    /// The words that are no flag's value.
    QStringList operands() const;
    /// The same as files to load, each with the --crs, --layer and so on that follow it.
    const std::vector<FileRequest> &fileRequests() const { return m_operands; }
    /// Every file that a flag names, with the overrides after each.
    std::vector<FileRequest> fileValues(const QString &flag) const
    {
        return m_fileValues.value(flag);
    }

    bool has(const QString &flag) const { return m_parser.isSet(flag); }
    /// Empty if the flag is absent.
    QString text(const QString &flag) const { return m_parser.value(flag); }
    QString required(const QString &flag) const;
    std::optional<double> number(const QString &flag, double minimum, double maximum) const;
    std::optional<qint64> integer(const QString &flag, qint64 minimum, qint64 maximum) const;

    /// What --set gave.
    const Assignments &assignments() const { return m_assignments; }
    const Settings &settings() const { return m_assignments.settings; }
    /// Warnings and, on a terminal, progress go to standard error. SIGINT and SIGTERM cancel it.
    Task &task() { return m_task; }

    /// What --device, --orbit-device and --transfer gave.
    const Environment &environment() const { return m_environment; }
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
    Assignments m_assignments;
    Environment m_environment{.mayUseDisplay = true};
    Task m_task;
    std::unique_ptr<GlContext> m_glContext;
};

/// The command's own flags, then those that its switches bring.
std::vector<Flag> flagsOf(const Command &command);

} // namespace tellurion
