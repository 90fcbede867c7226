# These need NVRTC, which environment.yml has, and no GPU.
add_executable(cuda_host_tests compiler_test.cpp disk_cache_test.cpp)
target_link_libraries(cuda_host_tests PRIVATE anyfft_objects anyfft_verify GTest::gtest_main)
add_test(NAME cuda-host COMMAND cuda_host_tests)

add_executable(cuda_conformance device_test.cpp main.cpp)
target_link_libraries(cuda_conformance PRIVATE anyfft_conformance anyfft_objects)
# The whole suite compiles kernels for hours, and is run by hand.
add_test(NAME conformance-cuda COMMAND cuda_conformance --gtest_filter=Families.*:Streams.*:Errors.*:Cases.*)
set_tests_properties(conformance-cuda PROPERTIES SKIP_RETURN_CODE 77  TIMEOUT 0)
