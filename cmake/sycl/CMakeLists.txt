# Everything that needs a SYCL compiler: libanyfft_sycl, its tests and the examples. A project of its own,
# because CMake has one C++ compiler per project; sub-build.cmake runs it from the main build.
cmake_minimum_required(VERSION 3.25)
project(AnyFFTSycl VERSION ${ANYFFT_VERSION} LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${ANYFFT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${ANYFFT_BINARY_DIR}/bin)
include(${root}cmake/library.cmake)

# Most files have no kernel, and without -fsycl and its device pass they compile in half the time.
add_compile_options(-fp-model=precise -Wall -Wextra)
add_compile_definitions(SYCL_DISABLE_FSYCL_SYCLHPP_WARNING)
set(sycl_flags "-fsycl ${ANYFFT_SYCL_FLAGS}")  # For the files that have.
add_link_options("SHELL:${sycl_flags}" -fsycl-device-code-split=per_kernel)

# The library holds two layers, which meet only in libanyfft's API: the SYCL back end and oneMKL's SYCL front.
add_library(anyfft_sycl SHARED)
anyfft_public_library(anyfft_sycl _ZN6anyfft6detail6onemkl10Descriptor* _ZNK6anyfft6detail6onemkl10Descriptor*
  _ZN6anyfft6detail6onemkl10queue_site* _ZN6anyfft6detail6onemkl10queue_turn* anyfft_detail_sycl_inventory
  anyfft_detail_sycl_queue)
target_include_directories(anyfft_sycl PUBLIC ${root}compat ${root}include PRIVATE ${root}src)
target_compile_definitions(anyfft_sycl PRIVATE ANYFFT_BUILDING ANYFFT_WITHOUT_MKL ANYFFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(anyfft_sycl PRIVATE ${ANYFFT_DESCRIPTOR_LIBRARY} ${ANYFFT_OS_LIBRARY} ${ANYFFT_LIBRARY} ${CMAKE_DL_LIBS})
target_link_options(anyfft_sycl PRIVATE ${ANYFFT_OS_LINK_OPTIONS})
set_target_properties(anyfft_sycl PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
add_subdirectory(${root}src/backends/sycl backend)
add_subdirectory(${root}src/fronts/mkl/sycl front)

if(ANYFFT_EXAMPLES)
  add_subdirectory(${root}examples examples)
endif()
if(ANYFFT_TESTS)
  add_subdirectory(${root}tests/onemkl tests)
  add_subdirectory(${root}tests/sycl sycl_tests)
  add_subdirectory(${root}bench/sycl bench)
  if(ANYFFT_MPI_LIBRARIES)
    add_subdirectory(${root}tests/mpi/onemkl mpi_tests)
  endif()
endif()
