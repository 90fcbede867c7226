add_executable(gpu_tests disk_cache_test.cpp emulated_test.cpp emulator.cpp jobs_test.cpp planner_test.cpp)
target_link_libraries(gpu_tests PRIVATE anyfft_objects anyfft_verify GTest::gtest_main)
# It has every butterfly, and higher levels take several times as long to compile them.
set_source_files_properties(emulator.cpp PROPERTIES COMPILE_OPTIONS "-Og")
add_test(NAME gpu-planner COMMAND gpu_tests)
