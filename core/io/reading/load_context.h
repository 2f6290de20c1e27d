#pragma once

#include "core/base/task.h"
#include "core/io/reading/loaded_file.h"

#include <QFileInfo>

namespace tellurion {

class GdalHelper;

/// What a reader needs while it opens one file.
struct LoadContext {
    FileRequest request;
    QString path;
    QString innerPath; ///< after the colon of "PATH:/inner", or empty
    Task &task;
    std::shared_ptr<GdalHelper> gdal;
    std::vector<Assumption> assumptions = {};
    /// What readers find out, for LoadedFile.
    QStringList files = {};
    QString title = {};
    QString unit = {};
    Coloring coloring = {};
    QString slice = {};
    std::vector<SliceAxis> sliceAxes = {};
    std::vector<Time> dates = {};
    std::function<std::shared_ptr<GridSource>(int step)> openStep = {};
    /// Whether a reader has seen to the options step and slice.
    bool hasDimensions = false;

    /// Whether a grid's numbers are heights, and so are brought to metres.
    bool readsHeights() const
    {
        return request.use().value_or(Use::Terrain) == Use::Terrain || request.use() == Use::Points;
    }

    /// What the data is called: the file's name without its suffix, then the inner path.
    QString dataName() const { return QFileInfo(path).completeBaseName() + innerPath; }
    void warn(const QString &text) const { task.warn(path + ": " + text); }

    /// Warns that `what` was assumed, and names the option that overrides it.
    void assume(const QString &option, const QString &value, const QString &what)
    {
        const QString warning = QString("%1: %2; ⟦%3⟧ overrides this.").arg(path, what, option);
        assumptions.push_back({option, value, warning});
        task.warn(warning);
    }

    /// The same without the warning, where there is no real doubt.
    void note(const QString &option, const QString &value, const QString &what)
    {
        assumptions.push_back({option, value, what, true});
    }

    [[noreturn]] void fail(const QString &text) const { throw Error(path + ": " + text); }
};

} // namespace tellurion
