# CPack reads this when it runs, to add what is loaded at run time to what dpkg-shlibdeps finds.
set(folder ${CPACK_TELLURION_BUILD_DIR}/packaging)
set(programs ${CPACK_TELLURION_BUILD_DIR}/bin)
file(WRITE ${folder}/debian/control "")
execute_process(
    COMMAND dpkg-shlibdeps -O --warnings=0 ${programs}/tellurion ${programs}/tellurion-gdal
            ${CPACK_TELLURION_BUILD_DIR}/lib/tellurion/gdal_requests.so
    WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE found COMMAND_ERROR_IS_FATAL ANY)

string(REGEX MATCH "shlibs:Depends=([^\n]*)" line "${found}")
# Qt loads its platforms as plugins, which no program's header names.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${CMAKE_MATCH_1}, qt6-qpa-plugins, qt6-wayland")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gdal-bin, ffmpeg")
