add_library(anyfft_conformance OBJECT big_test.cpp bits_test.cpp cases_test.cpp jobs_test.cpp layouts_test.cpp
  lengths_test.cpp range_test.cpp real_to_real_test.cpp)
target_link_libraries(anyfft_conformance PUBLIC anyfft_verify GTest::gtest)
set_source_files_properties(big_test.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fcx-limited-range")

# For the SYCL sub-build to link.
add_library(anyfft_conformance_archive STATIC $<TARGET_OBJECTS:anyfft_conformance>)
set_target_properties(anyfft_conformance_archive PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

add_executable(cpu_conformance cpu_main.cpp)
target_link_libraries(cpu_conformance PRIVATE anyfft_conformance anyfft_verify anyfft)

if(ANYFFT_SANITIZE)  # Only the widest instruction set, and without the slowest suites.
  add_test(NAME conformance COMMAND cpu_conformance --gtest_filter=-From/*:LongLengths.*:*/RealToRealLengths.*)
  set_tests_properties(conformance PROPERTIES COST 100)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(instruction_sets neon)  # NEON is the baseline there.
else()
  set(instruction_sets avx512 avx2 baseline)
endif()
foreach(isa IN LISTS instruction_sets)
  add_test(NAME conformance-${isa} COMMAND cpu_conformance)
  set_tests_properties(conformance-${isa} PROPERTIES ENVIRONMENT ANYFFT_ISA=${isa} SKIP_RETURN_CODE 77 COST 100)
endforeach()
