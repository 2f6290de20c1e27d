#pragma once

#include "core/base/latest.h"
#include "ui/workspace/workspace.h"

#include <QLabel>

namespace tellurion {

/// What lies under the pointer: its place, the height, and every value that is shown.
class PointerReadout : public QLabel {
public:
    explicit PointerReadout(Workspace &workspace);

private:
    struct Question {
        std::shared_ptr<const Terrain> terrain;
        MapPoint point;
        std::vector<std::pair<QString, std::shared_ptr<const Values>>>
            layers; ///< with their titles

        bool operator==(const Question &) const = default;
    };

    static QString read(const Question &question, Task &task);
    void ask();
    void showAnswer();

    Workspace &m_workspace;
    int m_view = 0;
    std::optional<Pointer::Ground> m_ground;
    Inbox m_inbox;
    Latest<Question, QString> m_readings;
};

} // namespace tellurion
