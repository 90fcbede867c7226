add_executable(cpu_tests bits_test.cpp jobs_test.cpp kernels_test.cpp lanes_test.cpp operations_test.cpp
  threads_test.cpp thresholds_test.cpp)
target_link_libraries(cpu_tests PRIVATE anyfft_objects anyfft_verify GTest::gtest_main)
add_test(NAME cpu COMMAND cpu_tests)
