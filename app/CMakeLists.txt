file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /app/gdal_helper/)
add_executable(tellurion ${sources})
target_link_libraries(tellurion PRIVATE tellurion_ui)
target_compile_definitions(tellurion PRIVATE TELLURION_VERSION="${PROJECT_VERSION}")
tellurion_configure(tellurion <QCommandLineParser> <QJsonArray> <QJsonDocument> <QJsonObject>)
tellurion_gather(tellurion FUNCTION allCommands TYPE Command SUFFIX Command
                 HEADER app/command.h PATTERN commands/*.cpp)
tellurion_gather(tellurion FUNCTION allBenchCases TYPE BenchCase SUFFIX Bench
                 HEADER app/bench_case.h PATTERN bench/*.cpp)
install(TARGETS tellurion)

add_subdirectory(gdal_helper)
