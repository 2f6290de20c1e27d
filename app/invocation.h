#pragma once

#include "app/command.h"
#include "app/terminal.h"
#include "backends/device_list.h"
#include "backends/shared_device.h"
#include "core/base/task.h"
#include "core/io/load.h"
#include "core/scene/settings.h"

#include <QCommandLineParser>

namespace tellurion {

class GlContext;

/// A word that is no flag's value, with what surrounds it on the command line.
struct Operand {
    QString text;
    /// The last flag with a value before it, other than an override: "against" for both b and c in
    /// `measure a --against b c`. Flags are named without dashes.
    QString precedingFlag;
    /// The --z-unit, --cell-size, --nodata and --crs that follow it, by flag name.
    QMap<QString, QString> overrides;
};

/// One run of a command: its arguments, and what every command needs. Wrong usage throws
/// UsageError.
class Invocation {
public:
    /// `arguments` come after the command's name.
    Invocation(const Command &command, const QStringList &arguments);
    ~Invocation();

    const std::vector<Operand> &operands() const { return m_operands; }
    /// The operands, as files to load.
    std::vector<FileRequest> fileRequests() const;
    /// Every value of a flag whose value is named FILE or OTHER, with the overrides after each.
    std::vector<Operand> fileValues(const QString &flag) const { return m_fileValues.value(flag); }

    bool has(const QString &flag) const { return m_parser.isSet(flag); }
    /// Empty if the flag is absent.
    QString text(const QString &flag) const { return m_parser.value(flag); }
    QString required(const QString &flag) const;
    std::optional<double> number(const QString &flag, double minimum, double maximum) const;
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
    SharedDevice::TransferChoice transferChoice() const;
    /// The device of --device.
    std::shared_ptr<Device> openDevice(Precision precision);
    /// A GL context, made and made current on first use: GLX with a display, else EGL.
    GlContext &glContext();

    QString helpText() const;

private:
    void findOperands(const QStringList &arguments);

    const Command &m_command;
    std::vector<Flag> m_flags;
    QCommandLineParser m_parser;
    std::vector<Operand> m_operands;
    QMap<QString, std::vector<Operand>> m_fileValues;
    Settings m_settings;
    Task m_task;
    std::unique_ptr<GlContext> m_glContext;
};

/// The command's own flags, then those that its switches bring.
std::vector<Flag> flagsOf(const Command &command);

} // namespace tellurion
