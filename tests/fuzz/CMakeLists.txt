# A project of its own, since libFuzzer needs Clang and every object must be instrumented.
# tests/fuzz/run builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(tellurion_fuzz LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)
get_filename_component(root ../.. ABSOLUTE)

find_package(Qt6 REQUIRED COMPONENTS Core)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(TBB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS
     ${root}/core/io/bodies/*.cpp ${root}/core/io/grids/*.cpp ${root}/core/io/text/*.cpp)
list(FILTER sources EXCLUDE REGEX gdal_raster)
foreach(name base/atomic_file base/task io/hdf5 io/hdf5_bodies io/hdf5_writing orbits/body_name
             orbits/built_in_bodies orbits/elements orbits/frames orbits/time)
    list(APPEND sources ${root}/core/${name}.cpp)
endforeach()

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_executable(fuzz ${sources} hdf5_targets.cpp main.cpp)
set_target_properties(fuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(fuzz PRIVATE ${root})
target_compile_definitions(fuzz PRIVATE H5_USE_110_API QT_FORCE_ASSERTS QT_NO_EMIT _GLIBCXX_ASSERTIONS)
target_compile_options(fuzz PRIVATE -O1 -gline-tables-only ${sanitizers})
target_link_options(fuzz PRIVATE ${sanitizers})
target_link_libraries(fuzz PRIVATE Qt6::Core HDF5::HDF5 TBB::tbb csv erfa lzf z)
