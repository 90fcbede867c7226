add_executable(core_tests api_test.cpp internals_test.cpp jobs_test.cpp lowering_test.cpp validation_test.cpp)
target_link_libraries(core_tests PRIVATE anyfft_objects anyfft_verify GTest::gtest_main)
add_test(NAME core COMMAND core_tests)
