# These need NVRTC, which environment.yml has, and no GPU.
add_executable(cuda_host_tests compiler_test.cpp)
target_link_libraries(cuda_host_tests PRIVATE anyfft_objects anyfft_verify GTest::gtest_main)
add_test(NAME cuda-host COMMAND cuda_host_tests)

# A program that is linked with this takes it for the driver. It is kept out of lib/, where others would too.
add_library(cuda_mock_driver SHARED mock_driver.cpp)
set_target_properties(cuda_mock_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_executable(cuda_mock_tests no_pools_test.cpp)
target_link_libraries(cuda_mock_tests PRIVATE anyfft_objects cuda_mock_driver GTest::gtest_main)
add_test(NAME cuda-mock COMMAND cuda_mock_tests)
set_tests_properties(cuda-mock PROPERTIES ENVIRONMENT ANYFFT_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)

add_executable(cuda_conformance bits_test.cpp device_test.cpp main.cpp)
target_link_libraries(cuda_conformance PRIVATE anyfft_conformance anyfft_objects)
# The whole suite compiles kernels for hours, and is run by hand.
add_test(NAME conformance-cuda COMMAND cuda_conformance
  --gtest_filter=SameBits.*:Families.*:Streams.*:NoPools.*:Errors.*:Cases.*:Orthonormal.*:RealToRealValues.*:Kind/RealToReal.*:EqualEntries.*)
set_tests_properties(conformance-cuda PROPERTIES SKIP_RETURN_CODE 77  TIMEOUT 0)
