# The checker, the reference and the timers, for the anyfft command, the tests and the benchmarks.
add_library(anyfft_verify STATIC EXCLUDE_FROM_ALL check.cpp job_definitions.cpp jobs.cpp peers.cpp problems.cpp
  random_jobs.cpp real_to_real.cpp reference.cpp shapes.cpp timing.cpp)
target_include_directories(anyfft_verify PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(anyfft_verify PUBLIC anyfft_os)
# The reference takes most of the tests' time, so it is optimised in every build. With a limited range,
# complex products are inline.
target_compile_options(anyfft_verify PRIVATE
  -Wall -Wextra -O2 $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range> -fno-sanitize=all)
set_target_properties(anyfft_verify PROPERTIES
  POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
