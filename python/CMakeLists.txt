# pytellurion. pip gives its own interpreter; in a checkout it is the one of tools/python-env.
file(GLOB environment CONFIGURE_DEPENDS ${PROJECT_BINARY_DIR}/venv/requirements.txt)
if(environment)
    set(Python_EXECUTABLE ${PROJECT_BINARY_DIR}/venv/bin/python)
elseif(NOT SKBUILD)
    return()
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
file(GLOB parts CONFIGURE_DEPENDS pytellurion/*.*)

# Makes the package in `folder`, with the operations of `program`. It is a prefix of its own, with
# bin, lib and share, and in a checkout it is made of links.
function(tellurion_python_package target folder program)
    set(package ${folder}/pytellurion)
    add_custom_command(OUTPUT ${package}/_operations.py DEPENDS ${program} VERBATIM
                       COMMAND ${program} manual --python > ${package}/_operations.py)
    nanobind_add_module(${target} BACKEND_MODULE nanobind_backend NOMINSIZE PROTECT_STACK
                        NB_SUPPRESS_WARNINGS ${ARGN} ${package}/_operations.py)
    target_link_libraries(${target} PRIVATE tellurion_render)
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
    # Python's headers have a member named `slots`.
    target_compile_definitions(${target} PRIVATE QT_NO_KEYWORDS TELLURION_VERSION="${PROJECT_VERSION}")
    tellurion_configure(${target} <QJsonObject> <QMap> <nanobind/nanobind.h> <nanobind/ndarray.h>)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
    file(MAKE_DIRECTORY ${package})
    foreach(part IN LISTS parts ITEMS ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/share)
        get_filename_component(name ${part} NAME)
        file(CREATE_LINK ${part} ${package}/${name} SYMBOLIC)
    endforeach()
endfunction()

tellurion_python_package(pytellurion ${CMAKE_CURRENT_BINARY_DIR} tellurion ${sources})
install(TARGETS pytellurion DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pytellurion/_operations.py DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
install(PROGRAMS $<TARGET_FILE:tellurion> $<TARGET_FILE:tellurion-gdal>
        DESTINATION bin COMPONENT python EXCLUDE_FROM_ALL)
install(FILES $<TARGET_FILE:gdal_requests> DESTINATION lib/tellurion COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY ../resources/samples DESTINATION share/tellurion COMPONENT python EXCLUDE_FROM_ALL)

if(TELLURION_TESTS)
    tellurion_python_package(pytellurion_example ${CMAKE_CURRENT_BINARY_DIR}/example tellurion_example
                             ${sources} ${PROJECT_SOURCE_DIR}/tests/example/relief_operation.cpp)
    file(GLOB tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/python/*_test.py)
    foreach(test IN LISTS tests)
        get_filename_component(name ${test} NAME_WE)
        add_test(NAME python/${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q ${test})
        set_tests_properties(python/${name} PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
    endforeach()
endif()
