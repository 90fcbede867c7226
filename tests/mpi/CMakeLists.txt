add_library(anyfft_mpi_harness STATIC harness.cpp)
target_link_libraries(anyfft_mpi_harness PUBLIC anyfft_verify MPI::MPI_CXX GTest::gtest)
target_compile_options(anyfft_mpi_harness PRIVATE -O1)  # It visits every element on every rank.
set_target_properties(anyfft_mpi_harness PROPERTIES
  POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

add_executable(mpi_tests failure_test.cpp gpu_aware_test.cpp native_test.cpp planner_test.cpp scratch_test.cpp)
target_link_libraries(mpi_tests PRIVATE anyfft_mpi_objects anyfft_mpi_harness)

# Ranks that wait yield their core, and would lose whole time slices to a test that runs beside them.
function(add_mpi_test name ranks)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS} ${ARGN})
  set_tests_properties(${name} PROPERTIES PROCESSORS ${ranks} TIMEOUT 300
    ENVIRONMENT_MODIFICATION "ASAN_OPTIONS=string_append::suppressions=${CMAKE_CURRENT_SOURCE_DIR}/asan.supp")
endfunction()

# Users' programs, on the shared library.
function(add_mpi_program name)
  add_executable(mpi_${name} ${ARGN})
  target_compile_options(mpi_${name} PRIVATE -Werror)
  target_link_libraries(mpi_${name} PRIVATE anyfft_mpi m)
  add_mpi_test(mpi-${name} 2 $<TARGET_FILE:mpi_${name}>)
endfunction()

add_mpi_program(c99 c99.c)
set_target_properties(mpi_c99 PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(mpi_c99 PRIVATE -pedantic-errors)
add_mpi_program(source_0_1 release_0_1.cpp)
add_mpi_program(binary_0_1 release_0_1.cpp)
add_mpi_program(descriptor_0_1 release_0_1_descriptor.cpp)
target_compile_definitions(mpi_descriptor_0_1 PRIVATE ANYFFT_WITHOUT_MKL)
foreach(program mpi_binary_0_1 mpi_descriptor_0_1)
  target_include_directories(${program} BEFORE PRIVATE ../interface/release_0_1)
endforeach()

if(ANYFFT_SANITIZE)
  # Left out: the tests that lower the limit on address space, and those of an MPI error, after which a plan
  # keeps its memory for good.
  add_mpi_test(mpi-3 3 $<TARGET_FILE:mpi_tests>
    --gtest_filter=*/?:Misuse.Bad*:Misuse.OneDeviceFails:Slabs.UsualOnes:Messages.*:Plan.*:SeveralRanks.Disagree)
  return()
endif()

add_mpi_test(mpi-1 1 $<TARGET_FILE:mpi_tests> --gtest_filter=-SeveralRanks.*)
foreach(ranks 2 3 4 7)
  add_mpi_test(mpi-${ranks} ${ranks} $<TARGET_FILE:mpi_tests> --gtest_filter=-Planner.*)
endforeach()
# As ranks on several hosts do.
set_tests_properties(mpi-4 PROPERTIES ENVIRONMENT ANYFFT_MPI_SHARED_MEMORY=0)

# What fftw_libraries.hpp needs.
find_library(ANYFFT_REAL_FFTW_MPI fftw3_mpi REQUIRED)
cmake_path(GET ANYFFT_REAL_FFTW_MPI PARENT_PATH real_folder)
set(ours anyfft_fftw3_objects anyfft_fftw3f_objects anyfft_fftw3_mpi_objects anyfft_fftw3f_mpi_objects anyfft_programs_mpi)
list(TRANSFORM ours REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(anyfft_beside_fftw_mpi INTERFACE)
target_compile_definitions(anyfft_beside_fftw_mpi INTERFACE REAL_FOLDER="${real_folder}")
target_include_directories(anyfft_beside_fftw_mpi INTERFACE ${PROJECT_SOURCE_DIR}/tests)
target_sources(anyfft_beside_fftw_mpi INTERFACE ${objects})
target_link_libraries(anyfft_beside_fftw_mpi INTERFACE ${ours} MPI::MPI_CXX)

add_executable(mpi_front_tests cluster_test.cpp fftw_test.cpp yielding.cpp)
target_compile_definitions(mpi_front_tests PRIVATE ANYFFT_WITHOUT_MKL)
target_link_libraries(mpi_front_tests PRIVATE anyfft_beside_fftw_mpi anyfft_cdft anyfft_mpi_harness)
foreach(ranks 1 2 3 5)
  add_mpi_test(mpi-fronts-${ranks} ${ranks} $<TARGET_FILE:mpi_front_tests>)
endforeach()
set_tests_properties(mpi-fronts-3 PROPERTIES ENVIRONMENT ANYFFT_MPI_SHARED_MEMORY=0)

add_executable(mpi_threads threads.cpp)
target_link_libraries(mpi_threads PRIVATE anyfft_mpi)
foreach(level single funneled serialized multiple)
  add_mpi_test(mpi-threads-${level} 2 $<TARGET_FILE:mpi_threads> ${level})
  set_tests_properties(mpi-threads-${level} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
add_test(NAME mpi-threads-watches-all COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/watches_all.sh ${CMAKE_NM}
  $<TARGET_FILE:anyfft_mpi> $<TARGET_FILE:mpi_threads>)

if(TARGET anyfft_sycl)
  add_sycl_target(mpi_onemkl_tests "mpi_onemkl_tests;mpi_onemkl_0_1" anyfft_sycl anyfft_mpi anyfft_mpi_harness)
  set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/mpi_onemkl_tests)
  add_mpi_test(mpi-onemkl-1 1 ${program} --gtest_filter=-SeveralRanks.*)
  add_mpi_test(mpi-onemkl-2 2 ${program} --gtest_filter=-*LongLine)
  add_mpi_test(mpi-onemkl-3 3 ${program})
  add_mpi_test(mpi-onemkl_0_1 2 ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/mpi_onemkl_0_1)
  # After the portable engine's own tests, whose cache of compiled kernels it shares.
  add_mpi_test(mpi-onemkl-portable 2 ${program} --gtest_filter=*Slabs:*Batches:*EarlierWork)
  set_tests_properties(mpi-onemkl-portable PROPERTIES DEPENDS conformance-sycl RESOURCE_LOCK sycl-cache ENVIRONMENT
    "ANYFFT_ENGINE=sycl;CL_CONFIG_USE_VECTORIZER=False;SYCL_CACHE_PERSISTENT=1;SYCL_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/sycl-cache")
endif()

if(ANYFFT_PACKAGE_TESTS)
  add_test(NAME mpi-package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh ${PROJECT_BINARY_DIR}
    ${CMAKE_CXX_COMPILER} ${MPIEXEC_EXECUTABLE} ${ANYFFT_SYCL_COMPILER})
endif()
