# Part of the SYCL sub-build. tests/CMakeLists.txt gives the programs to CTest.
find_package(GTest CONFIG REQUIRED)
include_directories(${root}tests ${root}include ${root}src)

add_executable(sycl_conformance conformance_main.cpp engine_test.cpp jobs_test.cpp)
target_compile_options(sycl_conformance PRIVATE -O0)
target_link_libraries(sycl_conformance PRIVATE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,${ANYFFT_BINARY_DIR}/lib/libanyfft_conformance_archive.a>"
  ${ANYFFT_BINARY_DIR}/lib/libanyfft_verify.a anyfft_portable ${ANYFFT_OS_LIBRARY} ${ANYFFT_LIBRARY} GTest::gtest)

add_executable(write_spirv write_spirv.cpp)
target_compile_options(write_spirv PRIVATE -O0)
target_link_libraries(write_spirv PRIVATE
  ${ANYFFT_BINARY_DIR}/lib/libanyfft_verify.a anyfft_portable ${ANYFFT_OS_LIBRARY} ${ANYFFT_LIBRARY})

add_executable(sycl_api_tests api_test.cpp)
target_compile_options(sycl_api_tests PRIVATE -O0)
target_link_libraries(sycl_api_tests PRIVATE ${ANYFFT_LIBRARY} GTest::gtest_main)

add_executable(device_sycl_tests ../device/sycl_test.cpp)
set_source_files_properties(../device/sycl_test.cpp PROPERTIES COMPILE_FLAGS
  "${sycl_flags} -O1 -Werror=sycl-aspect-mismatch -Wno-unknown-warning-option -Wno-unknown-attributes")
target_link_libraries(device_sycl_tests PRIVATE
  ${ANYFFT_BINARY_DIR}/lib/libanyfft_verify.a ${ANYFFT_OS_LIBRARY} ${ANYFFT_LIBRARY} GTest::gtest_main)
