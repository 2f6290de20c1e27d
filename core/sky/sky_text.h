#pragma once

#include "core/sky/place_types.h"

#include <QStringList>

#include <optional>

/// Places in the sky, as observers write them.
namespace tellurion {

/// In degrees, from degrees or from "12:34:56.7", "12 34 56.7" or "12h34m56.7s". Empty if it is
/// none of these, or out of range.
std::optional<double> parseRightAscension(const QString &text);
/// The same for "-00:34:56", "-0 34 56" or "-0°34′56″".
std::optional<double> parseDeclination(const QString &text);

/// "12 34 56.789", with `decimals` digits of the second.
QString rightAscensionText(double degrees, int decimals = 3);
/// "-00 34 56.78".
QString declinationText(double degrees, int decimals = 2);

/// The headings of figureTexts().
QStringList figureTitles();
/// In the order of their members. What is unknown is a dash.
QStringList figureTexts(const SkyFigures &seen);

struct Circumstances;

/// The same for the circumstances, with or without the ellipse.
QStringList circumstanceTitles(bool hasEllipse);
QStringList circumstanceTexts(const Circumstances &circumstances, bool hasEllipse);

} // namespace tellurion
