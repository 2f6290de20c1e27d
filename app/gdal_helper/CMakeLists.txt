# GDAL stays in a program of its own, so that its libraries are optional at run time.
find_package(GDAL REQUIRED)
pkg_check_modules(SECCOMP REQUIRED IMPORTED_TARGET libseccomp)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tellurion-gdal ${sources})
target_link_libraries(tellurion-gdal PRIVATE Qt6::Core GDAL::GDAL PkgConfig::SECCOMP glm::glm)
tellurion_configure(tellurion-gdal <QJsonArray> <QJsonObject> <gdal_priv.h>)
add_dependencies(tellurion tellurion-gdal)
install(TARGETS tellurion-gdal)
