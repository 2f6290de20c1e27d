#pragma once

#include "core/settings/settings.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSlider;

namespace tellurion {

/// The controls that suit one setting's declaration.
class SettingEditor : public QWidget {
public:
    using Commit = std::function<void(const QString &value)>;

    SettingEditor(const SettingSpec &spec, Commit commit);

    const SettingSpec &spec() const { return m_spec; }
    /// Leaves alone what the user is typing.
    void showValue(const QString &value);

private:
    void addText();
    void addSlider();
    void addChooser();
    double sliderValue(int step) const;

    const SettingSpec &m_spec;
    Commit m_commit;
    QCheckBox *m_switch = nullptr;
    QComboBox *m_choice = nullptr;
    QLineEdit *m_text = nullptr;
    QSlider *m_slider = nullptr;
};

} // namespace tellurion
