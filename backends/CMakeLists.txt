include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)
add_library(tellurion_kernels STATIC)
target_link_libraries(tellurion_kernels PRIVATE tellurion_options)
# The Python module is linked from the program's objects. Qt asks the same of the other libraries.
set_target_properties(tellurion_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
tellurion_add_programs()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(NOT TELLURION_CUDA)
    list(FILTER sources EXCLUDE REGEX /backends/cuda/)
endif()
add_library(tellurion_backends STATIC ${sources})
target_link_libraries(tellurion_backends
    PUBLIC tellurion_core OpenGL::OpenGL
    PRIVATE tellurion_kernels Eigen3::Eigen OpenCL::OpenCL OpenGL::EGL OpenGL::GLX)
if(TELLURION_CUDA)
    target_link_libraries(tellurion_backends PRIVATE CUDA::cudart_static)
    set_source_files_properties(device_list.cpp PROPERTIES COMPILE_DEFINITIONS WITH_CUDA)
endif()
tellurion_configure(tellurion_backends <QStringList> <QMap>)
