add_executable(pool_tests patience_test.cpp pool_test.cpp)
target_link_libraries(pool_tests PRIVATE anyfft_objects GTest::gtest_main)
add_test(NAME pool COMMAND pool_tests)
set_tests_properties(pool PROPERTIES TIMEOUT 120)  # A lost worker makes it wait for ever.

if(CMAKE_CROSSCOMPILING)  # The others start new processes.
  return()
endif()

# These use only the public libraries, as a program does.
add_library(guest_support OBJECT host.cpp process.cpp transforms.cpp trap.cpp)
target_compile_definitions(guest_support PRIVATE ANYFFT_WITHOUT_MKL)
target_link_libraries(guest_support PUBLIC anyfft anyfft_dfti GTest::gtest_main Threads::Threads ${CMAKE_DL_LIBS})

add_executable(guest_tests cpu_quota_test.cpp races_test.cpp)
target_link_libraries(guest_tests PRIVATE guest_support)
add_test(NAME guest COMMAND guest_tests)

# A sanitizer must be the first library, and has its own allocator, which a child may inherit locked.
if(ANYFFT_SANITIZE)
  return()
endif()

add_library(other_highway SHARED other_highway.cpp)
set_target_properties(other_highway PROPERTIES
  OUTPUT_NAME hwy SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# In a conda prefix libgomp.so.1 and libiomp5.so are links to LLVM's. The second variable may name Intel's own instead.
find_file(ANYFFT_GNU_OPENMP libgomp.so.1.0.0 PATH_SUFFIXES lib REQUIRED)
find_library(ANYFFT_LLVM_OPENMP omp REQUIRED)

target_sources(guest_tests PRIVATE
  fork_test.cpp highway_test.cpp memory_test.cpp openmp_test.cpp thread_count_test.cpp workers_test.cpp)
target_compile_definitions(guest_tests PRIVATE GNU_OPENMP="${ANYFFT_GNU_OPENMP}" LLVM_OPENMP="${ANYFFT_LLVM_OPENMP}"
  OTHER_HIGHWAY="$<TARGET_FILE:other_highway>" SERVICE_LIBRARY="$<TARGET_FILE:anyfft_service>")
add_dependencies(guest_tests anyfft_service other_highway)

# Valgrind needs the loader's symbols, which Debian strips. So this program runs on the toolchain's glibc.
add_executable(valgrind_tests valgrind_test.cpp)
target_link_libraries(valgrind_tests PRIVATE guest_support)
set(glibc $ENV{CONDA_BUILD_SYSROOT}/lib64)
target_link_options(valgrind_tests PRIVATE LINKER:--dynamic-linker=${glibc}/ld-linux-x86-64.so.2,-rpath,${glibc},--disable-new-dtags)
find_program(ANYFFT_VALGRIND valgrind REQUIRED)
add_test(NAME valgrind COMMAND ${ANYFFT_VALGRIND} --quiet --leak-check=full --error-exitcode=1 $<TARGET_FILE:valgrind_tests>)
