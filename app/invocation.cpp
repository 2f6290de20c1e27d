#include "app/invocation.h"

#include "app/terminal.h"
#include "core/base/error.h"
#include "core/io/hdf5/hdf5.h"
#include "operations/operation.h"
#include "ui/render/gl_context.h"

#include <QFileInfo>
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
        {{"as"},
         "KIND",
         "Take the file before this flag as terrain, values, image, vectors or points."},
        {{"columns"},
         "X,Y[,Z]",
         "The coordinates and the value of the points in the file before this flag."},
        {{"keep"},
         "COLUMN=LOW,HIGH",
         "Only those points of the file before this flag. It repeats."},
        {{"step"}, "N", "Read one step of the time axis, from 0, of the file before this flag."},
        {{"slice"},
         "DIM=N",
         "Read index N along another dimension of the file before this flag. It repeats."},
        {{"layer"}, "KEY=VALUE", "Set layer.KEY for the file before this flag."},
    };
}

const Flag *findFlag(const std::vector<Flag> &flags, const QString &name)
{
    const auto found = std::find_if(flags.begin(), flags.end(),
                                    [&](const Flag &flag) { return flag.names.contains(name); });
    return found == flags.end() ? nullptr : &*found;
}

UsageError badValue(const QString &flag, const QString &value, const QString &expected)
{
    return UsageError(QString("%1 takes %2, not \"%3\".").arg(dashed(flag), expected, value));
}

} // namespace

QString dashed(const QString &flag)
{
    return (flag.size() == 1 ? "-" : "--") + flag;
}

QStringList Flag::dashedNames() const
{
    QStringList all;
    std::ranges::transform(names, std::back_inserter(all), dashed);
    return all;
}

QStringList Command::usages() const
{
    QStringList lines;
    for (const QString &way : arguments.split('\n'))
        lines << ("tellurion " + name + ' ' + way).simplified();
    return lines;
}

std::vector<Flag> flagsOf(const Command &command)
{
    std::vector<Flag> flags = command.flags;
    if (command.readsFiles) {
        std::ranges::copy(overrideFlags(), std::back_inserter(flags));
        flags.push_back({{"follow-links"}, "", "Let a file refer to data outside its folder."});
        flags.push_back({{"strict"}, "", "Fail on a row of bodies that cannot be read."});
    }
    if (command.runsKernels) {
        flags.push_back({{"device"}, "DEVICE", "auto, cpu, cuda[:N] or opencl[:N]."});
        flags.push_back({{"orbit-device"},
                         "DEVICE",
                         "Another device for orbits, such as the CPU of a laptop."});
        flags.push_back(
            {{"transfer"}, "MODE", "auto, or staged to copy results through the host."});
        flags.push_back({{"set"},
                         "KEY=VALUE",
                         "Set a setting or OPERATION.PARAMETER; `tellurion settings` lists them."});
    }
    flags.push_back({{"h", "help"}, "", "Show this help."});
    return flags;
}

Invocation::Invocation(const Command &command, QStringList arguments)
    : m_command(command), m_flags(flagsOf(command)), m_task(terminalListeners())
{
    for (const Flag &flag : m_flags)
        m_parser.addOption({flag.names, flag.help, flag.valueName});
    if (const QString first = arguments.value(0); command.startsWithText && first.startsWith('-')
                                                  && !first.startsWith("--")
                                                  && !findFlag(m_flags, first.mid(1)))
        arguments.front().prepend(' ');
    if (!m_parser.parse(QStringList("tellurion") + arguments))
        throw UsageError(m_parser.errorText());
    findOperands(arguments);
    if (command.readsFiles)
        hdf5::allowLinksOutsideFolder(has("follow-links"));
    if (!command.runsKernels)
        return;
    if (has("transfer") && text("transfer") != "auto" && text("transfer") != "staged")
        throw badValue("transfer", text("transfer"), "auto or staged");
    m_environment.isStaged = text("transfer") == "staged";
    m_environment.device = has("device") ? text("device") : "auto";
    m_environment.orbitDevice = has("orbit-device") ? text("orbit-device") : "auto";
    for (const QString &assignment : m_parser.values("set")) {
        if (!assignment.contains('='))
            throw badValue("set", assignment, "KEY=VALUE");
        const QString key = assignment.section('=', 0, 0).trimmed();
        if (key.startsWith("layer."))
            throw UsageError(QString("%1 belongs to one file. Put --layer %2 after that file.")
                                 .arg(key, assignment.section('.', 1)));
        assign(m_assignments, key, assignment.section('=', 1));
    }
}

