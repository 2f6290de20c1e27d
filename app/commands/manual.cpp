#include "app/invocation.h"
#include "app/python_source.h"

namespace tellurion {
namespace {

constexpr const char *conventions =
    "FILE is any supported file, FILE:/path/in/hdf5, sample:2024-yr4, sample:earth, "
    "sample:jacksboro or "
    "sample:solar-system.\nT is an ISO 8601 date in UTC, or JD2461041.5 in TDB.\n"
    "BODY is a number, name or designation.\nEvery command but the window works without a "
    "display.\n"
    "The exit status is 0 when done, 1 for bad input or a failed run, and 2 for wrong usage.";

QString roff(QString text)
{
    text.replace('\\', "\\e").replace('-', "\\-").replace('\n', ' ');
    QString ascii = "\\&";
    for (const QChar character : std::as_const(text))
        ascii += character.unicode() < 128 ? QString(character)
                                           : QString::asprintf("\\[u%04X]", character.unicode());
    return ascii;
}

QString roffEntry(const QString &bold, const QString &italic, const QString &text)
{
    return QString(".TP\n\\fB%1\\fR \\fI%2\\fR\n%3\n").arg(roff(bold), roff(italic), roff(text));
}

QString acceptedBy(const SettingSpec &spec)
{
    return (spec.rangeText() + ' ' + spec.unit).trimmed();
}

QString roffFlags(const std::vector<Flag> &flags)
{
    QString text;
    for (const Flag &flag : flags)
        text += roffEntry(flag.dashedNames().join(", "), flag.valueName, flag.help);
    return text;
}

std::vector<Flag> commonFlags()
{
    return flagsOf({.name = {}, .readsFiles = true, .runsKernels = true, .run = {}});
}

std::vector<Command> windowAndCommands()
{
    std::vector<Command> commands = allCommands();
    commands.insert(commands.begin(), windowCommand());
    return commands;
}

QString manPage()
{
    QString page = ".TH TELLURION 1 \"\" \"Tellurion " TELLURION_VERSION "\"\n.nh\n.ad l\n"
                   ".SH NAME\ntellurion \\- view and measure terrain and the solar system\n"
                   ".SH SYNOPSIS\n";
    for (const Command &command : windowAndCommands())
        for (const QString &usage : command.usages())
            page += roff(usage) + "\n.br\n";
    page += ".SH DESCRIPTION\n" + roff(conventions) + "\n.SH COMMANDS\n";
    for (const Command &command : windowAndCommands())
        page += QString(".SS %1\n%2\n%3")
                    .arg(command.name.isEmpty() ? "The window" : command.name,
                         roff(command.summary), roffFlags(command.flags));
    page += ".SH COMMON OPTIONS\nThese apply wherever a command reads files or runs kernels.\n"
            + roffFlags(commonFlags()) + ".SH SETTINGS\n";
    for (const SettingSpec &spec : settingSpecs()) {
        page += roffEntry(spec.key, acceptedBy(spec),
                          QString("%1 Default: %2.").arg(spec.help, spec.defaultValue));
    }
    return page
           + ".SH HELPER\nTellurion starts tellurion\\-gdal itself, for the formats of GDAL.\n"
             ".SH SEE ALSO\nThe manual, in share/doc/tellurion under the installation prefix.";
}

QString tableRow(QStringList cells)
{
    return "| " + cells.replaceInStrings("|", "\\|").join(" | ") + " |\n";
}

QString flagTable(const std::vector<Flag> &flags)
{
    QString table = "\n| Flag | Meaning |\n|---|---|\n";
    for (const Flag &flag : flags)
        table += tableRow({'`' + flag.synopsis().trimmed() + '`', flag.help});
    return table;
}

QString markdownReference()
{
    QString page = QString("# Reference\n\n<!-- Written by: build/bin/tellurion manual --markdown "
                           "> docs/reference.md -->\n\n")
                   + conventions + "\n\n## Commands\n";
    for (const Command &command : windowAndCommands())
        page +=
            QString("\n### %1\n\n`%2`\n\n%3\n%4")
                .arg(command.name.isEmpty() ? "The window" : command.name,
                     command.usages().join("`  \n`"), command.summary, flagTable(command.flags));
    page += "\n## Common flags\n\nThese apply wherever a command reads files or runs kernels.\n"
            + flagTable(commonFlags())
            + "\n## Settings\n\nSet one with `--set KEY=VALUE`, or in the window. `--set "
              "OPERATION.PARAMETER=VALUE` is "
              "the same as that operation's flag, and in a scene it edits that result or adds "
              "one.\n\n| Key | "
              "Values | Default | Meaning |\n|---|---|---|---|\n";
    for (const SettingSpec &spec : settingSpecs())
        page += tableRow(
            {QString("`%1`").arg(spec.key), acceptedBy(spec), spec.defaultValue, spec.help});
    return page.trimmed();
}

QString bashCompletion()
{
    QStringList names;
    QString flagCases;
    for (const Command &command : windowAndCommands()) {
        QStringList flags;
        for (const Flag &flag : flagsOf(command))
            flags << flag.dashedNames();
        names << command.name;
        flagCases.prepend(QString("    %1) flags='%2' ;;\n")
                              .arg(command.name.isEmpty() ? "*" : command.name, flags.join(' ')));
    }
    QStringList assignments;
    for (const SettingSpec &spec : settingSpecs()) {
        const bool isSwitch = spec.kind == SettingSpec::Kind::Switch;
        const QStringList values = isSwitch ? QStringList{"on", "off"} : spec.choices;
        if (!isSwitch && spec.kind != SettingSpec::Kind::Choice)
            assignments << QString(spec.key) + '=';
        for (const QString &value : values)
            assignments << QString(spec.key) + '=' + value;
    }
    return QString(R"(# shellcheck shell=bash
# Completion for tellurion, written by `tellurion manual --bash`.
_tellurion() {
    local line=${COMP_LINE:0:COMP_POINT} flags words='sample:2024-yr4 sample:earth sample:jacksboro sample:solar-system'
    # Bash breaks words at = and :, so the whole word is taken from the line.
    local word=${line##* } before=${line% *}
    case ${COMP_WORDS[1]} in
%1    esac
    case ${before##* } in
    --set) words='%2' ;;
    --device) words='auto cpu cuda opencl' ;;
    --transfer) words='auto staged' ;;
    --z-unit) words='m km cm mm ft us-ft fathom' ;;
    *)
        ((COMP_CWORD == 1)) && words+='%3'
        [[ $word == -* ]] && words=$flags
        compopt -o filenames
        [[ $word == sample:* ]] || mapfile -t COMPREPLY < <(compgen -f -- "${COMP_WORDS[COMP_CWORD]}")
        ;;
    esac
    local match typed=${word%"${word##*[=:]}"}
    for match in $(compgen -W "$words" -- "$word"); do
        COMPREPLY+=("${match#"$typed"}")
    done
    [[ ${COMPREPLY[0]} == *= ]] && compopt -o nospace
    return 0
}
complete -o default -F _tellurion tellurion)")
        .arg(flagCases, assignments.join(' '), names.join(' '));
}

} // namespace

Command manualCommand()
{
    return {.name = "manual",
            .arguments = "[--bash|--markdown|--python]",
            .summary = "Write the man page.",
            .flags = {{{"bash"}, "", "Write the completion script for Bash instead."},
                      {{"markdown"}, "", "Write the same reference as Markdown instead."},
                      {{"python"}, "", "Write pytellurion's functions instead."}},
            .run = [](Invocation &invocation) {
                print(invocation.has("bash")       ? bashCompletion()
                      : invocation.has("python")   ? pythonSource()
                      : invocation.has("markdown") ? markdownReference()
                                                   : manPage());
            }};
}

} // namespace tellurion
