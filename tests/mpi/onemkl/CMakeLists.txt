# Part of the SYCL sub-build. The folder above gives the programs to CTest.
find_package(GTest CONFIG REQUIRED)

add_executable(mpi_onemkl_tests descriptor_test.cpp)
target_compile_options(mpi_onemkl_tests PRIVATE -O0)
target_compile_definitions(mpi_onemkl_tests PRIVATE ANYFFT_WITHOUT_MKL)
target_include_directories(mpi_onemkl_tests PRIVATE ${root}tests ${root}src)
target_include_directories(mpi_onemkl_tests SYSTEM PRIVATE ${ANYFFT_MPI_INCLUDE_DIRS})
set(lib ${ANYFFT_BINARY_DIR}/lib)
target_link_libraries(mpi_onemkl_tests PRIVATE anyfft_sycl ${lib}/libanyfft_mpi_harness.a ${lib}/libanyfft_verify.a
  ${lib}/libanyfft_mpi.so ${ANYFFT_LIBRARY} ${ANYFFT_MPI_LIBRARIES} GTest::gtest)

# A program for Intel's library as release 0.1's headers compiled it.
add_executable(mpi_onemkl_0_1 ${root}tests/package/distributed.cpp)
target_compile_options(mpi_onemkl_0_1 PRIVATE -O0)
target_compile_definitions(mpi_onemkl_0_1 PRIVATE ANYFFT_WITHOUT_MKL)
target_include_directories(mpi_onemkl_0_1 BEFORE PRIVATE ${root}tests/interface/release_0_1)
target_include_directories(mpi_onemkl_0_1 SYSTEM PRIVATE ${ANYFFT_MPI_INCLUDE_DIRS})
target_link_libraries(mpi_onemkl_0_1 PRIVATE anyfft_sycl ${lib}/libanyfft_mpi.so ${ANYFFT_LIBRARY} ${ANYFFT_MPI_LIBRARIES})
