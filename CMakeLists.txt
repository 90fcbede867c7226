cmake_minimum_required(VERSION 3.25)
project(AnyFFT VERSION 0.1.0 DESCRIPTION "Fast Fourier transforms on any vendor's hardware" LANGUAGES C CXX)

option(ANYFFT_SYCL "Build the SYCL library if icpx is found" ON)
option(ANYFFT_TESTS "Build the tests" OFF)
option(ANYFFT_EXAMPLES "Build the examples" OFF)
option(ANYFFT_BENCHMARKS "Build the benchmarks too, with the tests" OFF)
option(ANYFFT_BUNDLE_HIGHWAY "Install a private copy of Highway's shared library" OFF)
set(ANYFFT_SANITIZE "" CACHE STRING "Sanitizers to build with, as in address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
include(cmake/library.cmake)

if(ANYFFT_SANITIZE)
  add_compile_options(-fsanitize=${ANYFFT_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${ANYFFT_SANITIZE})
endif()

find_package(hwy 1.3 CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_custom_target(libraries)  # What gets installed.
add_custom_target(lint_inputs)  # What clang-tidy needs: generated headers and compile commands.
add_subdirectory(src)
include(cmake/package.cmake)

if(ANYFFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(ANYFFT_BENCHMARKS)
    add_subdirectory(bench)
  endif()
endif()
