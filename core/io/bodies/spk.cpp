// NAIF's Double precision Array File, and the segments of an SPK in it.
#include "core/io/bodies/spk.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/bodies/naif_names.h"
#include "core/io/bodies/row_log.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/constants.h"
#include "core/orbits/track.h"

#include <QFile>
#include <QRegularExpression>
#include <QtEndian>

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace tellurion {

namespace {

struct SpkSegment {
    TimeSpan span;
    int target = 0;
    int center = 0;
    int frame = 0;
    int type = 0;
    qint64 firstWord = 0; ///< of 8 bytes, from 1
    qint64 lastWord = 0;
};

class SpkFile {
public:
    explicit SpkFile(const QString &path) : m_file(path)
    {
        if (!m_file.open(QIODevice::ReadOnly))
            fail(m_file.errorString());
        const QByteArray head = bytesAt(0, recordBytes, "its first record");
        if (!head.startsWith("DAF/SPK") && !head.startsWith("NAIF/DAF"))
            fail("this SPICE kernel is a " + QString(head.mid(4, 4).trimmed().toPercentEncoding())
                 + ", and only an SPK holds the places of bodies.");
        m_isBigEndian = head[8] == 0;
        if (valueAt<qint32>(head, 8) != 2 || valueAt<qint32>(head, 12) != 6)
            fail("its first record does not describe an SPK. The file is damaged.");
        if (const qsizetype test = head.indexOf("FTPSTR:");
            test >= 0 && !head.mid(test + 7).startsWith("\r:\n:\r\n:"))
            fail("its line ends were converted, as in a transfer of text. Copy it again, as "
                 "binary.");
        m_firstSummary = valueAt<qint32>(head, 76);
    }

    /// In rising priority.
    std::vector<SpkSegment> segments()
    {
        constexpr double mostInARecord = 25;
        std::vector<SpkSegment> all;
        std::set<double> seen;
        for (double record = m_firstSummary; record != 0;) {
            const QString place = QString("the list of segments in record %1").arg(record);
            if (!(record > 1 && record < 1e9) || !seen.insert(record).second)
                fail(place + " cannot be there. The file is damaged.");
            const qint64 start = (qint64(record) - 1) * recordBytes;
            const QByteArray head = bytesAt(start, 24, place);
            const auto count = valueAt<double>(head, 16);
            if (!(count >= 0 && count <= mostInARecord))
                fail(place + " is damaged.");
            const QByteArray list = bytesAt(start + 24, 40 * qint64(count), place);
            for (qsizetype at = 0; at < list.size(); at += 40) {
                const auto date = [&](int i) {
                    return Time::fromDays(valueAt<double>(list, at + 8 * qsizetype(i))
                                          / Time::secondsPerDay);
                };
                const auto whole = [&](int i) {
                    return valueAt<qint32>(list, at + 16 + 4 * qsizetype(i));
                };
                all.push_back({{date(0), date(1)},
                               whole(0),
                               whole(1),
                               whole(2),
                               whole(3),
                               whole(4),
                               whole(5)});
            }
            record = valueAt<double>(head, 0);
        }
        for (std::size_t i = 0; i < all.size(); ++i) {
            const QString place = QString("segment %1, of body %2").arg(i + 1).arg(all[i].target);
            if (all[i].firstWord < 1 || all[i].lastWord < all[i].firstWord)
                fail(place + ", has no place in the file, which is damaged.");
            bytesAt(8 * (all[i].lastWord - 1), 8, place);
        }
        return all;
    }

    std::vector<double> wordsOf(const SpkSegment &segment)
    {
        std::vector<double> words(segment.lastWord - segment.firstWord + 1);
        const QByteArray bytes =
            bytesAt(8 * (segment.firstWord - 1), 8 * std::ssize(words), "a segment");
        for (std::size_t i = 0; i < words.size(); ++i)
            words[i] = valueAt<double>(bytes, 8 * qsizetype(i));
        return words;
    }

    /// The start of them. Each record holds 1000 characters, and a zero ends a line.
    QString comments()
    {
        QByteArray text;
        for (qint64 record = 1; record < std::min(m_firstSummary - 1, 64); ++record)
            text += bytesAt(record * recordBytes, 1000, "its comments");
        return QString::fromLatin1(text.replace('\0', '\n'));
    }

    [[noreturn]] void fail(const QString &what) const
    {
        throw Error(m_file.fileName() + ": " + what);
    }

private:
    static constexpr qint64 recordBytes = 1024;

    QByteArray bytesAt(qint64 offset, qint64 count, const QString &place)
    {
        QByteArray bytes = m_file.seek(offset) ? m_file.read(count) : QByteArray();
        if (bytes.size() < count)
            fail(QString(
                     "the file ends at byte %1, before the end of %2. It is truncated or damaged.")
                     .arg(m_file.size())
                     .arg(place));
        return bytes;
    }

    template<typename Value>
    Value valueAt(const QByteArray &bytes, qsizetype offset) const
    {
        const char *place = bytes.constData() + offset;
        return m_isBigEndian ? qFromBigEndian<Value>(place) : qFromLittleEndian<Value>(place);
    }

    QFile m_file;
    bool m_isBigEndian = false;
    int m_firstSummary = 0;
};

/// Fills in the records of `piece` from a segment, which ends with its sizes. Returns the problem,
/// or empty text.
QString readSpkRecords(int type, std::vector<double> words, TrackPiece &piece)
{
    using Form = TrackPiece::Form;
    static const std::map<int, Form> forms{{1, Form::Differences},       {2, Form::Chebyshev},
                                           {3, Form::ChebyshevVelocity}, {9, Form::Lagrange},
                                           {13, Form::Hermite},          {21, Form::Differences}};
    if (!forms.contains(type))
        return QString("its type is %1, and Tellurion reads 1, 2, 3, 9, 13 and 21").arg(type);
    piece.form = forms.at(type);
    const bool isChebyshev = type == 2 || type == 3;
    const auto fromEnd = [&](std::size_t place) {
        return place <= words.size() ? words[words.size() - place] : 0;
    };
    const auto sizeAt = [&](std::size_t place) {
        return fromEnd(place) > 0 && fromEnd(place) < 1e9 ? std::size_t(fromEnd(place)) : 0;
    };
    const std::size_t count = sizeAt(1);
    const std::size_t width = isChebyshev       ? sizeAt(2)
                              : piece.hasRows() ? 6
                                                : 11 + 4 * (type == 1 ? 15 : sizeAt(2));
    // Dates follow the records, and then every hundredth date.
    const std::size_t rest =
        isChebyshev ? 4 : count + (count - (piece.hasRows() ? 1 : 0)) / 100 + (type == 1 ? 1 : 2);
    if (count == 0 || width == 0 || count * width + rest != words.size())
        return "its length does not fit its count of records";
    piece.window = piece.hasRows() ? sizeAt(2) + 1 : 0;
    for (std::size_t i = 0; i < count; ++i)
        piece.days.push_back(
            (isChebyshev ? fromEnd(4) + double(i + 1) * fromEnd(3) : words[count * width + i])
            / Time::secondsPerDay);
    words.resize(count * width);
    for (std::size_t i = 0; piece.hasRows() && i < words.size(); ++i)
        words[i] *= (i % 6 < 3 ? 1 : Time::secondsPerDay) / kilometresPerAu;
    piece.values = std::move(words);
    return piece.problem();
}

/// Only the barycentre of such a planet and its moons is built in.
bool isOuterPlanet(int id)
{
    return id > 500 && id < 1000 && id % 100 == 99;
}

/// Of the Sun, a planet, the Moon or a barycentre, as findCenter takes it. Otherwise empty.
QString majorBodyName(int id)
{
    if (id == 0 || id == 3)
        return id == 0 ? "barycenter" : "Earth-Moon barycenter";
    return id > 0 && id < 1000 ? builtInName(Identity::ofNaifId(id)) : QString();
}

class SpkReader {
public:
    SpkReader(const QString &path, Task &task, bool isStrict)
        : m_file(path), m_task(task), m_log(path, task, isStrict, "segment"),
          m_segments(m_file.segments())
    {
        for (const SpkSegment &segment : m_segments) {
            if (majorBodyName(segment.target).isEmpty()
                && std::ranges::count(m_targets, segment.target) == 0)
                m_targets.push_back(segment.target);
        }
    }

    Bodies read()
    {
        if (m_targets.empty())
            m_file.fail(
                "it holds no bodies but the Sun, the planets and the Moon, which are built in.");
        for (const int target : m_targets) {
            std::vector<TrackPiece> pieces = piecesWithCenters(target);
            if (pieces.empty())
                continue;
            std::shared_ptr<const Track> track;
            try {
                track = std::make_shared<Track>(std::move(pieces));
            } catch (const Error &error) {
                m_file.fail(QString("body %1: ").arg(target) + error.message());
            }
            Body body;
            body.name = nameOf(target);
            body.identity = parseName(body.name.toStdString()).identity;
            if (!body.identity.isKnown() || target < 1'000'000)
                body.identity = Identity::ofNaifId(target);
            m_log.add(body, track);
        }
        return m_log.finish();
    }

private:
    QString nameOf(int id)
    {
        static const QRegularExpression horizons(R"(Target body(?: name)? *: *([^{\n]*[^{\s]))");
        const QString named = m_targets.size() == 1 && id > 1'000'000
                                  ? horizons.match(m_file.comments()).captured(1)
                                  : QString();
        return named.isEmpty() ? naifName(id) : named;
    }

    /// The built-in body, or the target of other pieces. Empty if it is neither.
    QString centerOf(int id)
    {
        const bool isInFile = std::ranges::count(m_segments, id, &SpkSegment::target) > 0;
        if (isInFile && (isOuterPlanet(id) || majorBodyName(id).isEmpty()))
            return QString::number(id);
        if (isOuterPlanet(id) && m_warnedCenters.insert(id).second)
            m_log.warn(problemOfPlanetAsCenter(majorBodyName(id)));
        return id < 1000 ? majorBodyName(id) : builtInName(Identity::ofNaifId(id));
    }

    /// Returns the problem, or empty text.
    QString readPiece(const SpkSegment &segment, TrackPiece &piece)
    {
        constexpr int j2000 = 1;
        constexpr int eclipticJ2000 = 17;
        if (segment.frame != j2000 && segment.frame != eclipticJ2000)
            return QString("its frame is %1, and Tellurion reads 1, J2000, and 17, ECLIPJ2000")
                .arg(segment.frame);
        piece = {.target = QString::number(segment.target),
                 .center = centerOf(segment.center),
                 .span = segment.span,
                 .isEcliptic = segment.frame == eclipticJ2000,
                 .isTrusted = true};
        if (piece.center.isEmpty())
            return QString("its centre %1 is neither built in nor in this file")
                .arg(segment.center);
        return readSpkRecords(segment.type, m_file.wordsOf(segment), piece);
    }

    std::vector<TrackPiece> piecesOf(int target)
    {
        std::vector<TrackPiece> pieces;
        for (std::size_t i = 0; i < m_segments.size(); ++i) {
            if (m_segments[i].target != target)
                continue;
            m_task.throwIfCancelled();
            TrackPiece piece;
            if (const QString problem = readPiece(m_segments[i], piece); problem.isEmpty())
                pieces.push_back(std::move(piece));
            else if (m_skipped.insert(i).second)
                m_log.skip(i + 1, QString("body %1: ").arg(target) + problem);
        }
        return pieces;
    }

    /// Its own pieces, and then those of their centres.
    std::vector<TrackPiece> piecesWithCenters(int target)
    {
        std::vector<TrackPiece> pieces = piecesOf(target);
        std::set<int> added{target};
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            const int center = pieces[i].center.toInt();
            if (center == 0 || !added.insert(center).second)
                continue;
            const std::vector<TrackPiece> more = piecesOf(center);
            if (more.empty())
                m_file.fail(
                    QString("body %1 is given about body %2, of which no segment can be read.")
                        .arg(target)
                        .arg(center));
            pieces.insert(pieces.end(), more.begin(), more.end());
        }
        return pieces;
    }

    SpkFile m_file;
    Task &m_task;
    RowLog m_log;
    std::vector<SpkSegment> m_segments;
    std::vector<int> m_targets;
    std::set<std::size_t> m_skipped;
    std::set<int> m_warnedCenters;
};

} // namespace

bool isDafFile(const QString &path)
{
    QFile file(path);
    const QByteArray start = file.open(QIODevice::ReadOnly) ? file.read(8) : QByteArray();
    return start.startsWith("DAF/") || start == "NAIF/DAF";
}

Bodies readSpk(const QString &path, Task &task, bool isStrict)
{
    return SpkReader(path, task, isStrict).read();
}

QString problemOfPlanetAsCenter(const QString &planet)
{
    return QString("the states are about %1 itself, and only the barycenter of its moons is known. "
                   "They are placed about that, up to some %2 km away.")
        .arg(planet, planet == "Pluto" ? "thousand" : "hundred");
}

} // namespace tellurion
