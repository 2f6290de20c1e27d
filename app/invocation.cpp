#include "app/invocation.h"

#include "app/terminal.h"
#include "core/base/error.h"
#include "core/io/hdf5.h"
#include "ui/render/gl_context.h"

#include <cmath>

namespace tellurion {
namespace {

std::vector<Flag> overrideFlags()
{
    return {
        {{"z-unit"}, "UNIT", "The unit of the heights in the file before this flag: m, ft, km."},
        {{"cell-size"}, "M[,M]", "The size of a cell, in metres, in the file before this flag."},
        {{"nodata"}, "VALUE", "The value that marks missing data in the file before this flag."},
        {{"crs"}, "CRS", "The coordinate system of the file before this flag: EPSG:32610."},
    };
}

const Flag *findFlag(const std::vector<Flag> &flags, const QString &name)
{
    const auto found = std::find_if(flags.begin(), flags.end(),
                                    [&](const Flag &flag) { return flag.names.contains(name); });
    return found == flags.end() ? nullptr : &*found;
}

QString dashed(const QString &flag)
{
    return (flag.size() == 1 ? "-" : "--") + flag;
}

UsageError badValue(const QString &flag, const QString &value, const QString &expected)
{
    return UsageError(QString("%1 takes %2, not \"%3\".").arg(dashed(flag), expected, value));
}

} // namespace

std::vector<Flag> flagsOf(const Command &command)
{
    std::vector<Flag> flags = command.flags;
    if (command.readsFiles) {
        const std::vector<Flag> overrides = overrideFlags();
        flags.insert(flags.end(), overrides.begin(), overrides.end());
        flags.push_back({{"follow-links"}, "", "Follow HDF5 links that leave a file's folder."});
    }
    if (command.runsKernels) {
        flags.push_back({{"device"}, "DEVICE", "auto, cpu, cuda[:N] or opencl[:N]."});
        flags.push_back(
            {{"transfer"}, "MODE", "auto, or staged to copy results through the host."});
        flags.push_back({{"set"}, "KEY=VALUE", "Set a setting; `tellurion settings` lists them."});
    }
    flags.push_back({{"h", "help"}, "", "Show this help."});
    return flags;
}

Invocation::Invocation(const Command &command, const QStringList &arguments)
    : m_command(command), m_flags(flagsOf(command)), m_task(terminalListeners())
{
    for (const Flag &flag : m_flags)
        m_parser.addOption({flag.names, flag.help, flag.valueName});
    if (!m_parser.parse(QStringList("tellurion") + arguments))
        throw UsageError(m_parser.errorText());
    findOperands(arguments);
    if (command.readsFiles)
        hdf5::allowLinksOutsideFolder(has("follow-links"));
    if (!command.runsKernels)
        return;
    transferChoice();
    for (const QString &assignment : m_parser.values("set")) {
        if (!assignment.contains('='))
            throw badValue("set", assignment, "KEY=VALUE");
        m_settings.set(assignment.section('=', 0, 0).trimmed(), assignment.section('=', 1));
    }
}

Invocation::~Invocation() = default;

// QCommandLineParser forgets the order of flags among operands, on which overrides depend.
void Invocation::findOperands(const QStringList &arguments)
{
    const std::vector<Flag> overrides = overrideFlags();
    QString precedingFlag;
    Operand *last = nullptr;
    bool flagsEnded = false;
    for (qsizetype i = 0; i < arguments.size(); ++i) {
        const QString &word = arguments[i];
        if (flagsEnded || !word.startsWith('-') || word == "-") {
            last = &m_operands.emplace_back(Operand{word, precedingFlag, {}});
            continue;
        }
        flagsEnded = word == "--";
        const QString name = word.section('=', 0, 0).mid(word.startsWith("--") ? 2 : 1);
        const Flag *flag = findFlag(m_flags, name);
        if (!flag || flag->valueName.isEmpty())
            continue;
        const QString value = word.contains('=') ? word.section('=', 1) : arguments.value(++i);
        if (!findFlag(overrides, name)) {
            precedingFlag = name;
            if (flag->valueName.startsWith("FILE") || flag->valueName.startsWith("OTHER"))
                last = &m_fileValues[name].emplace_back(Operand{value, name, {}});
        } else if (last) {
            last->overrides.insert(name, value);
        } else {
            throw UsageError(dashed(name)
                             + " applies to the file before it; put it after the file.");
        }
    }
}

std::vector<FileRequest> Invocation::fileRequests() const
{
    std::vector<FileRequest> requests;
    requests.reserve(m_operands.size());
    for (const Operand &operand : m_operands)
        requests.push_back({operand.text, operand.overrides});
    return requests;
}

QString Invocation::required(const QString &flag) const
{
    if (!has(flag))
        throw UsageError(QString("%1 needs %2.").arg(m_command.name, dashed(flag)));
    return text(flag);
}

std::optional<double> Invocation::number(const QString &flag, double minimum, double maximum) const
{
    if (!has(flag))
        return {};
    bool isNumber = false;
    const double value = text(flag).toDouble(&isNumber);
    if (!isNumber || !(value >= minimum && value <= maximum))
        throw badValue(flag, text(flag),
                       QString("a number from %1 to %2").arg(minimum).arg(maximum));
    return value;
}

std::optional<qint64> Invocation::integer(const QString &flag, qint64 minimum, qint64 maximum) const
{
    if (!has(flag))
        return {};
    bool isInteger = false;
    const qint64 value = text(flag).toLongLong(&isInteger);
    if (!isInteger || value < minimum || value > maximum) {
        throw badValue(flag, text(flag),
                       QString("a whole number from %1 to %2").arg(minimum).arg(maximum));
    }
    return value;
}

std::optional<Time> Invocation::time(const QString &flag) const
{
    if (!has(flag))
        return {};
    const std::optional<Time> value = Time::parse(text(flag));
    if (!value)
        throw badValue(flag, text(flag), "a UTC date such as 2029-04-13T21:46, or JD2461041.5");
    return value;
}

std::optional<std::pair<qint64, qint64>> Invocation::integerPair(const QString &flag,
                                                                 QChar separator) const
{
    if (!has(flag))
        return {};
    const QStringList parts = text(flag).toLower().split(separator);
    bool hasFirst = false;
    bool hasSecond = false;
    const std::pair pair(parts.front().toLongLong(&hasFirst), parts.back().toLongLong(&hasSecond));
    if (parts.size() != 2 || !hasFirst || !hasSecond || pair.first < 0 || pair.second < 0)
        throw badValue(flag, text(flag), findFlag(m_flags, flag)->valueName + " in whole numbers");
    return pair;
}

QString Invocation::deviceChoice() const
{
    return has("device") ? text("device") : "auto";
}

SharedDevice::TransferChoice Invocation::transferChoice() const
{
    if (!has("transfer") || text("transfer") == "auto")
        return SharedDevice::TransferChoice::Auto;
    if (text("transfer") != "staged")
        throw badValue("transfer", text("transfer"), "auto or staged");
    return SharedDevice::TransferChoice::Staged;
}

std::shared_ptr<Device> Invocation::openDevice(Precision precision)
{
    return tellurion::openDevice(deviceChoice(), precision, m_task);
}

GlContext &Invocation::glContext()
{
    Q_ASSERT(m_command.needsGl);
    if (!m_glContext)
        m_glContext = GlContext::create();
    return *m_glContext;
}

QString Invocation::helpText() const
{
    QString text = QString("Usage: tellurion %1").arg(m_command.name + ' ' + m_command.arguments);
    text = text.simplified() + "\n\n" + m_command.summary + "\n\nFlags:";
    for (const Flag &flag : m_flags) {
        QStringList names;
        for (const QString &name : flag.names)
            names << dashed(name);
        text +=
            QString("\n  %1 %2").arg(names.join(", ") + ' ' + flag.valueName, -28).arg(flag.help);
    }
    return text;
}

} // namespace tellurion
