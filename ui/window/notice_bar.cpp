#include "ui/window/notice_bar.h"

#include "ui/widgets/controls.h"
#include <QScrollArea>

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace tellurion {

NoticeBar::NoticeBar() : m_rows(new QVBoxLayout)
{
    setWidget(new QWidget);
    widget()->setLayout(m_rows);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_rows->setContentsMargins({});
    m_rows->setSpacing(1);
    hide();
}

void NoticeBar::add(const Notice &notice)
{
    m_notices.removeIf([&](const Notice &other) { return other.text == notice.text; });
    // Failures come first, and then the newest.
    m_notices.prepend(notice);
    std::ranges::stable_sort(m_notices, std::greater(), &Notice::kind);
    rebuild();
}

void NoticeBar::clear()
{
    m_notices.clear();
    rebuild();
}

void NoticeBar::remove(const QString &text)
{
    m_notices.removeIf([&](const Notice &other) { return other.text == text; });
    rebuild();
}

void NoticeBar::rebuild()
{
    while (const std::unique_ptr<QLayoutItem> item{m_rows->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    for (const Notice &notice : std::as_const(m_notices))
        m_rows->addWidget(createStrip(notice));
    if (m_notices.size() > 2) {
        auto *all = new QPushButton(QString("Dismiss all %1").arg(m_notices.size()));
        all->setFlat(true);
        connect(all, &QPushButton::clicked, this, &NoticeBar::clear);
        m_rows->addWidget(all);
    }
    setVisible(!m_notices.isEmpty());
    fitHeight();
}

void NoticeBar::resizeEvent(QResizeEvent *event)
{
    QScrollArea::resizeEvent(event);
    fitHeight();
}

void NoticeBar::fitHeight()
{
    for (QWidget *row : widget()->findChildren<QWidget *>(Qt::FindDirectChildrenOnly)) {
        if (m_rows->indexOf(row) >= 0)
            row->show();
    }
    setFixedHeight(std::clamp(m_rows->totalHeightForWidth(width()), 0, window()->height() / 4));
}

QWidget *NoticeBar::createStrip(const Notice &notice)
{
    auto *row = new QFrame;
    row->setObjectName("notice");
    const QString color = notice.kind == Notice::Kind::Failure ? "224, 82, 82" : "230, 159, 0";
    row->setStyleSheet(
        QString("#notice { background: rgba(%1, 45); border-left: 3px solid rgb(%1); }")
            .arg(color));
    auto *layout = new QHBoxLayout(row);
    layout->setContentsMargins(10, 3, 4, 3);
    QLabel *label = createLabel(notice.text);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(100);
    layout->addWidget(label, 1);
    if (notice.action) {
        auto *button = new QPushButton(notice.actionLabel);
        button->setObjectName("noticeAction");
        connect(
            button, &QPushButton::clicked, this,
            [this, notice] {
                remove(notice.text);
                notice.action();
            },
            Qt::QueuedConnection);
        layout->addWidget(button);
    }
    layout->addWidget(createCross("Dismiss", [this, text = notice.text] { remove(text); }));
    return row;
}

} // namespace tellurion