Invocation::~Invocation() = default;

// QCommandLineParser forgets the order of flags among operands, on which overrides depend.
void Invocation::findOperands(const QStringList &arguments)
{
    const std::vector<Flag> overrides = overrideFlags();
    const bool isStrict = findFlag(m_flags, "strict") && has("strict");
    FileRequest *last = nullptr;
    bool flagsEnded = false;
    for (qsizetype i = 0; i < arguments.size(); ++i) {
        const QString &word = arguments[i];
        if (flagsEnded || !word.startsWith('-') || word == "-") {
            last = &m_operands.emplace_back(FileRequest{word, {}, isStrict});
            continue;
        }
        flagsEnded = word == "--";
        const QString name = word.section('=', 0, 0).mid(word.startsWith("--") ? 2 : 1);
        const Flag *flag = findFlag(m_flags, name);
        if (!flag || flag->valueName.isEmpty())
            continue;
        const QString value = word.contains('=') ? word.section('=', 1) : arguments.value(++i);
        if (!findFlag(overrides, name)) {
            if (flag->namesFile && flag->namesFile(value))
                last = &m_fileValues[name].emplace_back(FileRequest{value});
        } else if (last && name == "layer") {
            if (!value.contains('='))
                throw badValue(name, value, "KEY=VALUE");
            last->layer.insert(value.section('=', 0, 0).trimmed(), value.section('=', 1));
        } else if (last) {
            const bool repeats =
                (name == "slice" || name == "keep") && last->overrides.contains(name);
            last->overrides.insert(name, repeats ? last->overrides[name]
                                                       + (name == "keep" ? ';' : ',') + value
                                                 : value);
        } else {
            throw UsageError(dashed(name)
                             + " applies to the file before it; put it after the file.");
        }
    }
}

QStringList Invocation::operands() const
{
    QStringList words;
    for (const FileRequest &operand : m_operands)
        words << operand.argument;
    return words;
}

QString Invocation::required(const QString &flag) const
{
    if (!has(flag))
        throw UsageError(QString("%1 needs %2.").arg(m_command.name, dashed(flag)));
    return text(flag);
}

std::optional<double> Invocation::number(const QString &flag, double minimum, double maximum) const
{
    const double value = text(flag).toDouble();
    if (has(flag) && !(value >= minimum && value <= maximum))
        throw badValue(flag, text(flag),
                       QString("a number from %1 to %2").arg(minimum).arg(maximum));
    return has(flag) ? std::optional(value) : std::nullopt;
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

SharedDevice::TransferChoice Invocation::transferChoice() const
{
    return m_environment.isStaged ? SharedDevice::TransferChoice::Staged
                                  : SharedDevice::TransferChoice::Auto;
}

std::shared_ptr<Device> Invocation::openDevice(Precision precision)
{
    return tellurion::openDevice(m_environment.deviceFor(precision), precision, m_task);
}

GlContext &Invocation::glContext()
{
    Q_ASSERT(m_command.needsGl);
    if (!m_glContext)
        m_glContext = GlContext::create(GlContext::hasDisplay() ? GlContext::Kind::Any
                                                                : GlContext::Kind::Headless);
    return *m_glContext;
}

QString Invocation::helpText() const
{
    QString text = "Usage: " + m_command.usages().join("\n       ") + "\n\n" + m_command.summary
                   + "\n\nFlags:";
    for (const Flag &flag : m_flags)
        text += QString("\n  %1 %2").arg(flag.synopsis(), -28).arg(flag.help);
    return text;
}

} // namespace tellurion
