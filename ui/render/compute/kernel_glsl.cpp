#include "ui/render/compute/kernel_glsl.h"

#include "core/base/resources.h"

#include <QRegularExpression>

namespace tellurion {
namespace {

QRegularExpression patternOf(const QString &text)
{
    return QRegularExpression(text, QRegularExpression::DotMatchesEverythingOption);
}

/// Removes from `text` what matches.
QList<QRegularExpressionMatch> takeMatches(QString &text, const QString &pattern)
{
    QList<QRegularExpressionMatch> matches;
    for (const QRegularExpressionMatch &match : patternOf(pattern).globalMatch(text))
        matches << match;
    text.remove(patternOf(pattern));
    return matches;
}

QString constantsOf(const QString &enumerators)
{
    QString text;
    QString next = "0";
    for (const QString &entry : enumerators.split(',')) {
        const QString name = entry.section('=', 0, 0).trimmed();
        text += QString("const int %1 = %2;\n")
                    .arg(name, entry.contains('=') ? entry.section('=', 1) : next);
        next = name + " + 1";
    }
    return text;
}

QString withGlslTypes(QString text)
{
    const QRegularExpression enumeration = patternOf(R"(\benum \{(.*?)\};)");
    for (auto match = enumeration.match(text); match.hasMatch(); match = enumeration.match(text))
        text.replace(match.capturedStart(), match.capturedLength(), constantsOf(match.captured(1)));
    return text.replace(patternOf(R"(typedef struct \{(.*?)\} (\w+);)"), "struct \\2 {\\1};")
        .replace(patternOf(R"(typedef (\w+) (\w+);)"), "#define \\2 \\1");
}

/// Those that `users` need, since a buffer is declared only if the kernel has it.
QString neededOf(const QList<QRegularExpressionMatch> &functions, const QString &users,
                 bool isExact)
{
    QString needed;
    for (auto function = functions.rbegin(); function != functions.rend(); ++function) {
        const QString call = function->captured(2) + '(';
        if (!users.contains(call) && !needed.contains(call))
            continue;
        QString text = function->captured();
        const QString type = function->captured(1);
        // All that a precise value is computed from is precise.
        if (isExact && !QStringList{"void", "bool", "int", "Truth", "Whole"}.contains(type))
            text.replace(patternOf(R"(\breturn (.*?);)"),
                         "{ precise " + type + " exact = \\1; return exact; }");
        needed.prepend(text);
    }
    return needed;
}

} // namespace

QByteArray glslOfKernel(const QString &treePath, const QString &kernel)
{
    QString text = embeddedSource(treePath);
    text.remove(patternOf(R"(//[^\n]*|#include <[^\n]*|\\\n)"));
    const QString body = R"(\s*\n\{(.*?)\n\})";
    QString parameters;
    QString main;
    for (const auto &match : takeMatches(text, R"(\nKERNEL\((\w+),([^)]*)\))" + body)) {
        if (match.captured(1) == kernel) {
            parameters = match.captured(2);
            main = "\nvoid main()\n{" + match.captured(3) + "\n}\n";
        }
    }
    Q_ASSERT(!main.isEmpty());
    const auto functions = takeMatches(text, R"(\nFUNCTION (\w+) (\w+)\([^)]*\))" + body);
    const QString needed =
        neededOf(functions, text + main, text.contains("#define BUILD_WITH_EXACT_ARITHMETIC"));

    text = withGlslTypes(text);
    for (const auto &match : takeMatches(main, R"(LOCAL_ARRAY (.*?;))"))
        text += "shared " + match.captured(1) + '\n';
    QStringList buffers;
    QString values;
    for (const QString &parameter : parameters.split(',')) {
        const auto buffer = patternOf(R"(GLOBAL (const )?(\w+) \*(\w+))").match(parameter);
        if (!buffer.hasMatch()) {
            values += parameter + ';';
            continue;
        }
        text += QString("layout(std430, binding = %1) restrict %2 buffer Buffer%1 { %3 %4_[]; };\n"
                        "const int %4 = 0;\n")
                    .arg(buffers.size())
                    .arg(buffer.hasCaptured(1) ? "readonly" : "", buffer.captured(2),
                         buffer.captured(3));
        buffers << buffer.captured(3);
    }
    text += "layout(std140, binding = 0) uniform Values {" + values + "};\n" + needed + main;

    // A pointer to a buffer is only a placeholder, and any other becomes a value.
    const QString buffer = R"(\b(?:\w+\.)?()" + buffers.join('|') + ')';
    text.replace(patternOf(R"(GLOBAL (const )?\w+ \*)"), "int ")
        .replace(patternOf(R"(const (\w+) \*)"), "\\1 ")
        .replace(patternOf(R"(([(,]\s*)&)"), "\\1")
        .replace("->", ".")
        .replace(patternOf(buffer + "\\["), "\\1_[")
        .replace(patternOf("AT\\(" + buffer + ','), "AT(\\1_,");
    return embeddedSource("resources/shaders/kernel_prelude.glsl") + text.toUtf8();
}

} // namespace tellurion
