# One program for each layer, and one CTest test for each *_test.cpp in it.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_compile_options($<$<CONFIG:Release>:-O1>)
# GCC takes each file of a unit for a header, in which a lambda may not capture a file-local type.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC Qt6::Test tellurion_core)
tellurion_configure(test_support)

function(tellurion_add_tests layer library)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
    add_executable(${layer}_tests ${sources})
    set_target_properties(${layer}_tests PROPERTIES AUTOMOC ON)
    target_link_libraries(${layer}_tests PRIVATE test_support ${library})
    tellurion_configure(${layer}_tests <QTest> <QTemporaryDir> <random>)
    list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        # Keys need the focus, which the windows of other tests would take.
        set(display "")
        if(name STREQUAL everyday_test)
            set(display xvfb-run -a -s "-screen 0 1600x1000x24")
        endif()
        add_test(NAME ${layer}/${name} COMMAND ${display} $<TARGET_FILE:${layer}_tests> ${name})
    endforeach()
endfunction()

tellurion_add_tests(core tellurion_core)
tellurion_add_tests(backends tellurion_backends)
tellurion_add_tests(operations tellurion_models)
tellurion_add_tests(ui tellurion_ui)
tellurion_add_tests(app "tellurion_core;Qt6::Gui")
add_dependencies(app_tests tellurion)

# Terrain's pictures again, in each of OpenGL's two ways of drawing.
foreach(way pipeline compute)
    foreach(test ui/terrain_picture_test ui/faithful_picture_test ui/terrain_paint_test app/reference_picture_test)
        cmake_path(GET test PARENT_PATH layer)
        cmake_path(GET test FILENAME name)
        add_test(NAME ${way}/${name} COMMAND ${layer}_tests ${name})
        set_tests_properties(${way}/${name} PROPERTIES ENVIRONMENT TELLURION_OPENGL_DRAWING=${way})
    endforeach()
endforeach()

# The program and the window with one more operation. python/ makes the package with it.
add_executable(tellurion_example example/relief_operation.cpp)
target_link_libraries(tellurion_example PRIVATE tellurion_app tellurion_options)
set_target_properties(tellurion_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_sources(ui_tests PRIVATE example/relief_operation.cpp)

# Other OpenCL drivers. Where one is not installed, its rows skip, or in CI fail. Rusticl has no fp64.
foreach(name device_test selection_test difference_test viewshed_test sun_hours_test)
    add_test(NAME rusticl/${name} COMMAND backends_tests ${name})
    set_tests_properties(rusticl/${name} PROPERTIES ENVIRONMENT
        "TELLURION_TEST_BACKEND=opencl;OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd;RUSTICL_ENABLE=swrast")
endforeach()
# Oclgrind cannot run the notes on aliasing that its compiler leaves where it inlines.
add_test(NAME oclgrind/every_kernel_test COMMAND operations_tests every_kernel_test)
set_tests_properties(oclgrind/every_kernel_test PROPERTIES
    ENVIRONMENT "TELLURION_TEST_BACKEND=opencl;OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so;OCLGRIND_DATA_RACES=1;OCLGRIND_BUILD_OPTIONS=-Drestrict= -Dalways_inline=noinline"
    FAIL_REGULAR_EXPRESSION "data race;Invalid (read|write);divergence")

# The jobs alone are quick to build with ThreadSanitizer, so every run of the tests has them.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
    add_executable(thread_tests core/main.cpp core/job_test.cpp core/planted_race_test.cpp support/test.cpp
                   ../core/base/host.cpp ../core/base/job.cpp ../core/base/mentions.cpp ../core/base/task.cpp)
    set_target_properties(thread_tests PROPERTIES AUTOMOC ON)
    target_compile_options(thread_tests PRIVATE -fsanitize=thread -g1)
    target_link_options(thread_tests PRIVATE -fsanitize=thread)
    target_link_libraries(thread_tests PRIVATE tellurion_options Qt6::Test TBB::tbb glm::glm)
    # With addresses randomised, newer kernels map memory where the sanitizer expects none.
    add_test(NAME thread/job_test COMMAND setarch -R $<TARGET_FILE:thread_tests>)
    set_tests_properties(thread/job_test PROPERTIES ENVIRONMENT
                         TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/thread_suppressions.txt)
endif()

# What the linter needs of a build.
add_custom_target(generated_sources)
add_dependencies(generated_sources
    core_tests_autogen backends_tests_autogen operations_tests_autogen ui_tests_autogen app_tests_autogen)
