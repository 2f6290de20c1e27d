// The keywords are those of CCSDS 502.0-B-3, Orbit Data Messages.
#include "core/base/error.h"
#include "core/io/bodies/conventions.h"
#include "core/io/bodies/readers.h"
#include "core/io/satellites/element_record.h"
#include "core/io/satellites/satellite_readers.h"
#include "core/text/csv.h"
#include "core/text/numbers.h"
#include "core/text/table_header.h"
#include "core/text/text_input.h"

#include <QHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QXmlStreamReader>

#include <array>
#include <utility>

namespace tellurion {

namespace {

/// By keyword, in capitals.
using OmmFields = QHash<QString, QString>;

constexpr std::size_t mostOmmBytes = std::size_t(1) << 30;

constexpr std::array<std::pair<const char *, double ElementSet::*>, 7> ommElements{
    {{"MEAN_MOTION", &ElementSet::turnsPerDay},
     {"ECCENTRICITY", &ElementSet::eccentricity},
     {"INCLINATION", &ElementSet::inclinationDegrees},
     {"RA_OF_ASC_NODE", &ElementSet::nodeDegrees},
     {"ARG_OF_PERICENTER", &ElementSet::perigeeDegrees},
     {"MEAN_ANOMALY", &ElementSet::anomalyDegrees},
     {"BSTAR", &ElementSet::bStar}}};

[[noreturn]] void refuseField(const OmmFields &fields, const QString &key, const QString &wanted)
{
    const QString text = fields.value(key);
    throw Error(text.isEmpty() ? "it has no " + key
                               : key + " is " + quotation(text.toStdString()) + ", not " + wanted);
}

Time::SplitJulianDate ommEpochOf(const OmmFields &fields, const RowLog &log)
{
    static const QRegularExpression shape(
        R"(^(\d{4})[-/](?:(\d\d?)[-/](\d\d?)|(\d{3}))[T ](\d\d?):(\d\d)(?::(\d\d([.,]\d*)?))?)"
        R"( ?(?:Z|UTC|\+00:?00)?$)");
    const QRegularExpressionMatch match = shape.match(fields.value("EPOCH"));
    const std::optional<Time::SplitJulianDate> utc = dateOfCcsdsMatch(match, true);
    if (!utc)
        refuseField(fields, "EPOCH",
                    "a date like 2024-05-09T08:48:19.9388, which a spreadsheet must keep as text");
    if (match.captured(7).isEmpty())
        log.warn("an EPOCH has no seconds. If a spreadsheet dropped them, the satellite is up to "
                 "450 km off.");
    return *utc;
}

ElementRecord ommRecordOf(const OmmFields &fields, const RowLog &log)
{
    static const std::array<std::pair<QString, QStringList>, 4> conventions{
        {{"MEAN_ELEMENT_THEORY", {"SGP4", "SGP/SGP4", "SDP4", "TLE"}},
         {"CENTER_NAME", {"EARTH"}},
         {"REF_FRAME", {"TEME", "TEME OF DATE"}},
         {"TIME_SYSTEM", {"UTC"}}}};
    for (const auto &[key, allowed] : conventions) {
        if (const QString text = fields.value(key);
            !text.isEmpty() && !allowed.contains(text, Qt::CaseInsensitive))
            refuseField(fields, key, allowed.front());
    }
    refuseOtherTheory(fields.value("EPHEMERIS_TYPE"));

    // A spreadsheet may group the digits, and a table with gaps has 25544.0.
    static const QRegularExpression decoration(R"([.,]0{1,2}$|[., ](?=\d{3}))");
    const QString digits = fields.value("NORAD_CAT_ID").remove(decoration);
    const std::optional<int> number = digits.isEmpty() ? 0 : parseCatalogueNumber(digits);
    if (!number)
        refuseField(fields, "NORAD_CAT_ID", "a catalogue number");
    ElementRecord record{
        fields.value("OBJECT_NAME").simplified(), *number, ommEpochOf(fields, log), {}};
    for (const auto &[key, member] : ommElements) {
        const std::optional<double> value = parseNumber(fields.value(key).toStdString());
        if (!value)
            refuseField(fields, key, "a number");
        record.elements.*member = *value;
    }
    return record;
}

void addOmm(RowLog &log, const OmmFields &fields, std::size_t place)
{
    std::optional<ElementRecord> record;
    try {
        record = ommRecordOf(fields, log);
    } catch (const Error &error) {
        return log.skip(place, error.message());
    }
    addElementRecord(log, *record, place);
}

Bodies readOmmTable(TextInput &input, const TableHeader &header, bool isStrict)
{
    header.refuseDuplicates(header.names.filter(QRegularExpression(".")), input);
    RowLog log(input, isStrict);
    log.readRows(input, header, [&](std::span<const std::string> cells, std::size_t line) {
        OmmFields fields;
        for (qsizetype i = 0; i < std::min(std::ssize(cells), std::ptrdiff_t(header.names.size()));
             ++i)
            fields[header.names[i].toUpper()] = log.name(withoutFormulaGuard(cells[i]), line);
        addOmm(log, fields, line);
    });
    return log.finish();
}

Bodies readOmmJson(TextInput &input, bool isStrict)
{
    const QJsonDocument document = parseJson(input);
    RowLog log(input, isStrict, "object");
    std::size_t place = 0;
    for (const auto &entry :
         document.isArray() ? document.array() : QJsonArray{document.object()}) {
        const QJsonObject object = entry.toObject();
        OmmFields fields;
        for (auto member = object.begin(); member != object.end(); ++member)
            fields[member.key().toUpper()] = member.value().toVariant().toString().trimmed();
        addOmm(log, fields, ++place);
    }
    return log.finish();
}

Bodies readOmmXml(TextInput &input, bool isStrict)
{
    // As text, since it is decoded already, whatever encoding it declares.
    QXmlStreamReader xml(QString::fromStdString(input.readAll(mostOmmBytes)));
    RowLog log(input, isStrict);
    OmmFields fields;
    QString text;
    std::size_t line = 0;
    while (!xml.atEnd()) {
        xml.readNext();
        if (xml.isCharacters()) {
            text += xml.text();
            continue;
        }
        if (xml.isStartElement() && xml.name() == u"segment") {
            fields.clear();
            line = std::size_t(xml.lineNumber());
        } else if (xml.isEndElement() && xml.name() == u"segment") {
            addOmm(log, fields, line);
        } else if (xml.isEndElement()) {
            fields[xml.name().toString()] = text.trimmed();
        }
        if (!xml.isComment())
            text.clear();
    }
    if (xml.hasError())
        input.fail(std::size_t(xml.lineNumber()),
                   QString("the XML is truncated or damaged at column %1. %2")
                       .arg(xml.columnNumber())
                       .arg(xml.errorString()));
    return log.finish();
}

Bodies readOmmLines(TextInput &input, bool isStrict)
{
    static const QRegularExpression unit(R"((?<=[\d.]) *\[.*\]$)");
    RowLog log(input, isStrict);
    OmmFields fields;
    std::size_t first = 1;
    while (const std::optional<Line> line = input.nextLine()) {
        const QString text = log.name(line->text, line->number);
        const QString key = text.section('=', 0, 0).trimmed();
        if (!text.contains('=') || key.startsWith("COMMENT"))
            continue;
        if (fields.contains(key))
            addOmm(log, std::exchange(fields, {}), std::exchange(first, line->number));
        // A number that is cut is still a number.
        if (!line->hasEnd && key == "BSTAR")
            input.reportCutRow(line->number, false);
        QString &value = fields[key] = text.section('=', 1).trimmed();
        if (key != "OBJECT_NAME")
            value.remove(unit);
    }
    addOmm(log, fields, first);
    return log.finish();
}

} // namespace

std::optional<Bodies> readOmm(TextInput &input, bool isStrict)
{
    const std::string_view start = trimmed(input.start().substr(0, 1 << 14));
    const QString text = toQString(start);
    static const QRegularExpression element(R"(<(\w+:)?omm[\s>])");
    if (start.starts_with('<') && text.contains(element))
        return readOmmXml(input, isStrict);
    if (text.contains("CCSDS_OMM_VERS =") || start.starts_with("CCSDS_OMM_VERS=")
        || start.starts_with("CCSDS_OMM_VERS "))
        return readOmmLines(input, isStrict);
    if (!text.contains(
            QRegularExpression("ra.of.asc.node", QRegularExpression::CaseInsensitiveOption)))
        return {};
    if (isJsonText(start))
        return readOmmJson(input, isStrict);
    const std::optional<TableHeader> header = findTableHeader(
        input.head(), {"epoch", "mean_motion", "ra_of_asc_node", "arg_of_pericenter", "bstar"}, 4);
    return header ? std::optional(readOmmTable(input, *header, isStrict)) : std::nullopt;
}

} // namespace tellurion
