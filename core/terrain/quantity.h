#pragma once

#include <QMap>
#include <QStringList>

#include <functional>
#include <optional>

namespace tellurion {

/// How values are coloured until the user says otherwise. What is empty follows from the values.
struct Coloring {
    /// From a file's attributes, which `find` gives by name.
    static Coloring of(const std::function<QString(const char *name)> &find);

    QString colorMap = {};
    std::optional<std::pair<double, double>> range = {};
    QStringList classes = {}; ///< the names of the values 0, 1 and so on, if there are no others
    double noise = 0;         ///< values smaller than this have the colour of 0

    QMap<QString, QString> attributes() const;
};

struct Quantity {
    QString title; ///< "Ice velocity"
    QString unit;  ///< as the file has it; may be empty
    Coloring coloring = {};

    /// "Ice velocity (m/yr)".
    QString label() const;
};

} // namespace tellurion
