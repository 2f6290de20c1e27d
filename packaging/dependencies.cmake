# CPack reads this when it runs. Its own use of dpkg-shlibdeps would make GDAL a hard dependency,
# so the helper's libraries are asked for apart.
set(folder ${CPACK_TELLURION_BUILD_DIR}/packaging)
set(programs ${CPACK_TELLURION_BUILD_DIR}/bin)
file(WRITE ${folder}/debian/control "")
execute_process(
    COMMAND dpkg-shlibdeps -O -dDepends ${programs}/tellurion -dRecommends ${programs}/tellurion-gdal
    WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE found COMMAND_ERROR_IS_FATAL ANY)

string(REGEX MATCH "shlibs:Depends=([^\n]*)" line "${found}")
# Qt loads its platforms as plugins, which no program's header names.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${CMAKE_MATCH_1}, qt6-qpa-plugins, qt6-wayland")
string(REGEX MATCH "shlibs:Recommends=([^\n]*)" line "${found}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "${CMAKE_MATCH_1}, ffmpeg")
