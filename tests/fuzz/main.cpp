// One libFuzzer target for each parser. FUZZ_TARGET chooses among them.

#include "core/io/bodies/readers.h"
#include "core/io/bodies/row_log.h"
#include "core/io/grids/bag_metadata.h"
#include "core/io/grids/gdal_helper.h"
#include "core/io/grids/gdal_raster.h"
#include "core/io/grids/text_grids.h"
#include "tests/fuzz/targets.h"

#include <QCoreApplication>
#include <QFile>

#include <tbb/global_control.h>

#include <cmath>
#include <sys/mman.h>

namespace tellurion {

// GDAL is not under test.
QString crsByGdal(LoadContext & /*context*/, const QString & /*variable*/)
{
    return {};
}

} // namespace tellurion

namespace tellurion::fuzz {

void checkBodies(const Bodies &bodies)
{
    Q_ASSERT(!bodies.empty());
    for (std::size_t row = 0; row < bodies.size(); ++row) {
        const Body body = bodies.row(row);
        Q_ASSERT(isFiniteState(body.state) && std::isfinite(body.epoch.days()));
        Q_ASSERT(body.gm >= 0 && body.center < bodies.centerNames.size());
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

using Target = std::function<void(Bytes, LoadContext &)>;

Target ofText(void (*read)(TextInput &, LoadContext &))
{
    return [read](Bytes bytes, LoadContext &context) {
        TextInput input(context.path, std::string(bytes.begin(), bytes.end()), context.task);
        read(input, context);
    };
}

/// Gzip and byte-order marks need a file.
void fuzzTextInput(Bytes bytes, LoadContext &context)
{
    QFile file;
    file.open(memfd_create("fuzz", 0), QIODevice::WriteOnly, QFileDevice::AutoCloseHandle);
    file.write(reinterpret_cast<const char *>(bytes.data()), qint64(bytes.size()));
    file.flush();
    TextInput input(QString("/proc/self/fd/%1").arg(file.handle()), context.task);
    std::size_t count = 0;
    while (const std::optional<Line> line = input.nextLine()) {
        ++count;
        Q_ASSERT(line->number == count && line->text.find('\n') == std::string_view::npos);
    }
}

std::map<QString, Target> allTargets()
{
    return {
        {"ascii_grid", ofText([](TextInput &input, LoadContext &context) {
             if (isAsciiGrid(input.head()))
                 checkGrid(*readAsciiGrid(input, context));
         })},
        {"bag_metadata",
         [](Bytes bytes, LoadContext &) {
             parseBagMetadata(
                 {reinterpret_cast<const char *>(bytes.data()), qsizetype(bytes.size())});
         }},
        {"hdf5_bodies", fuzzHdf5Bodies},
        {"hdf5_grid", fuzzHdf5Grid},
        {"horizons", ofText([](TextInput &input, LoadContext &) {
             if (isHorizons(input.head()))
                 checkBodies(readHorizons(input));
         })},
        {"json", ofText([](TextInput &input, LoadContext &) {
             if (isJsonText(input.start()))
                 checkBodies(readJsonBodies(input, false));
         })},
        {"mpc_comets", ofText([](TextInput &input, LoadContext &) {
             if (isMpcComets(input.head()))
                 checkBodies(readMpcComets(input, false));
         })},
        {"mpc_orbits", ofText([](TextInput &input, LoadContext &) {
             if (isMpcOrbits(input.head()))
                 checkBodies(readMpcOrbits(input, false));
         })},
        {"oef", ofText([](TextInput &input, LoadContext &) {
             if (isOef(input.head()))
                 checkBodies(readOef(input, false));
         })},
        {"sbdb_csv", ofText([](TextInput &input, LoadContext &) {
             if (const auto header = findSbdbHeader(input.head()))
                 checkBodies(readSbdbCsv(input, *header, false));
         })},
        {"slf", ofText([](TextInput &input, LoadContext &) {
             if (isSlf(input.head()))
                 checkBodies(readSlf(input, false));
         })},
        {"state_csv", ofText([](TextInput &input, LoadContext &) {
             if (const auto header = findStateHeader(input.head()))
                 checkBodies(readStateCsv(input, *header, false));
         })},
        {"text_input", fuzzTextInput},
        {"xyz_grid", ofText([](TextInput &input, LoadContext &context) {
             if (isXyzGrid(input.head()))
                 checkGrid(*readXyzGrid(input, context));
         })},
    };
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
    static const fuzz::Target target = fuzz::allTargets().at(qEnvironmentVariable("FUZZ_TARGET"));
    const FileRequest request{"fuzz"};
    Task task;
    LoadContext context{request, request.argument, {}, task, std::make_shared<GdalHelper>()};
    try {
        target({bytes, size}, context);
    } catch (const Error &error) {
        Q_ASSERT(!error.message().isEmpty());
    }
    return 0;
}
