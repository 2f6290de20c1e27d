#pragma once

#include <QListWidget>

namespace tellurion {

class Documents;
class Workspace;

/// Cards for the recent sessions, and for each how-to. One opens its job on the samples.
class StartPanel : public QListWidget {
public:
    /// `showDock` brings a dock to the front by its id.
    StartPanel(Workspace &workspace, Documents &documents,
               std::function<void(const QString &)> showDock);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void addCard(const QIcon &icon, const QString &text, const QString &tip,
                 std::function<void()> open);
    void addRecentSessions();

    Workspace &m_workspace;
    Documents &m_documents;
    std::function<void(const QString &)> m_showDock;
    std::vector<std::function<void()>> m_openers;
};

} // namespace tellurion
