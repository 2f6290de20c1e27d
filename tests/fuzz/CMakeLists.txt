# A project of its own, since libFuzzer needs Clang and every object must be instrumented.
# tests/fuzz/run builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(tellurion_fuzz LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)
set(TELLURION_CUDA OFF)
get_filename_component(PROJECT_SOURCE_DIR ../.. ABSOLUTE)

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(-O1 -gline-tables-only -w -fsanitize=fuzzer-no-link ${sanitizers})
add_compile_definitions(_GLIBCXX_ASSERTIONS)
include(${PROJECT_SOURCE_DIR}/cmake/Dependencies.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Layers.cmake)
add_subdirectory(${PROJECT_SOURCE_DIR}/resources resources)
add_subdirectory(${PROJECT_SOURCE_DIR}/core core)

add_executable(fuzz hdf5_targets.cpp main.cpp)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer ${sanitizers})
target_link_libraries(fuzz PRIVATE tellurion_core tellurion_options)
