#include "app/invocation.h"

#include "app/terminal.h"
#include "core/base/error.h"
#include "core/io/hdf5/hdf5.h"
#include "core/text/angles.h"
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
        {{"as"}, "KIND", "Take the file before this flag as terrain, values, image or vectors."},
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

QString dashed(const QString &flag)
{
    return (flag.size() == 1 ? "-" : "--") + flag;
}

std::optional<MapPoint> parsePoint(const QString &text)
{
    constexpr double largest = 1e15;
    const QStringList parts = text.split(',');
    const MapPoint point{parseLongitude(parts.value(0)).value_or(NAN),
                         parseLatitude(parts.value(1)).value_or(NAN)};
    if (parts.size() != 2 || !(std::hypot(point.x, point.y) < largest))
        return {};
    return point;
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
        flags.push_back({{"follow-links"}, "", "Let a file refer to data outside its folder."});
    }
    if (command.runsKernels) {
        flags.push_back({{"device"}, "DEVICE", "auto, cpu, cuda[:N] or opencl[:N]."});
        flags.push_back({{"orbit-device"},
                         "DEVICE",
                         "Another device for orbits, such as the CPU of a laptop."});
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
        const QString key = assignment.section('=', 0, 0).trimmed();
        if (settingSpec(key).scope() == SettingSpec::Scope::Layer)
            throw UsageError(QString("%1 belongs to one file. Put --layer %2 after that file.")
                                 .arg(key, assignment.section('.', 1)));
        m_settings.set(key, assignment.section('=', 1));
    }
    if (findFlag(m_flags, "keep-duplicates") && has("keep-duplicates"))
        m_settings.set(setting::orbitsKeepDuplicates, true);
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
            if (flag->valueName.startsWith("FILE") || flag->valueName.startsWith("OTHER")
                || (flag->valueName.endsWith("VECTORS")
                    && !(flag->valueName.startsWith("X,Y") && value.contains(',')
                         && !QFileInfo::exists(value))))
                last = &m_fileValues[name].emplace_back(FileRequest{value});
        } else if (last && name == "layer") {
            if (!value.contains('='))
                throw badValue(name, value, "KEY=VALUE");
            last->layer.insert(value.section('=', 0, 0).trimmed(), value.section('=', 1));
        } else if (last) {
            const bool repeats = name == "slice" && last->overrides.contains(name);
            last->overrides.insert(name, repeats ? last->overrides[name] + ',' + value : value);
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

OpenedBodies Invocation::openBodies(const std::vector<FileRequest> &files)
{
    OpenedBodies opened = tellurion::openBodies(files, m_task);
    opened.settings.overlay(m_settings);
    return opened;
}

QString Invocation::required(const QString &flag) const
{
    if (!has(flag))
        throw UsageError(QString("%1 needs %2.").arg(m_command.name, dashed(flag)));
    return text(flag);
}

std::optional<double> Invocation::number(const QString &flag) const
{
    if (!has(flag))
        return {};
    bool isNumber = false;
    const double value = text(flag).toDouble(&isNumber);
    if (!isNumber || !std::isfinite(value))
        throw badValue(flag, text(flag), "a number");
    return value;
}

std::optional<double> Invocation::number(const Limits &limits) const
{
    limits.check(number(limits.name));
    return number(limits.name);
}

std::optional<double> Invocation::step(const QString &flag) const
{
    const std::optional<double> days = parseStepDays(text(flag));
    if (has(flag) && !days)
        throw badValue(flag, text(flag), "a number of days, or a step such as 10m, 1h or 30d");
    return days;
}

std::optional<QStringList> Invocation::list(const QString &flag) const
{
    return has(flag) ? std::optional(text(flag).split(',', Qt::SkipEmptyParts)) : std::nullopt;
}

std::optional<MapPoint> Invocation::point(const QString &flag) const
{
    const std::optional<MapPoint> point = parsePoint(text(flag));
    if (has(flag) && !point)
        throw badValue(flag, text(flag), "X,Y, such as -119.53,37.75");
    return point;
}

std::optional<MapRegion> Invocation::pointPair(const QString &flag) const
{
    if (!has(flag))
        return {};
    const std::optional<MapPoint> first = parsePoint(text(flag).section(':', 0, 0));
    const std::optional<MapPoint> second = parsePoint(text(flag).section(':', 1));
    if (!first || !second)
        throw badValue(flag, text(flag), "two points, X,Y:X,Y");
    return MapRegion{*first, *second};
}

Share Invocation::share() const
{
    const auto [index, count] = integerPair("part", '/').value_or(std::pair(0, 1));
    return {index, count};
}

QString Invocation::output(const QString &flag, const QStringList &suffixes) const
{
    const QString path = text(flag);
    if (has(flag) && !suffixes.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive)
        && !(path == "-" && suffixes.front() == "csv"))
        throw UsageError(QString("%1: this result is written to a name that ends in .%2.")
                             .arg(path, suffixes.join(" or .")));
    return path;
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
    return tellurion::openDevice(
        precision == Precision::Fp64 && has("orbit-device") ? orbitDeviceChoice() : deviceChoice(),
        precision, m_task);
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
