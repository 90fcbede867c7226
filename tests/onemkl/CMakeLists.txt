# Part of the SYCL sub-build. tests/CMakeLists.txt gives the programs to CTest.
find_package(GTest CONFIG REQUIRED)
add_compile_options(-O0)

add_executable(onemkl_tests compute_test.cpp device_work_test.cpp ordering_test.cpp types_test.cpp values_test.cpp)
target_include_directories(onemkl_tests PRIVATE ${root}tests ${root}src)
target_compile_definitions(onemkl_tests PRIVATE ANYFFT_WITHOUT_MKL MKL_ILP64)
target_link_libraries(onemkl_tests PRIVATE
  anyfft_sycl ${ANYFFT_BINARY_DIR}/lib/libanyfft_verify.a ${ANYFFT_OS_LIBRARY} ${ANYFFT_LIBRARY} GTest::gtest_main)
set_source_files_properties(ordering_test.cpp PROPERTIES COMPILE_OPTIONS -fsycl)  # It has a kernel.

add_executable(beside_intel_tests beside_intel.cpp)
if(ANYFFT_INTEL_SYCL)
  find_library(INTEL_SYCL_RNG libmkl_sycl_rng.so.5 HINTS ${ANYFFT_INTEL_SYCL}/lib REQUIRED)
  target_compile_options(beside_intel_tests PRIVATE -fsycl -Wno-cpp)
  target_compile_definitions(beside_intel_tests PRIVATE ANYFFT_INTEL_SYCL)
  target_include_directories(beside_intel_tests SYSTEM PRIVATE ${ANYFFT_INTEL_SYCL}/include)
  target_link_libraries(beside_intel_tests PRIVATE
    anyfft_sycl ${INTEL_SYCL_RNG} mkl_intel_lp64 mkl_intel_thread mkl_core iomp5 GTest::gtest_main)
endif()
