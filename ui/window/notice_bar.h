#pragma once

#include "ui/workspace/workspace.h"

#include <QScrollArea>

class QVBoxLayout;

namespace tellurion {

/// Warnings and failures, in a strip above the views, until the user dismisses them.
/// The newest two are shown, and earlier ones come back as those go.
class NoticeBar : public QScrollArea {
public:
    NoticeBar();

    /// Replaces a notice with the same text.
    void add(const Notice &notice);
    void clear();

    void remove(const QString &text);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void fitHeight();
    void rebuild();
    QWidget *createStrip(const Notice &notice);

    QList<Notice> m_notices;
    QVBoxLayout *m_rows;
};

} // namespace tellurion
