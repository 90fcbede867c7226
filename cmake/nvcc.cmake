# Programs that use <anyfft/device.hpp> from CUDA. The toolchain has no nvcc, so they are built only if the
# machine has one.
find_program(ANYFFT_NVCC nvcc DOC "NVIDIA's compiler, for the in-kernel API's example, test and benchmark")

# anyfft_cuda_program(NAME SOURCE ARGUMENT...)
function(anyfft_cuda_program name source)
  set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name})
  add_custom_command(OUTPUT ${program}
    COMMAND ${ANYFFT_NVCC} -ccbin ${CMAKE_CXX_COMPILER} -I${PROJECT_SOURCE_DIR}/include -MD -MF ${name}.d -o ${program}
      ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${ARGN} -Xlinker -rpath,${CMAKE_LIBRARY_OUTPUT_DIRECTORY} -Xlinker --allow-shlib-undefined
    DEPENDS ${source} DEPFILE ${name}.d VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${program})
endfunction()
