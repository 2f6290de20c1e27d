#include "core/io/grids/length_unit.h"

#include <QRegularExpression>

#include <array>

namespace tellurion {

std::optional<double> metresPerUnit(const QString &unit)
{
    struct Spelling {
        Spelling(const char *pattern, double metres)
            : whole(QString(R"(^(%1)($|[ _(][a-z (]{2}))").arg(pattern)), metres(metres)
        {
        }
        QRegularExpression whole;
        double metres;
    };
    static const std::array<Spelling, 9> spellings{{
        {"us[ _-]?(survey[ _-]?)?(ft|foot|feet)|(ft|foot|feet)[ _-]?us|survey[ _]f(oo|ee)t",
         1200.0 / 3937},
        {"(international[ _])?(ft|foot|feet)", 0.3048},
        {"m|met(er|re)s?|gpm", 1},
        {"km|kilomet(er|re)s?", 1000},
        {"dm|decimet(er|re)s?", 0.1},
        {"cm|centimet(er|re)s?", 0.01},
        {"mm|millimet(er|re)s?", 0.001},
        {"fathoms?", 1.8288},
        {"yd|yards?", 0.9144},
    }};
    static const QRegularExpression rate(R"([ _](per|yr|year|day|hr|sec)\b)");
    if (unit.toLower().contains(rate))
        return {};
    for (const Spelling &spelling : spellings) {
        if (spelling.whole.match(unit.trimmed().toLower()).hasMatch())
            return spelling.metres;
    }
    return {};
}

} // namespace tellurion
