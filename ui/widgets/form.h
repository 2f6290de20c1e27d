#pragma once

#include "ui/widgets/setting_editor.h"

#include <QMap>

class QFormLayout;
class QLabel;

namespace tellurion {

/// Labelled rows that follow from declarations, each with room for its own error.
class Form : public QWidget {
public:
    Form();

    /// `commit` returns why it refuses a value, or nothing.
    SettingEditor *add(const SettingSpec &spec,
                       const std::function<QString(const QString &value, bool isDragged)> &commit);
    void add(const SettingSpec &spec, QWidget *control);
    void addWide(QWidget *widget);

    /// Null for a row with a control of its own.
    SettingEditor *editor(const QString &key) const;
    QStringList keys() const { return m_rows.keys(); }
    void setRowShown(const QString &key, bool isShown);
    /// Below its row. Empty text takes it away.
    void showError(const QString &key, const QString &text);
    /// Whether a row shows why what was typed into it is refused.
    bool isRefusing(const QString &key) const { return m_rows[key].isRefusing; }

private:
    struct Row {
        QWidget *control = nullptr;
        QLabel *error = nullptr;
        bool isRefusing = false;
    };

    QFormLayout *m_layout;
    QMap<QString, Row> m_rows;
};

} // namespace tellurion
