# Builds this folder's project with icpx, in sycl/ under the main build, and into the same lib/ and bin/.
find_program(ANYFFT_SYCL_COMPILER icpx DOC "The DPC++ compiler, for libanyfft_sycl")
if(NOT ANYFFT_SYCL_COMPILER)
  message(STATUS "icpx was not found, so libanyfft_sycl is left out")
  return()
endif()

set(ANYFFT_SYCL_FLAGS "" CACHE STRING "More flags for compiling and linking SYCL kernels, such as -fsycl-targets=...")
set(ANYFFT_INTEL_SYCL "" CACHE PATH "A prefix with Intel's SYCL headers, DFT and RNG, for one more test and benchmark")

include(ExternalProject)
set(sycl_binary_dir ${PROJECT_BINARY_DIR}/sycl)
ExternalProject_Add(anyfft_sycl_project
  SOURCE_DIR ${CMAKE_CURRENT_LIST_DIR} BINARY_DIR ${sycl_binary_dir}
  CMAKE_CACHE_ARGS
    -DCMAKE_BUILD_TYPE:STRING=${CMAKE_BUILD_TYPE}
    -DCMAKE_CXX_COMPILER:FILEPATH=${ANYFFT_SYCL_COMPILER}
    -DCMAKE_CXX_COMPILER_LAUNCHER:STRING=${CMAKE_CXX_COMPILER_LAUNCHER}
    -DCMAKE_CXX_FLAGS:STRING=
    -DCMAKE_CXX_FLAGS_RELEASE:STRING=${CMAKE_CXX_FLAGS_RELEASE}
    -DCMAKE_CXX_STANDARD_LIBRARIES:STRING=${CMAKE_CXX_STANDARD_LIBRARIES}
    -DCMAKE_EXE_LINKER_FLAGS:STRING=${CMAKE_EXE_LINKER_FLAGS}
    -DCMAKE_SHARED_LINKER_FLAGS:STRING=
    -DCMAKE_INSTALL_LIBDIR:STRING=${CMAKE_INSTALL_LIBDIR}
    -DCMAKE_PREFIX_PATH:STRING=${CMAKE_PREFIX_PATH}
    -DANYFFT_VERSION:STRING=${PROJECT_VERSION}
    -DANYFFT_BINARY_DIR:PATH=${PROJECT_BINARY_DIR}
    -DANYFFT_LIBRARY:FILEPATH=$<TARGET_LINKER_FILE:anyfft>
    -DANYFFT_DESCRIPTOR_LIBRARY:FILEPATH=$<TARGET_FILE:anyfft_descriptor>
    -DANYFFT_OS_LIBRARY:FILEPATH=$<TARGET_FILE:anyfft_os>
    -DANYFFT_OS_LINK_OPTIONS:STRING=$<TARGET_PROPERTY:anyfft_os,INTERFACE_LINK_OPTIONS>
    "-DANYFFT_MPI_INCLUDE_DIRS:STRING=${MPI_CXX_INCLUDE_DIRS}"
    "-DANYFFT_MPI_LIBRARIES:STRING=$<$<TARGET_EXISTS:anyfft_mpi>:${MPI_CXX_LIBRARIES}>"
    -DANYFFT_EXAMPLES:BOOL=${ANYFFT_EXAMPLES}
    -DANYFFT_INTEL_SYCL:PATH=${ANYFFT_INTEL_SYCL}
    -DANYFFT_SYCL_FLAGS:STRING=${ANYFFT_SYCL_FLAGS}
    -DANYFFT_TESTS:BOOL=${ANYFFT_TESTS}
  CMAKE_ARGS --log-level=WARNING --fresh  # Everything in its cache comes from here.
  BUILD_COMMAND "" INSTALL_COMMAND "" EXCLUDE_FROM_ALL ON)
add_dependencies(anyfft_lint_inputs anyfft_sycl_project)

# The console pool runs these one at a time, as one build folder needs.
function(add_sycl_target name target)
  add_custom_target(${name} ALL COMMAND ${CMAKE_COMMAND} --build ${sycl_binary_dir} --target ${target} USES_TERMINAL)
  add_dependencies(${name} anyfft_sycl_project anyfft anyfft_descriptor ${ARGN})
endfunction()

add_sycl_target(anyfft_sycl anyfft_sycl)
add_dependencies(anyfft_libraries anyfft_sycl)
install(SCRIPT ${sycl_binary_dir}/cmake_install.cmake)

if(ANYFFT_EXAMPLES)
  add_sycl_target(examples anyfft-demo anyfft_sycl)
endif()
