// OrbFit's orbital element files (OEF), which ESA's NEO Coordination Centre, NEODyS and AstDyS
// publish: a header, then for each body either one line, or its name and lines with keywords.

#include "core/io/bodies/conventions.h"
#include "core/io/bodies/readers.h"
#include "core/io/bodies/row_log.h"
#include "core/io/bodies/uncertain_orbits.h"
#include "core/text/numbers.h"

#include <QRegularExpression>

namespace tellurion {
namespace {

/// In the order of Covariance::Kind.
const QStringList &oefElementKeywords()
{
    static const QStringList keywords{"COM", "KEP", "EQU", "CAR"};
    return keywords;
}

QStringList oefWords(std::string_view line)
{
    static const QRegularExpression gaps(R"([\s\x{a0}='"]+)");
    return toQString(line.substr(0, line.find('!'))).split(gaps, Qt::SkipEmptyParts);
}

/// The words of one body, by keyword.
class OefRecord {
public:
    OefRecord(QString name, std::size_t line) : m_name(std::move(name)), m_line(line) {}

    void add(const QString &keyword, const QStringList &words) { m_words[keyword] << words; }

    void addTo(RowLog &log)
    {
        Body body;
        read(body, log);
        if (m_problem.isEmpty())
            log.add(body);
        else
            log.skip(m_line, m_name + ": " + m_problem);
    }

private:
    void complain(const QString &problem)
    {
        if (m_problem.isEmpty())
            m_problem = problem;
    }

    std::vector<double> numbers(const QString &keyword, qsizetype count)
    {
        const QStringList words = m_words.value(keyword);
        if (words.size() < count)
            complain(
                QString("%1 has %2 of its %3 numbers").arg(keyword).arg(words.size()).arg(count));
        std::vector<double> values;
        for (qsizetype i = 0; i < count; ++i) {
            const std::string word = words.value(i).toStdString();
            const std::optional<double> value = parseNumber(word);
            if (!value)
                complain(keyword + " holds " + quotation(word) + ", which is no number");
            values.push_back(value.value_or(0));
        }
        return values;
    }

    void read(Body &body, const RowLog &log)
    {
        // Names have no blanks here: 2024YR4.
        static const QRegularExpression provisional(R"(^(\d{4})([A-Za-z]{2}\d*|[PT]-[L123])$)");
        static const QRegularExpression number(R"(^(\d+)$)");
        body.name = QString(m_name).replace(provisional, R"(\1 \2)").replace(number, R"((\1))");
        if (m_words.contains("MAG")) {
            const QStringList words = m_words["MAG"];
            setMagnitudes(body, {parseNumber(words.value(0).toStdString()),
                                 parseNumber(words.value(1).toStdString()),
                                 {},
                                 {}});
        }

        const QStringList &keywords = oefElementKeywords();
        const auto keyword = std::ranges::find_if(
            keywords, [&](const QString &word) { return m_words.contains(word); });
        if (keyword == keywords.end())
            return complain("there are no elements of the kinds " + keywords.join(", "));
        Covariance fit;
        fit.kind = Covariance::Kind(keyword - keywords.begin());
        std::vector<FittedParameter> parameters = elementsInDegrees(fit.kind);
        const std::vector<double> elements = numbers(*keyword, Covariance::elementCount);
        for (std::size_t i = 0; i < elements.size(); ++i)
            fit.elements[i] = elements[i] * parameters[i].unit;
        const double date = numbers("MJD", 1)[0];
        if (const QString scale = m_words["MJD"].value(1, "TDT"); !isDynamicalTime(scale))
            complain("the epoch is in " + scale + ", not TDT");
        fit.epoch = timeOfModifiedDate(date);
        if (fit.kind == Covariance::Kind::Cometary)
            fit.elements[5] -= date;
        readForce(fit, parameters, log);
        if (m_words.contains("COV"))
            readMatrix(fit, parameters, log);
        complain(placeOnOrbit(body, fit));
    }

