#pragma once

#include <QString>

namespace tellurion {

/// What a body's name says about it. Parts are in lower case, and empty where the name has none.
struct BodyName {
    QString number;      ///< "99942"; for a comet "1p" or, with its fragment, "332p-a"
    QString name;        ///< "apophis", "halley", "earth"
    QString designation; ///< "2004 mn4", "c/1995 o1"
    bool isComet = false;

    /// Reads "(99942) Apophis", "99942 Apophis (2004 MN4)", "2004 MN4", "1P/Halley",
    /// "C/1995 O1 (Hale-Bopp)", "Earth (399)", "Mars Barycenter", or any one part of those.
    static BodyName parse(const QString &text);

    /// Whether both are one body. Numbers decide, then designations, then names; but comets share
    /// their discoverers' names, so theirs prove nothing.
    bool isSameBody(const BodyName &other) const;
    /// Whether a user who typed `query` may mean this body.
    bool answersTo(const BodyName &query) const;
};

} // namespace tellurion
