# A user's project, which check.sh builds against the installed package.
cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(AnyFFT 0.1 REQUIRED)
add_executable(native native.cpp)
target_link_libraries(native PRIVATE AnyFFT::anyfft)
