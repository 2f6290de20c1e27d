#pragma once

#include "core/settings/setting_spec.h"

#include <QWidget>

#include <functional>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSlider;

namespace tellurion {

/// The controls that suit the declaration of one setting or parameter.
class SettingEditor : public QWidget {
public:
    /// `isDragged` while more values follow.
    using Commit = std::function<void(const QString &value, bool isDragged)>;

    SettingEditor(const SettingSpec &spec, Commit commit);

    /// Leaves alone what the user is typing. `meaning` is what "auto" or no value stands for.
    void showValue(const QString &value, const QString &meaning = {});

    /// Texts that a button beside the field offers.
    void suggest(const QStringList &words);
    /// Takes each letter at once, as a step of a drag.
    void commitAsTyped();

private:
    void addChoice();
    void addText();
    void addSlider();
    double sliderValue(int step) const;

    const SettingSpec &m_spec;
    Commit m_commit;
    QCheckBox *m_switch = nullptr;
    QComboBox *m_choice = nullptr;
    QLineEdit *m_text = nullptr;
    QSlider *m_slider = nullptr;
    QAction *m_suggest = nullptr;
    QStringList m_suggestions;
};

/// A list that is as narrow as its form, and lets the wheel scroll that form.
QComboBox *createChoiceBox();
/// Lists texts with their ids, and shows `chosen`, or else the first. A list that has them already
/// is not made again, since it may be open.
void showChoices(QComboBox &box, const QList<std::pair<QString, int>> &items, int chosen);

} // namespace tellurion
