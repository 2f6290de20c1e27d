#include "backends/engines/calculation/formula.h"

#include "core/base/error.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace tellurion {
namespace {

int operandsOf(int action)
{
    return action <= DO_PLANE ? 0 : action < DO_ADD ? 1 : action < DO_IF ? 2 : 3;
}

using Actions = std::map<QString, int>;

const Actions functions{{"isnan", DO_ISNAN},     {"abs", DO_ABS},     {"sqrt", DO_SQRT},
                        {"exp", DO_EXP},         {"log", DO_LOG},     {"log10", DO_LOG10},
                        {"floor", DO_FLOOR},     {"ceil", DO_CEIL},   {"sin", DO_SIN},
                        {"cos", DO_COS},         {"tan", DO_TAN},     {"asin", DO_ASIN},
                        {"acos", DO_ACOS},       {"atan", DO_ATAN},   {"degrees", DO_DEGREES},
                        {"radians", DO_RADIANS}, {"min", DO_MIN},     {"max", DO_MAX},
                        {"hypot", DO_HYPOT},     {"atan2", DO_ATAN2}, {"if", DO_IF}};
const QStringList reductionNames{"time_mean", "time_min", "time_max", "time_trend"};
/// From the loosest to the tightest.
const std::vector<Actions> operators{{{"or", DO_OR}},
                                     {{"and", DO_AND}},
                                     {{"<", DO_LESS},
                                      {"<=", DO_AT_MOST},
                                      {"≤", DO_AT_MOST},
                                      {">", DO_MORE},
                                      {">=", DO_AT_LEAST},
                                      {"≥", DO_AT_LEAST},
                                      {"==", DO_EQUAL},
                                      {"!=", DO_UNEQUAL}},
                                     {{"+", DO_ADD}, {"-", DO_SUBTRACT}},
                                     {{"*", DO_MULTIPLY}, {"×", DO_MULTIPLY}, {"/", DO_DIVIDE}}};
constexpr std::size_t comparisonLevel = 2;

class FormulaParser {
public:
    FormulaParser(const QString &text, const QStringList &names, Formula &formula)
        : m_text(QString(text).replace(u'−', '-')), m_names(names), m_formula(formula)
    {
        advance();
        parseLevel(0);
        if (!m_token.isEmpty())
            fail("an operator is missing, or this is none");
        formula.steps = m_steps;
    }

private:
    [[noreturn]] void fail(const QString &what) const
    {
        throw UsageError(m_token.isEmpty() ? QString("⟦formula⟧, at its end: %1.").arg(what)
                                           : QString("⟦formula⟧, at character %1, \"%2\": %3.")
                                                 .arg(QString::number(m_start + 1),
                                                      m_text.mid(m_start, 12), what));
    }

    void advance()
    {
        static const QRegularExpression token(
            R"((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|\w+|[<>=!]=|\*\*|\S)",
            QRegularExpression::UseUnicodePropertiesOption);
        const QRegularExpressionMatch match = token.match(m_text, m_start + m_token.size());
        if (!match.isValid())
            throw UsageError("⟦formula⟧ is no valid text.");
        m_start = match.hasMatch() ? match.capturedStart() : m_text.size();
        m_token = match.captured();
    }

    bool takes(const QString &word) { return m_token == word && (advance(), true); }

    void expect(const QString &word)
    {
        if (!takes(word))
            fail(QString("\"%1\" is missing").arg(word));
    }

    void add(FormulaStep step)
    {
        m_steps.push_back(step);
        if ((m_held += 1 - operandsOf(step.action)) > FORMULA_DEPTH)
            fail(QString("more than %1 values wait for their operators").arg(FORMULA_DEPTH));
    }

    void nested(const auto &parse)
    {
        if (++m_depth > FORMULA_DEPTH)
            fail(QString("it is nested more than %1 deep").arg(FORMULA_DEPTH));
        parse();
        --m_depth;
    }

    void parseLevel(std::size_t level)
    {
        if (level == operators.size())
            return parseSigned();
        if (level == comparisonLevel && takes("not")) {
            nested([&] { parseLevel(level); });
            return add({DO_NOT, 0, 0});
        }
        parseLevel(level + 1);
        for (bool isFirst = true; operators[level].contains(m_token); isFirst = false) {
            if (level == comparisonLevel && !isFirst)
                fail("join two comparisons with \"and\"");
            const int action = operators[level].at(m_token);
            advance();
            parseLevel(level + 1);
            add({action, 0, 0});
        }
    }

    void parseSigned()
    {
        const bool isNegated = takes("-");
        if (isNegated || takes("+")) {
            nested([&] { parseSigned(); });
            return isNegated ? add({DO_NEGATE, 0, 0}) : void();
        }
        parseValue();
        if (takes("^") || takes("**")) {
            nested([&] { parseSigned(); });
            add({DO_POWER, 0, 0});
        }
    }

