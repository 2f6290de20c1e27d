file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tellurion_core STATIC ${sources})
target_link_libraries(tellurion_core
    PUBLIC Qt6::Core HDF5::HDF5 glm::glm TBB::tbb PkgConfig::ERFA
    PRIVATE Qt6::Gui PkgConfig::PROJ PkgConfig::ISAL ZLIB::ZLIB ${CSV_LIBRARY} ${LZF_LIBRARY})
tellurion_configure(tellurion_core <QStringList> <QMap> <QFile> <QJsonObject>)
tellurion_gather(tellurion_core FUNCTION allSettingTables TYPE std::vector<SettingSpec>
                 HEADER core/settings/settings.h PATTERN settings/*_settings.cpp)
qt_add_resources(tellurion_core embedded BASE ${PROJECT_SOURCE_DIR} PREFIX /
                 FILES ${TELLURION_EMBEDDED})
# These pass over every sample of a terrain, and -O2 leaves their loops scalar.
set_source_files_properties(io/pyramids/tile_codec.cpp terrain/pyramid_builder.cpp
    terrain/terrain_generator.cpp terrain/tile_survey.cpp
    PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
# Without errno, square roots vectorise.
set_source_files_properties(orbits/anchors.cpp orbits/massive_forces.cpp
    PROPERTIES COMPILE_OPTIONS -fno-math-errno SKIP_PRECOMPILE_HEADERS ON)
