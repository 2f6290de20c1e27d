#include "core/sky/sites.h"

#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/terrain/terrain.h"

#include <cmath>

namespace tellurion {
namespace {

struct Observatory {
    QString title; ///< its code, a blank and its name
    std::optional<glm::dvec3> positionMetres;
};

const std::vector<Observatory> &observatories()
{
    static const std::vector<Observatory> all = [] {
        std::vector<Observatory> read;
        for (const QByteArray &line : embeddedFile("resources/sky/observatories.txt").split('\n')) {
            const QByteArrayList cells = line.split(' ');
            if (cells.size() < 5 || line.startsWith('#'))
                continue;
            read.push_back({QString::fromUtf8(cells[0] + ' ' + cells.mid(4).join(' ')), {}});
            const double longitude = glm::radians(cells[1].toDouble());
            const double across = cells[2].toDouble();
            if (cells[1] != "-")
                read.back().positionMetres =
                    glm::dvec3(across * std::cos(longitude), across * std::sin(longitude),
                               cells[3].toDouble())
                    * Figure().equatorialRadiusMetres;
        }
        return read;
    }();
    return all;
}

const Observatory &findObservatory(const QString &text)
{
    constexpr qsizetype codeLength = 3;
    constexpr qsizetype mostNamed = 8;
    const auto is = [&](const QString &part) {
        return part.compare(text, Qt::CaseInsensitive) == 0;
    };
    std::vector<const Observatory *> exact;
    std::vector<const Observatory *> partial;
    for (const Observatory &one : observatories()) {
        if (is(one.title) || is(one.title.left(codeLength)) || is(one.title.mid(codeLength + 1)))
            exact.push_back(&one);
        else if (text.size() > codeLength && one.title.contains(text, Qt::CaseInsensitive))
            partial.push_back(&one);
    }
    const auto &found = exact.empty() ? partial : exact;
    if (found.empty())
        throw Error(QString("no observatory has the code or name \"%1\". A site may also be "
                            "LON,LAT,HEIGHT_M, such as -17.88,28.76,2340.")
                        .arg(text));
    if (found.size() == 1)
        return *found.front();
    QStringList titles;
    for (const Observatory *one : found)
        titles << one->title;
    throw Error(QString("\"%1\" fits %2 observatories. Give the code of one: %3%4")
                    .arg(text, QString::number(titles.size()),
                         titles.first(std::min(mostNamed, titles.size())).join("; "),
                         titles.size() > mostNamed ? "; ..." : "."));
}

/// Empty unless all is numbers.
std::vector<double> coordinatesIn(const QString &text)
{
    std::vector<double> numbers;
    for (const QString &part : text.split(',')) {
        bool isNumber = false;
        numbers.push_back(part.toDouble(&isNumber));
        if (!isNumber || !std::isfinite(numbers.back()))
            return {};
    }
    return numbers;
}

} // namespace

QString NamedSite::description() const
{
    if (isCentre())
        return name;
    const double longitude = std::remainder(place.lonLatDegrees.x, 360);
    const double latitude = place.lonLatDegrees.y;
    const QString where = site.body == RotatingBody::Earth ? name : nameOf(site.body);
    return (where.isEmpty() ? "" : where + ": ")
           + QString("%1° %2, %3° %4, %5 m")
                 .arg(QString::number(std::abs(longitude), 'f', 4), longitude < 0 ? "W" : "E",
                      QString::number(std::abs(latitude), 'f', 4), latitude < 0 ? "S" : "N",
                      QString::number(std::lround(place.heightMetres)));
}

NamedSite siteNamed(const QString &text, RotatingBody body)
{
    const Figure figure = figureOf(body);
    const std::vector<double> numbers = coordinatesIn(text);
    if (numbers.size() == 2)
        throw Error(QString("the site %1 needs a height, as LON,LAT,HEIGHT_M, or a terrain that "
                            "holds this point.")
                        .arg(text));
    if (numbers.size() == 3) {
        const MapPoint lonLat{numbers[0], numbers[1]};
        if (std::abs(lonLat.x) > 360 || std::abs(lonLat.y) > 90 || numbers[2] < -12e3
            || numbers[2] > 1e5)
            throw Error(QString("the site %1 is no place on the ground. It takes degrees east, "
                                "degrees north, and metres from -12000 to 100000.")
                            .arg(text));
        return {{body, figure.position(lonLat, numbers[2]), eastNorthUp(lonLat)},
                {},
                {lonLat, numbers[2]}};
    }

    const QString name = text.simplified();
    const Observatory &found = findObservatory(name);
    if (!found.positionMetres)
        throw Error(found.title
                    + " is in space or on the move, so it has no fixed place. Give a site on the "
                      "ground, or 500 for the Earth's centre.");
    if (body != RotatingBody::Earth)
        throw Error(QString("%1 is on the Earth, not on %2.").arg(found.title, nameOf(body)));
    const glm::dvec3 &position = *found.positionMetres;
    const Figure::Place place =
        position == glm::dvec3(0) ? Figure::Place() : figure.locate(position);
    return {{body, position, eastNorthUp(place.lonLatDegrees)}, found.title, place};
}

std::optional<MapPoint> terrainPointIn(const QString &text)
{
    const std::vector<double> numbers = coordinatesIn(text);
    return numbers.size() == 2 ? std::optional(MapPoint{numbers[0], numbers[1]}) : std::nullopt;
}

NamedSite siteOn(const Terrain &terrain, MapPoint point)
{
    const GridDescription &grid = terrain.description();
    if (!contains(grid, toGrid(grid, point)))
        throw Error(QString("%1: the site %2,%3 lies outside it.")
                        .arg(terrain.name(), QString::number(point.x, 'g', 12),
                             QString::number(point.y, 'g', 12)));
    const std::optional<double> heightMetres = terrain.heightAt(point);
    if (!heightMetres)
        throw Error(terrain.name()
                    + ": it has no height at the site. Take a point beside the gap.");
    const Site site = siteAt(grid, point, *heightMetres);
    return {site, {}, {lonLatOf(grid, toGrid(grid, point)).value(), *heightMetres}};
}

QStringList observatoryTitles()
{
    QStringList titles;
    for (const Observatory &one : observatories()) {
        if (one.positionMetres)
            titles << one.title;
    }
    return titles;
}

} // namespace tellurion
