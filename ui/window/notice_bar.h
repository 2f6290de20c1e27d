#pragma once

#include "ui/workspace/workspace.h"

#include <QWidget>

class QVBoxLayout;

namespace tellurion {

/// Warnings and failures, in a strip above the views, until the user dismisses them.
/// The newest two are shown, and earlier ones come back as those go.
class NoticeBar : public QWidget {
public:
    explicit NoticeBar(QWidget *parent = nullptr);

    /// Replaces a notice with the same text.
    void add(const Notice &notice);
    void clear();

private:
    void remove(const QString &text);
    void rebuild();
    QWidget *createRow(const Notice &notice);

    QList<Notice> m_notices;
    QVBoxLayout *m_rows;
};

} // namespace tellurion
