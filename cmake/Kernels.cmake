# Builds each program of backends/kernels for the CPU and for CUDA, and lists its kernels.
# OpenCL compiles the embedded text at run time. backends/kernels/prelude.h has the rules.

# Writes a source file that compiles `program` and defines a function `entry` listing its kernels.
function(tellurion_wrap_program source program entry backend macro kernels)
    list(TRANSFORM kernels REPLACE "(.+)" "${macro}(\\1)")
    list(JOIN kernels ", " table)
    set(header kernel_entries.h)
    if(backend STREQUAL Cuda)
        set(header cuda/kernel_table.h)
    endif()
    file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "backends/@header@"
#include "backends/kernels/prelude.h"
namespace {
#include "backends/kernels/@program@.cl"
}
namespace tellurion {
KernelList<@backend@Kernel> @entry@()
{
    static const @backend@Kernel kernels[] = {@table@};
    return {kernels, sizeof kernels / sizeof *kernels};
}
}
]])
    target_sources(tellurion_kernels PRIVATE ${source})
endfunction()

function(tellurion_add_programs)
    set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
    set(isa_2 "")
    set(isa_4 -mavx2 -mfma)
    set(isa_8 -mavx512f -mavx512dq -mavx512vl -mfma)
    file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/backends/kernels/*.cl)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    foreach(file IN LISTS files)
        get_filename_component(program ${file} NAME_WE)
        file(READ ${file} text)
        string(REGEX MATCHALL "\nKERNEL\\([A-Za-z0-9]+" kernels "\n${text}")
        list(TRANSFORM kernels REPLACE "\nKERNEL\\(" "")
        set(contract fast)
        set(fmad true)
        if(text MATCHES "\n#define BUILD_WITH_EXACT_ARITHMETIC\n")
            set(contract off)
            set(fmad false)
        endif()

        set(entries "")
        foreach(width 2 4 8)
            if(width EQUAL 2 OR text MATCHES "\n#define BUILD_FOR_EACH_VECTOR_WIDTH\n")
                set(entry cpu${width}_${program})
                set(source ${generated}/${entry}.cpp)
                tellurion_wrap_program(${source} ${program} ${entry} Cpu CPU_KERNEL "${kernels}")
                set(options -O3 -Wno-psabi -fno-math-errno -ffp-contract=${contract} ${isa_${width}})
                set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${options}"
                                            COMPILE_DEFINITIONS VECTOR_WIDTH=${width})
                string(APPEND declarations "KernelList<CpuKernel> ${entry}();\n")
            endif()
            string(APPEND entries "${entry}, ")
        endforeach()

        set(cuda nullptr)
        if(TELLURION_CUDA)
            set(cuda cuda_${program})
            set(source ${generated}/${cuda}.cu)
            tellurion_wrap_program(${source} ${program} ${cuda} Cuda CUDA_KERNEL "${kernels}")
            set(options --fmad=${fmad})
            if(text MATCHES "\n#define BUILD_WITH_REGISTERS ([0-9]+)\n")
                list(APPEND options --maxrregcount=${CMAKE_MATCH_1})
            endif()
            set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${options}")
            string(APPEND declarations "KernelList<CudaKernel> ${cuda}();\n")
        endif()
        string(APPEND programs "{\"${program}\", {${entries}}, ${cuda}},\n")
    endforeach()

    file(CONFIGURE OUTPUT ${generated}/programs.cpp @ONLY CONTENT [[
#include "backends/programs.h"
namespace tellurion {
@declarations@
KernelList<Program> allPrograms()
{
    static const Program programs[] = {@programs@};
    return {programs, sizeof programs / sizeof *programs};
}
}
]])
    target_sources(tellurion_kernels PRIVATE ${generated}/programs.cpp)
endfunction()
