file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /app/gdal_helper/)
# Objects, so that a test can link the program with an operation of its own.
add_library(tellurion_app OBJECT ${sources})
target_link_libraries(tellurion_app PUBLIC tellurion_ui)
target_compile_definitions(tellurion_app PRIVATE TELLURION_VERSION="${PROJECT_VERSION}")
tellurion_configure(tellurion_app <QCommandLineParser> <QJsonArray> <QJsonDocument> <QJsonObject>)
tellurion_gather(tellurion_app FUNCTION ownCommands TYPE Command SUFFIX Command
                 HEADER app/command.h PATTERN commands/*.cpp)
tellurion_gather(tellurion_app FUNCTION allBenchCases TYPE BenchCase SUFFIX Bench
                 HEADER app/bench_case.h PATTERN bench/*.cpp)
add_executable(tellurion)
target_link_libraries(tellurion PRIVATE tellurion_app)
install(TARGETS tellurion)

add_subdirectory(gdal_helper)
