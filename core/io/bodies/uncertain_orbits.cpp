#include "core/io/bodies/uncertain_orbits.h"

#include "core/io/bodies/conventions.h"
#include "core/io/bodies/row_log.h"
#include "core/orbits/constants.h"
#include "core/orbits/frames.h"
#include "core/text/numbers.h"

#include <QJsonArray>
#include <QtMath>

#include <charconv>

namespace tellurion {
namespace {

/// Of the shortest text that reads back as this number, or as a float if it is one.
int digitsNeededFor(double number)
{
    std::array<char, 32> text{};
    const auto print = [&](auto value) {
        return std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
    };
    const bool isFloat = std::abs(number) < 1e38 && double(float(number)) == number;
    char *end = isFloat ? print(float(number)) : print(number);
    return int(std::count_if(text.begin(), std::find(text.begin(), end, 'e'),
                             [](char c) { return c >= '0' && c <= '9'; }));
}

/// JPL gives numbers as text. NaN for anything else.
double jsonNumber(const QJsonValue &value)
{
    return value.isString() ? parseNumber(value.toString().toStdString()).value_or(NAN)
                            : value.toDouble(NAN);
}

/// From mpc_orb's designation_data.
void setNames(Body &body, const QJsonValue &names)
{
    const QString number = names[u"permid"].toVariant().toString();
    const QString designation = names[u"unpacked_primary_provisional_designation"].toString();
    QString proper = names[u"name"].toString();
    if (proper.isEmpty())
        proper = names[u"iau_name"].toString();
    body.isComet = startsLikeComet((number.isEmpty() ? designation : number + '/').toStdString());
    if (number.isEmpty()) {
        body.name = proper.isEmpty() ? designation
                    : body.isComet   ? designation + " (" + proper + ')'
                                     : proper + " (" + designation + ')';
        body.identity = parseName(designation.toStdString()).identity;
    } else if (body.isComet) {
        body.name = number + (proper.isEmpty() ? "" : '/' + proper);
    } else {
        body.name =
            QString("(%1) %2").arg(number, proper.isEmpty() ? designation : proper).trimmed();
        body.identity = parseName((number + ' ' + designation).toStdString()).identity;
    }
}

} // namespace

std::vector<FittedParameter> elementsInDegrees(Covariance::Kind kind)
{
    using enum Covariance::Kind;
    std::vector<FittedParameter> parameters;
    for (std::size_t i = 0; i < Covariance::elementCount; ++i) {
        const bool isAngle = i == 5 ? kind == Keplerian || kind == Equinoctial
                                    : i >= 2 && (kind == Keplerian || kind == Cometary);
        parameters.push_back({i, isAngle ? qDegreesToRadians(1.0) : 1});
    }
    return parameters;
}

FittedParameter forceParameter(const QString &name, double unit)
{
    const auto found = std::ranges::find(NonGravitational::names, name);
    if (found == NonGravitational::names.end())
        return {};
    return {Covariance::elementCount + (found - NonGravitational::names.begin()), unit};
}

void setMatrix(Covariance &covariance, std::span<const FittedParameter> parameters,
               std::span<const double> given)
{
    std::map<std::size_t, std::size_t> kept; // the file's index, by place
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (const auto place = parameters[i].place)
            kept[*place] = i;
    }
    covariance.digits = 1;
    for (const auto &[place, row] : kept) {
        if (place >= Covariance::elementCount)
            covariance.forceParameters.push_back(place - Covariance::elementCount);
        for (const auto &[otherPlace, column] : kept) {
            const double value = given[row * parameters.size() + column];
            covariance.matrix.push_back(value * (parameters[row].unit * parameters[column].unit));
            covariance.digits = std::max(covariance.digits, digitsNeededFor(value));
        }
    }
}

QString placeOnOrbit(Body &body, const Covariance &orbit)
{
    body.state = orbit.stateOf(orbit.elements);
    body.epoch = orbit.epoch;
    body.center = Bodies::sun;
    body.nonGravitational = orbit.force;
    if (!orbit.matrix.empty())
        body.covariance = std::make_shared<const Covariance>(orbit);
    return isFiniteState(body.state) ? QString() : "the elements describe no orbit";
}

