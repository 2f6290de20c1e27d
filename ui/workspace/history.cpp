#include "ui/workspace/history.h"

namespace tellurion {
namespace {

QList<int> terrainsOf(const Scene &scene)
{
    QList<int> ids;
    for (const Dataset &dataset : scene.datasets) {
        if (dataset.terrain())
            ids << dataset.id;
    }
    return ids;
}

/// Looking around and the running clock are no edits, so they stay unless the edit changed them.
Scene carriedOver(const Scene &present, const Scene &from, Scene to)
{
    to.lastIds = present.lastIds;
    if (from.clock == to.clock)
        to.clock = present.clock;
    for (View &view : to.views) {
        view.flight.reset();
        if (present.hasView(view.id) && from.hasView(view.id)
            && from.view(view.id).camera == view.camera && terrainsOf(from) == terrainsOf(to))
            view.camera = present.view(view.id).camera;
    }
    for (Dataset &dataset : to.datasets) {
        if (const Dataset *now = present.dataset(dataset.id);
            now && dataset.timeAxis && now->timeAxis == dataset.timeAxis)
            std::tie(dataset.step, dataset.data) = std::tie(now->step, now->data);
    }
    return to;
}

} // namespace

class History::Edit : public QUndoCommand {
public:
    Edit(History &history, const QString &label, Scene before, const QString &dragKey)
        : QUndoCommand(label), m_history(history), m_before(std::move(before)),
          m_after(history.m_present), m_drag(dragKey, history.m_drags)
    {
    }

    void undo() override
    {
        m_history.m_restore(carriedOver(m_history.m_present, m_after, m_before));
    }
    void redo() override
    {
        if (!std::exchange(m_isFresh, false))
            m_history.m_restore(carriedOver(m_history.m_present, m_before, m_after));
    }

    int id() const override { return m_drag.first.isEmpty() ? -1 : 0; }
    bool mergeWith(const QUndoCommand *next) override
    {
        const Edit &edit = *static_cast<const Edit *>(next);
        if (edit.m_drag == m_drag)
            m_after = edit.m_after;
        return edit.m_drag == m_drag;
    }

private:
    History &m_history;
    Scene m_before;
    Scene m_after;
    std::pair<QString, int> m_drag;
    bool m_isFresh = true;
};

History::History(const Scene &present, std::function<void(Scene)> restore)
    : m_present(present), m_restore(std::move(restore))
{
    setUndoLimit(1000);
}

void History::record(const QString &label, Scene before, const QString &dragKey)
{
    push(new Edit(*this, label, std::move(before), dragKey));
}

} // namespace tellurion
