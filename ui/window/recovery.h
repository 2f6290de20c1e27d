#pragma once

#include "ui/workspace/workspace.h"

#include <QLockFile>

namespace tellurion {

class Documents;

/// Keeps a copy of unsaved work in the user's data folder, and offers what a crash has left there.
class Recovery : public QObject {
public:
    Recovery(Workspace &workspace, Documents &documents);
    /// A window that closes in order has had its question, so its copy goes.
    ~Recovery() override;

    /// Writes the copy now, as happens 20 seconds after a change.
    void saveCopy();
    /// Writes it before it returns, and leaves it for the next start: the process is told to end.
    void leaveCopy();

private:
    void offerAbandoned();

    Workspace &m_workspace;
    Documents &m_documents;
    QString m_path;
    QLockFile m_lock; ///< tells a running window's copy from an abandoned one
    Delay m_delay{*this, 20'000, [this] { saveCopy(); }};
    bool m_isLeft = false;
};

} // namespace tellurion