void addSbdbCovariance(const QJsonObject &orbit, RowLog &log)
{
    const QJsonObject given = orbit["covariance"].toObject();
    if (given.isEmpty() || log.bodies().empty())
        return;
    const std::size_t row = log.bodies().size() - 1;
    const QStringList labels{"q", "e", "i", "node", "peri", "tp"};
    const QStringList names{"q", "e", "i", "om", "w", "tp"};
    const std::vector<FittedParameter> elements = elementsInDegrees(Covariance::Kind::Cometary);

    // The covariance lists elements of its own unless its epoch is the orbit's.
    const double epoch = jsonNumber(given["epoch"]);
    const QJsonValue list =
        epoch == jsonNumber(orbit["epoch"]) ? orbit["elements"] : given["elements"];
    const auto valueIn = [](const QJsonValue &entries, const QString &name) {
        for (const auto &entry : entries.toArray()) {
            if (entry[u"name"] == name)
                return std::optional(jsonNumber(entry[u"value"]));
        }
        return std::optional<double>();
    };
    Covariance covariance;
    covariance.epoch = Time::fromJulianDate(epoch);
    for (std::size_t i = 0; i < elements.size(); ++i)
        covariance.elements[i] =
            valueIn(list, names[qsizetype(i)]).value_or(NAN) * elements[i].unit;
    covariance.elements[5] -= epoch;
    covariance.force = forceFrom(log.bodies().areComets[row] != 0, [&](std::size_t i) {
        return valueIn(orbit["model_pars"], NonGravitational::names[i]);
    });

    std::vector<FittedParameter> parameters;
    QStringList unseen = labels;
    for (const auto &label : given["labels"].toArray()) {
        const qsizetype element = labels.indexOf(label.toString());
        parameters.push_back(element >= 0 ? elements[element] : forceParameter(label.toString()));
        unseen.removeAll(label.toString());
    }
    std::vector<double> matrix;
    for (const auto &line : given["data"].toArray()) {
        for (const auto &value : line.toArray())
            matrix.push_back(jsonNumber(value));
    }
    if (!unseen.isEmpty() || !isFiniteState(covariance.stateOf(covariance.elements)))
        return log.warn(
            "the covariance is left out, since it lacks its epoch or some of its elements.");
    if (matrix.size() != parameters.size() * parameters.size())
        return log.warn(
            "the covariance is left out, since it is no full matrix. Ask SBDB for cov=mat.");
    setMatrix(covariance, parameters, matrix);
    log.bodies().covariances[row] = std::make_shared<const Covariance>(std::move(covariance));
}

QString addMpcOrb(const QJsonObject &orbit, RowLog &log)
{
    const QJsonValue epoch = orbit["epoch_data"];
    const QString scale = epoch[u"timesystem"].toString("TDT");
    if (!isDynamicalTime(scale))
        return "the epoch is in " + scale + ", not TDT";
    const QString frame = orbit["system_data"][u"refsys"].toString("Ecliptic");
    if (isEclipticFrame(frame) != true)
        return "the elements are " + frame + ", not ecliptic";
    Body body;
    setNames(body, orbit["designation_data"]);
    const QJsonValue magnitudes = orbit["magnitude_data"];
    setMagnitudes(body, {jsonNumber(magnitudes[u"H"]), jsonNumber(magnitudes[u"G"]), {}, {}});

    // A long ellipse of uncertainty is straighter in cometary elements.
    Covariance fit;
    fit.kind = orbit["COM"].isObject() ? Covariance::Kind::Cometary : Covariance::Kind::Cartesian;
    const bool isCometary = fit.kind == Covariance::Kind::Cometary;
    const QJsonValue given = orbit[isCometary ? "COM" : "CAR"];
    const QJsonArray titles = given[u"coefficient_names"].toArray();
    const QJsonArray values = given[u"coefficient_values"].toArray();
    const QJsonArray expected = isCometary
                                    ? QJsonArray{"q", "e", "i", "node", "argperi", "peri_time"}
                                    : QJsonArray{"x", "y", "z", "vx", "vy", "vz"};
    constexpr qsizetype mostCoefficients = 10; // cov00 to cov99
    if (titles.size() != values.size() || titles.size() > mostCoefficients
        || !std::equal(expected.begin(), expected.end(), titles.begin(),
                       titles.begin() + std::min(titles.size(), expected.size())))
        return "coefficient_names and coefficient_values do not give the six elements";

    const double date = jsonNumber(epoch[u"epoch"]);
    if (!std::isfinite(date))
        return "epoch_data has no epoch";
    fit.epoch = epoch[u"timeform"] == "JD" ? Time::fromJulianDate(date) : timeOfModifiedDate(date);
    fit.force = forceFrom(body.isComet, [](std::size_t) { return std::nullopt; });
    std::vector<FittedParameter> parameters = elementsInDegrees(fit.kind);
    for (qsizetype i = 0; i < titles.size(); ++i) {
        const double value = jsonNumber(values[i]);
        if (!std::isfinite(value))
            return titles[i].toString() + " is no number";
        if (i < expected.size()) {
            fit.elements[i] = value * parameters[i].unit;
            continue;
        }
        const QString title = titles[i].toString();
        parameters.push_back(title.startsWith("yarkovsk")
                                 ? forceParameter("A2", orbFitYarkovskyUnit)
                             : title == "srp" ? forceParameter("AMRAT", orbFitAreaToMassUnit)
                                              : forceParameter(title));
        if (const auto place = parameters.back().place)
            fit.force.*NonGravitational::members[*place - Covariance::elementCount] =
                value * parameters.back().unit;
        else
            log.warnOfUnusedForce(title);
    }
    if (isCometary)
        fit.elements[5] -= date;

    if (const QJsonValue entries = given[u"covariance"]; entries[u"cov00"].isDouble()) {
        std::vector<double> matrix;
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            for (std::size_t j = 0; j < parameters.size(); ++j)
                matrix.push_back(jsonNumber(
                    entries[QString("cov%1%2").arg(std::min(i, j)).arg(std::max(i, j))]));
        }
        setMatrix(fit, parameters, matrix);
    }
    const QString problem = placeOnOrbit(body, fit);
    if (problem.isEmpty())
        log.add(body);
    return problem;
}

} // namespace tellurion
