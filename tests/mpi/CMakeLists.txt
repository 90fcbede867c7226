add_library(anyfft_mpi_harness STATIC harness.cpp)
target_link_libraries(anyfft_mpi_harness PUBLIC anyfft_verify MPI::MPI_CXX GTest::gtest)
target_compile_options(anyfft_mpi_harness PRIVATE -O1)  # It visits every element on every rank.
set_target_properties(anyfft_mpi_harness PROPERTIES
  POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

add_executable(mpi_tests failure_test.cpp native_test.cpp planner_test.cpp scratch_test.cpp
  # The GPU planner, which libanyfft does not export.
  "$<FILTER:$<TARGET_OBJECTS:anyfft_objects>,INCLUDE,/gpu/plan/|/core/(overlap|problem)>")
add_dependencies(mpi_tests anyfft_objects)
target_link_libraries(mpi_tests PRIVATE anyfft_mpi_objects anyfft_mpi_harness)

# Ranks that wait yield their core, and would lose whole time slices to a test that runs beside them.
function(add_mpi_test name ranks)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS} ${ARGN})
  set_tests_properties(${name} PROPERTIES PROCESSORS ${ranks} TIMEOUT 300)
endfunction()

add_mpi_test(mpi-1 1 $<TARGET_FILE:mpi_tests> --gtest_filter=-SeveralRanks.*)
foreach(ranks 2 3 4 7)
  add_mpi_test(mpi-${ranks} ${ranks} $<TARGET_FILE:mpi_tests> --gtest_filter=-Planner.*)
endforeach()

if(TARGET anyfft_sycl)
  add_sycl_target(mpi_onemkl_tests mpi_onemkl_tests anyfft_sycl anyfft_mpi anyfft_mpi_harness)
  set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/mpi_onemkl_tests)
  add_mpi_test(mpi-onemkl-1 1 ${program} --gtest_filter=-SeveralRanks.*)
  add_mpi_test(mpi-onemkl-2 2 ${program} --gtest_filter=-*LongLine)
  add_mpi_test(mpi-onemkl-3 3 ${program})
  # After the portable engine's own tests, whose cache of compiled kernels it shares.
  add_mpi_test(mpi-onemkl-portable 2 ${program} --gtest_filter=*Slabs:*Batches:*EarlierWork)
  set_tests_properties(mpi-onemkl-portable PROPERTIES DEPENDS conformance-sycl RESOURCE_LOCK sycl-cache ENVIRONMENT
    "ANYFFT_ENGINE=sycl;CL_CONFIG_USE_VECTORIZER=False;SYCL_CACHE_PERSISTENT=1;SYCL_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/sycl-cache")
endif()

if(ANYFFT_PACKAGE_TESTS)
  add_test(NAME mpi-package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh ${PROJECT_BINARY_DIR}
    ${CMAKE_CXX_COMPILER} ${MPIEXEC_EXECUTABLE} ${ANYFFT_SYCL_COMPILER})
endif()
