# Part of the SYCL sub-build. The folder above gives the program to CTest.
find_package(GTest CONFIG REQUIRED)

add_executable(mpi_onemkl_tests descriptor_test.cpp)
target_compile_options(mpi_onemkl_tests PRIVATE -O0)
target_compile_definitions(mpi_onemkl_tests PRIVATE ANYFFT_WITHOUT_MKL)
target_include_directories(mpi_onemkl_tests PRIVATE ${root}tests ${root}src)
target_include_directories(mpi_onemkl_tests SYSTEM PRIVATE ${ANYFFT_MPI_INCLUDE_DIRS})
set(lib ${ANYFFT_BINARY_DIR}/lib)
target_link_libraries(mpi_onemkl_tests PRIVATE anyfft_sycl ${lib}/libanyfft_mpi_harness.a ${lib}/libanyfft_verify.a
  ${lib}/libanyfft_mpi.so ${ANYFFT_LIBRARY} ${ANYFFT_MPI_LIBRARIES} GTest::gtest)
