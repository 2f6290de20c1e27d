# Samples are installed as files. Every other resource, and the kernels' text, is compiled in.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS * ${PROJECT_SOURCE_DIR}/backends/kernels/*
     ${PROJECT_SOURCE_DIR}/core/orbits/collocation_table.h
     ${PROJECT_SOURCE_DIR}/core/orbits/sgp4_motion.h ${PROJECT_SOURCE_DIR}/core/orbits/sgp4_terms.h
     ${PROJECT_SOURCE_DIR}/core/orbits/orbit_class.h ${PROJECT_SOURCE_DIR}/core/sky/place*.h)
list(FILTER embedded EXCLUDE REGEX "/resources/(samples/|CMakeLists)")
set(TELLURION_EMBEDDED ${embedded} PARENT_SCOPE)

file(GLOB samples CONFIGURE_DEPENDS samples/*)
foreach(sample IN LISTS samples)
    get_filename_component(name ${sample} NAME)
    configure_file(${sample} ${PROJECT_BINARY_DIR}/share/tellurion/samples/${name} COPYONLY)
endforeach()
install(FILES ${samples} DESTINATION share/tellurion/samples)
