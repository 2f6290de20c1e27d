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
nanobind_add_module(pytellurion BACKEND_MODULE nanobind_backend NOMINSIZE PROTECT_STACK
                    NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(pytellurion PRIVATE tellurion_render)
target_link_options(pytellurion PRIVATE LINKER:--exclude-libs,ALL)
# Python's headers have a member named `slots`.
target_compile_definitions(pytellurion PRIVATE QT_NO_KEYWORDS TELLURION_VERSION="${PROJECT_VERSION}")
tellurion_configure(pytellurion <QJsonObject> <QMap> <nanobind/nanobind.h> <nanobind/ndarray.h>)

# The package is a prefix of its own, with bin, lib and share. In a checkout it is made of links.
set(package ${CMAKE_CURRENT_BINARY_DIR}/pytellurion)
set_target_properties(pytellurion PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB parts CONFIGURE_DEPENDS pytellurion/*.*)
foreach(part IN LISTS parts ITEMS ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/share)
    get_filename_component(name ${part} NAME)
    file(CREATE_LINK ${part} ${package}/${name} SYMBOLIC)
endforeach()

install(TARGETS pytellurion DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
install(PROGRAMS $<TARGET_FILE:tellurion> $<TARGET_FILE:tellurion-gdal>
        DESTINATION bin COMPONENT python EXCLUDE_FROM_ALL)
install(FILES $<TARGET_FILE:gdal_requests> DESTINATION lib/tellurion COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY ../resources/samples DESTINATION share/tellurion COMPONENT python EXCLUDE_FROM_ALL)

if(TELLURION_TESTS)
    file(GLOB tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/python/*_test.py)
    foreach(test IN LISTS tests)
        get_filename_component(name ${test} NAME_WE)
        add_test(NAME python/${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q ${test})
        set_tests_properties(python/${name} PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
    endforeach()
endif()
