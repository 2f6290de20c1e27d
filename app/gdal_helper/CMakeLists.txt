# GDAL stays in a program of its own, and is linked into nothing: the program, in start/, loads
# whichever GDAL there is and then the module that answers requests with it.
find_package(GDAL REQUIRED)
pkg_check_modules(SECCOMP REQUIRED IMPORTED_TARGET libseccomp)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gdal_requests MODULE ${sources})
set_target_properties(gdal_requests PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tellurion)
target_include_directories(gdal_requests SYSTEM PRIVATE ${GDAL_INCLUDE_DIRS})
target_link_libraries(gdal_requests PRIVATE Qt6::Core PkgConfig::SECCOMP glm::glm)
# A function that an older GDAL lacks then matters only if it is called.
target_link_options(gdal_requests PRIVATE LINKER:-z,lazy)
tellurion_configure(gdal_requests <QJsonArray> <QJsonObject> <gdal.h>)

add_executable(tellurion-gdal start/main.cpp)
target_link_libraries(tellurion-gdal PRIVATE tellurion_options ${CMAKE_DL_LIBS})
add_dependencies(tellurion-gdal gdal_requests)
add_dependencies(tellurion tellurion-gdal)
install(TARGETS tellurion-gdal)
install(TARGETS gdal_requests DESTINATION lib/tellurion)
