// libFuzzer's entry. FUZZ_TARGET is hdf5_grid, hdf5_bodies, or the name of a file whose content is
// varied and opened as a user's would be.

#include "core/io/grids/bag_metadata.h"
#include "core/io/grids/gdal_helper.h"
#include "core/io/load.h"
#include "core/orbits/motion.h"
#include "tests/fuzz/targets.h"

#include <QCoreApplication>
#include <QFile>
#include <QTemporaryDir>

#include <tbb/global_control.h>

#include <cmath>

namespace tellurion::fuzz {

void checkBodies(const Bodies &bodies)
{
    Q_ASSERT(!bodies.empty());
    for (std::size_t row = 0; row < bodies.size(); ++row) {
        const Body body = bodies.row(row);
        Q_ASSERT(isFiniteState(body.state) && std::isfinite(body.epoch.days()));
        Q_ASSERT(body.gm >= 0 && body.center < bodies.centerNames.size());
        if (body.motion)
            body.motion->at(body.motion->span() ? body.motion->span()->last
                                                : body.epoch.plusDays(1));
    }
    Q_ASSERT(bodies.nonGravitational.empty()
             || bodies.nonGravitational.rbegin()->first < bodies.size());
}

void checkGrid(GridSource &source)
{
    const GridDescription &grid = source.description();
    Q_ASSERT(grid.columns >= 2 && grid.rows >= 2);
    std::vector<float> heights(std::size_t(grid.columns * grid.rows));
    source.read({0, 0, grid.columns, grid.rows}, heights);
    float last = 0;
    source.read({grid.columns - 1, grid.rows - 1, 1, 1}, {&last, 1});
    Q_ASSERT(last == heights.back() || (std::isnan(last) && std::isnan(heights.back())));
    Q_ASSERT(std::none_of(heights.begin(), heights.end(), [](float h) { return std::isinf(h); }));
}

namespace {

/// Neither GDAL nor HDF5's own structures are under test.
void fuzzFile(const QString &name, QByteArrayView bytes, Task &task)
{
    if (bytes.contains("\x89HDF"))
        return;
    static const QTemporaryDir folder;
    QFile file(folder.filePath(name));
    file.open(QIODevice::WriteOnly);
    file.write(bytes.data(), bytes.size());
    file.close();
    const LoadedFile loaded = loadFile({file.fileName()}, task);
    if (!loaded.bodies.empty())
        checkBodies(loaded.bodies);
    for (const std::shared_ptr<GridSource> &grid : loaded.grids)
        checkGrid(*grid);
}

void fuzzTarget(const QString &target, Bytes bytes)
{
    const QByteArrayView text(bytes.data(), qsizetype(bytes.size()));
    const FileRequest request{"fuzz"};
    Task task;
    LoadContext context{request, request.argument, {}, task, std::make_shared<GdalHelper>()};
    if (target == "hdf5_grid")
        fuzzHdf5Grid(bytes, context);
    else if (target == "hdf5_bodies")
        fuzzHdf5Bodies(bytes, context);
    else if (target == "bag_metadata.xml")
        parseBagMetadata(text.toByteArray());
    else
        fuzzFile(target, text, task);
}

} // namespace
} // namespace tellurion::fuzz

extern "C" int LLVMFuzzerInitialize(int *argumentCount, char ***arguments)
{
    static const QCoreApplication application(*argumentCount, *arguments);
    static const tbb::global_control oneThread(tbb::global_control::max_allowed_parallelism, 1);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *bytes, std::size_t size)
{
    using namespace tellurion;
    try {
        fuzz::fuzzTarget(qEnvironmentVariable("FUZZ_TARGET"), {bytes, size});
    } catch (const Error &error) {
        Q_ASSERT(!error.message().isEmpty());
    }
    return 0;
}
