cmake_minimum_required(VERSION 3.25)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

project(tellurion VERSION 2.0.0 LANGUAGES C CXX
        DESCRIPTION "Terrain and solar-system viewer with GPU computing")

option(TELLURION_CUDA "Build the CUDA backend if the toolkit is found" ON)
option(TELLURION_TESTS "Build the tests" ON)
option(TELLURION_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
# Assertions stay on: a wrong number is worse than a stop.
set(CMAKE_CXX_FLAGS_RELEASE -O2)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(resources)
add_subdirectory(core)
add_subdirectory(backends)
add_subdirectory(operations)
add_subdirectory(ui)
add_subdirectory(app)
if(TELLURION_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
add_subdirectory(python)
add_subdirectory(packaging)