    /// LSP gives the model, its number of parameters, the dimension of the fit, and the parameters
    /// that were fitted. Model 1 has the area-to-mass ratio, and then A2.
    void readForce(Covariance &fit, std::vector<FittedParameter> &parameters, const RowLog &log)
    {
        fit.force = forceFrom(false, [](std::size_t) { return std::nullopt; });
        const QStringList model = m_words.value("LSP");
        const bool isKnown = model.value(0, "1") == "1";
        if (isKnown && (m_words.contains("NGR") || model.size() > 3)) {
            const std::vector<double> values = numbers("NGR", 2);
            fit.force.a2 = values[1] * orbFitYarkovskyUnit;
            fit.force.areaToMass = values[0] * orbFitAreaToMassUnit;
        } else if (m_words.contains("NGR") && model.value(0) != "0") {
            log.warnOfUnusedForce("of model " + model.value(0));
        }
        for (const QString &fitted : model.mid(3, Covariance::mostParameters))
            parameters.push_back(!isKnown        ? FittedParameter()
                                 : fitted == "1" ? forceParameter("AMRAT", orbFitAreaToMassUnit)
                                 : fitted == "2" ? forceParameter("A2", orbFitYarkovskyUnit)
                                                 : FittedParameter());
    }

    /// COV gives the upper triangle by rows.
    void readMatrix(Covariance &fit, std::span<const FittedParameter> parameters, const RowLog &log)
    {
        const std::size_t n = parameters.size();
        const auto count = qsizetype(n * (n + 1) / 2);
        if (m_words["COV"].size() != count)
            return log.warn(
                QString("the covariance of %1 is left out, since it has %2 numbers and not %3.")
                    .arg(m_name, QString::number(m_words["COV"].size()), QString::number(count)));
        const std::vector<double> triangle = numbers("COV", count);
        std::vector<double> matrix(n * n);
        for (std::size_t i = 0, next = 0; i < n; ++i) {
            for (std::size_t j = i; j < n; ++j)
                matrix[i * n + j] = matrix[j * n + i] = triangle[next++];
        }
        setMatrix(fit, parameters, matrix);
    }

    QString m_name;
    std::size_t m_line;
    QMap<QString, QStringList> m_words;
    QString m_problem;
};

} // namespace

bool isOef(std::span<const Line> head)
{
    return std::ranges::any_of(head.first(std::min<std::size_t>(head.size(), 50)),
                               [](const Line &line) {
                                   const QStringList words = oefWords(line.text);
                                   return words.value(0).toLower() == "format"
                                          && words.value(1).startsWith("OEF", Qt::CaseInsensitive);
                               });
}

Bodies readOef(TextInput &input, bool isStrict)
{
    static const QStringList keywords =
        oefElementKeywords() + QStringList{"COT", "ATT", "MJD", "MAG", "MAS", "LSP", "NGR",
                                           "RMS", "EIG", "WEA", "COV", "COR", "NOR"};
    RowLog log(input, isStrict);
    std::optional<OefRecord> record;
    QString kind = "KEP";
    bool isInHeader = true;
    while (const std::optional<Line> line = input.nextLine()) {
        const QStringList words = oefWords(line->text);
        if (words.isEmpty())
            continue;
        const QString first = words[0].toUpper();
        if (isInHeader || first == "FORMAT") { // files may have been joined, with their headers
            isInHeader = first != "END_OF_HEADER";
            const QString value = words.mid(1).join(' ').toUpper();
            if (first == "REFSYS" && value != "ECLM J2000")
                input.fail(line->number,
                           "the elements are in " + value + ". Only ECLM J2000 is read.");
            if (first == "ELEM")
                kind = value;
        } else if (record && keywords.contains(first)) {
            if (!line->hasEnd && first == "COV"
                && !words.last().contains(QRegularExpression(
                    R"([ED][-+]\d\d$)", QRegularExpression::CaseInsensitiveOption)))
                input.reportCutRow(line->number, true);
            record->add(first, words.mid(1));
        } else {
            if (record)
                record->addTo(log);
            // A catalogue's line has the name, the epoch, six elements, H and G.
            const bool isWhole = words.size() >= 8;
            record.emplace(
                log.name((isWhole ? words[0] : words.join(' ')).toStdString(), line->number),
                line->number);
            if (isWhole) {
                record->add("MJD", words.mid(1, 1));
                record->add(kind, words.mid(2, 6));
                record->add("MAG", words.mid(8, 2));
            }
        }
    }
    if (record)
        record->addTo(log);
    return log.finish();
}

} // namespace tellurion
