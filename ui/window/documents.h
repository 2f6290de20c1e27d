#pragma once

#include "operations/open.h"
#include "ui/workspace/workspace.h"

namespace tellurion {

/// Opens files into the workspace, and saves it as a session. Both run in the background.
class Documents : public QObject {
    Q_OBJECT

public:
    /// What a session holds of the window.
    struct WindowParts {
        std::function<QByteArray()> dockLayout;
        std::function<QImage()> picture;
    };

    Documents(Workspace &workspace, QWidget &window, WindowParts parts);

    /// The session's file; empty if it has none yet.
    const QString &path() const { return m_path; }
    /// The newest first, each as it was read.
    static std::vector<FileRequest> recentFiles();
    /// Whether the scene is of samples, which the user's first file replaces.
    bool showsSamples() const;
    bool hasOwnTerrain() const { return m_workspace.scene().hasTerrain() && !showsSamples(); }

    /// A session replaces the scene; other files join it, or take the place of the samples.
    /// `settings` are applied afterwards. A file that fails does not stop the others.
    void open(const std::vector<FileRequest> &requests, const Assignments &settings = {});
    void openSamples(const Assignments &settings = {});
    /// Replaces the scene by some samples, and selects its last layer.
    void openJob(const std::vector<FileRequest> &samples, const Assignments &settings,
                 const std::function<void()> &then);
    /// Whether nothing has been opened but the first samples, or the scene is empty.
    bool isAtStart() const
    {
        return m_workspace.scene().datasets.empty() || (showsSamples() && !m_isJob);
    }
    /// Opens what a crash left. It stays unsaved, and its file is then `originalPath`.
    void recover(const QString &path, const QString &originalPath,
                 const std::function<void()> &then);
    /// With `as`, the files are taken as that.
    void askAndOpen(std::optional<Use> as = {});
    void askAndLookInside();
    void startEmpty();

    /// `then` runs once the session is on disk.
    void save(const std::function<void()> &then = {});
    void saveAs(Embedding embedding, const std::function<void()> &then = {});
    /// Runs `then` at once if nothing is unsaved; else once the user has saved or discarded it.
    void offerToSave(const std::function<void()> &then);

Q_SIGNALS:
    void pathChanged();
    /// New data is in the scene. The layout is a session's, or empty.
    void opened(const QByteArray &dockLayout);
    void aboutToOpen();
    /// A file's tree should be shown.
    void lookAsked(const QString &path);

private:
    void load(const std::vector<FileRequest> &requests, const Assignments &settings,
              const std::function<void()> &then);
    void show(const OpenedFiles &files, const Assignments &settings);
    void chooseGrid(std::vector<FileRequest> requests, const SeveralGrids &several,
                    const Assignments &settings);
    void write(const QString &path, Embedding embedding, const std::function<void()> &then);
    void setPath(const QString &path);

    Workspace &m_workspace;
    QWidget &m_window;
    WindowParts m_parts;
    bool m_isJob = false;
    QString m_path;
    QString m_stamp;                    ///< of that file, when this window last read or wrote it
    std::weak_ptr<const void> m_sample; ///< data that marks the scene as one of samples
};

} // namespace tellurion
