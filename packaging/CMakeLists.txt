# What is installed beside the programs and the samples, and the Debian package of it all.
set(TELLURION_MAINTAINER "Tellurion maintainers <maintainers@tellurion.example>"
    CACHE STRING "The package's Maintainer field")
set(TELLURION_HOMEPAGE "https://tellurion.example/" CACHE STRING "The homepage in the AppStream data")

set(here ${CMAKE_CURRENT_BINARY_DIR})
set(share ${CMAKE_INSTALL_DATADIR})
set(id org.tellurion.Tellurion)
string(TIMESTAMP releaseDate "%Y-%m-%d" UTC)
string(TIMESTAMP releaseTime "%a, %d %b %Y 00:00:00 +0000" UTC)
configure_file(${id}.metainfo.xml.in ${id}.metainfo.xml @ONLY)
configure_file(changelog.in changelog @ONLY)

set(notices ${CMAKE_CURRENT_SOURCE_DIR}/NOTICES ${PROJECT_SOURCE_DIR}/resources/colormaps/NOTICE)
add_custom_command(OUTPUT copyright changelog.gz DEPENDS ${notices} ${here}/changelog VERBATIM
    COMMAND ${CMAKE_COMMAND} -E cat ${notices} > copyright
    COMMAND gzip -9nkf changelog)
add_custom_command(OUTPUT tellurion.1.gz tellurion.bash DEPENDS tellurion VERBATIM
    COMMAND tellurion manual > tellurion.1
    COMMAND gzip -9nf tellurion.1
    COMMAND tellurion manual --bash > tellurion.bash)
# Building this target builds everything that is installed.
add_custom_target(manuals ALL DEPENDS copyright changelog.gz tellurion.1.gz tellurion.bash)

install(FILES ${id}.desktop DESTINATION ${share}/applications)
install(FILES ${here}/${id}.metainfo.xml DESTINATION ${share}/metainfo)
install(FILES tellurion-mime.xml DESTINATION ${share}/mime/packages RENAME ${id}.xml)
install(FILES ../resources/icons/tellurion.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES ../resources/icons/tellurion.png DESTINATION ${share}/icons/hicolor/256x256/apps)
install(FILES ${here}/tellurion.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${here}/tellurion.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
        RENAME tellurion-gdal.1.gz)
install(FILES ${here}/tellurion.bash DESTINATION ${share}/bash-completion/completions
        RENAME tellurion)
install(FILES ${here}/copyright ${here}/changelog.gz TYPE DOC)
install(DIRECTORY ../docs/ ../examples TYPE DOC USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/build)
set(CPACK_PACKAGE_CONTACT ${TELLURION_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "terrain and solar-system viewer with GPU computing")
set(CPACK_PACKAGE_DESCRIPTION [[
Tellurion draws elevation models of any size within one pixel, and plays
whole asteroid catalogues under the pull of the planets. It computes with
CUDA, OpenCL or the CPU, and needs OpenGL 4.5.

GDAL adds GeoTIFF and most other raster formats, and FFmpeg adds MP4 export.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, hdf5-filter-plugin, hdf5-filter-plugin-blosc-serial")
set(CPACK_TELLURION_BUILD_DIR ${PROJECT_BINARY_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/dependencies.cmake)
include(CPack)
