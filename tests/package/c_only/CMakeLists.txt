# A user's project that has no C++ compiler.
cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES C)
find_package(AnyFFT 0.2 REQUIRED)

add_executable(native native.c)
target_link_libraries(native PRIVATE AnyFFT::anyfft)
set_target_properties(native PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
