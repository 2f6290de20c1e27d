#pragma once

#include <QStringList>

#include <functional>

/// A message names a parameter or a setting as ⟦name⟧, or with a value as ⟦name value⟧. Commands
/// show that as a flag, Python as an argument, and the window as a control's label.
namespace tellurion {

struct Mention {
    QString name; ///< "target_height", "terrain.exaggeration"
    QString value = {};

    bool isOfSetting() const { return name.contains('.'); }
};

QString mention(const QString &name);
QString spelled(QString message, const std::function<QString(const Mention &)> &spell);
/// The names that a message mentions, in order.
QStringList namesMentionedIn(const QString &message);

} // namespace tellurion