    void parseValue()
    {
        if (takes("(")) {
            nested([&] { parseLevel(0); });
            return expect(")");
        }
        const QChar first = m_token.isEmpty() ? ' ' : m_token.front();
        const bool isName = (first.isLetter() || first == '_')
                            && !QStringList{"and", "or", "not"}.contains(m_token);
        if (isName && m_text.mid(m_start + m_token.size()).trimmed().startsWith('('))
            return nested([&] { parseCall(); });
        bool isNumber = false;
        const float number = isName ? 0 : m_token.toFloat(&isNumber);
        if (isNumber || (!m_names.contains(m_token) && (m_token == "nan" || m_token == "pi")))
            add({DO_NUMBER, 0,
                 isNumber          ? number
                 : m_token == "pi" ? std::numbers::pi_v<float>
                                   : NAN});
        else if (isName && (m_names.isEmpty() || m_names.contains(m_token)))
            add({DO_PLANE, int(m_names.indexOf(m_token)), 0});
        else
            fail(isName            ? "no input has this name. There are: " + m_names.join(", ")
                 : first.isDigit() ? "a number lies between 1e-38 and 3e38, or is 0"
                                   : "a number, a name or \"(\" is missing");
        advance();
    }

    void parseCall()
    {
        const QString name = m_token;
        if (!functions.contains(name) && !reductionNames.contains(name))
            fail("there is no such function. There are: "
                 + (QMap(functions).keys() + reductionNames).join(", "));
        advance();
        expect("(");
        const auto start = std::ssize(m_steps);
        parseLevel(0);
        if (reductionNames.contains(name)) {
            m_formula.reductions.push_back(
                {int(reductionNames.indexOf(name)), {m_steps.begin() + start, m_steps.end()}});
            m_steps.resize(start);
            m_steps.push_back(
                {DO_PLANE, int(m_names.size() + std::ssize(m_formula.reductions) - 1), 0});
            return expect(")");
        }
        const int action = functions.at(name);
        for (int given = 1; given < operandsOf(action); ++given) {
            expect(",");
            parseLevel(0);
        }
        add({action, 0, 0});
        for (; action >= DO_MIN && action <= DO_HYPOT && takes(","); add({action, 0, 0}))
            parseLevel(0);
        expect(")");
    }

    QString m_text;
    const QStringList &m_names;
    Formula &m_formula;
    qsizetype m_start = 0;
    QString m_token; ///< empty at the end
    Formula::Steps m_steps;
    int m_held = 0;
    int m_depth = 0;
};

/// A unit that is empty is not known. That of a number fits any other.
QString unitAfter(const Formula::Steps &steps, const QStringList &planes)
{
    QStringList stack;
    for (const FormulaStep &step : steps) {
        const int action = step.action;
        QStringList taken = stack.last(operandsOf(action));
        stack.resize(stack.size() - taken.size());
        const bool isCondition =
            action == DO_NOT || action == DO_ISNAN || (action >= DO_LESS && action <= DO_OR);
        const bool keepsUnit = action == DO_NEGATE || action == DO_ABS || action == DO_ADD
                               || action == DO_SUBTRACT || action == DO_IF
                               || (action >= DO_MIN && action <= DO_HYPOT);
        if (action == DO_IF)
            taken.removeFirst();
        const bool isMasked =
            action == DO_MULTIPLY && taken.removeOne("condition") && taken.front() != "number";
        taken.removeAll("number");
        taken.removeDuplicates();
        stack << (action == DO_NUMBER    ? "number"
                  : action == DO_PLANE   ? planes[step.plane]
                  : isCondition          ? "condition"
                  : action == DO_DEGREES ? "degree"
                  : taken.isEmpty()      ? "number"
                  : isMasked || (keepsUnit && taken.size() == 1 && taken.front() != "condition")
                      ? taken.front()
                      : QString());
    }
    return stack.last();
}

} // namespace

Formula::Formula(const QString &text, const QStringList &names)
{
    if (text.size() > longest)
        throw UsageError(
            QString("⟦formula⟧ has %1 characters; the limit is %2.").arg(text.size()).arg(longest));
    FormulaParser(text, names, *this);
}

Quantity Formula::quantityOf(std::vector<Quantity> inputs) const
{
    const Coloring yesOrNo{"sight", std::pair(0, 1), {"No", "Yes"}};
    QStringList units;
    for (const Quantity &input : inputs)
        units << (input.coloring.classes.size() == 2 ? "condition" : input.unit);
    for (const Reduction &reduction : reductions) {
        const QString unit = unitAfter(reduction.steps, units);
        units << (unit == "condition" || unit == "number" || unit.isEmpty() ? QString()
                  : reduction.kind == OVER_TIME_TREND                       ? unit + "/yr"
                                                                            : unit);
    }
    const QString unit = unitAfter(steps, units);
    return unit == "condition" ? Quantity{{}, {}, yesOrNo}
                               : Quantity{{}, unit == "number" ? QString() : unit};
}

} // namespace tellurion
