#pragma once

#include <QString>

namespace tellurion {

class Operation;

/// Spells what a message mentions as the window's controls, among them those of `operation`.
QString inWindowWords(QString message, const Operation *operation = nullptr);

} // namespace tellurion
