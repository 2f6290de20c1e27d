add_library(tellurion_options INTERFACE)
target_include_directories(tellurion_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(tellurion_options INTERFACE
    GL_GLEXT_PROTOTYPES H5_USE_110_API QT_FORCE_ASSERTS QT_NO_EMIT)
# The libraries go into the Python module too.
set(options -fPIC -Wall -Wextra $<$<BOOL:${TELLURION_WERROR}>:-Werror>)
target_compile_options(tellurion_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${options}>")

set(TELLURION_STANDARD_HEADERS
    <algorithm> <array> <cmath> <functional> <map> <memory> <mutex> <optional> <span> <vector>
    <glm/glm.hpp>)

# Gives `target` the common options, precompiles the headers that follow, and writes the flags
# that `./dev lint` needs for the folders below the current one.
function(tellurion_configure target)
    target_link_libraries(${target} PRIVATE tellurion_options)
    target_precompile_headers(${target} PRIVATE ${TELLURION_STANDARD_HEADERS} ${ARGN})
    # A folder is compiled as one unit, as it is linted, because most of the time goes to headers.
    # So the names that its files keep to themselves must differ.
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${source})
        cmake_path(GET folder PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER ${folder} folder)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endforeach()
    # AUTOMOC of CMake 3.25 does not notice that the glob has found a new file.
    file(REMOVE ${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/timestamp)
    set(includes "$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,\n-isystem>")
    set(definitions "$<JOIN:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,\n-D>")
    file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/lint/${target}.flags
         CONTENT "-isystem${includes}\n-D${definitions}\n" CONDITION $<COMPILE_LANGUAGE:CXX>)
endfunction()

# Adds to `target` the function `std::vector<TYPE> FUNCTION()`, which gathers one value from each
# file that matches PATTERN, in subfolders too:
# a file some_name.cpp defines `TYPE someName<SUFFIX>()`.
function(tellurion_gather target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FUNCTION;TYPE;HEADER;PATTERN;SUFFIX" "")
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${arg_PATTERN})
    foreach(file IN LISTS files)
        get_filename_component(name ${file} NAME_WE)
        while(name MATCHES "_(.)")
            string(TOUPPER ${CMAKE_MATCH_1} capital)
            string(REPLACE ${CMAKE_MATCH_0} ${capital} name ${name})
        endwhile()
        string(APPEND declarations "${arg_TYPE} ${name}${arg_SUFFIX}();\n")
        string(APPEND calls "${name}${arg_SUFFIX}(), ")
    endforeach()
    set(source ${CMAKE_CURRENT_BINARY_DIR}/generated/${arg_FUNCTION}.cpp)
    file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "@arg_HEADER@"
namespace tellurion {
@declarations@
std::vector<@arg_TYPE@> @arg_FUNCTION@() { return {@calls@}; }
}
]])
    target_sources(${target} PRIVATE ${source})
endfunction()
