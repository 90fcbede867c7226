cmake_minimum_required(VERSION 3.25)
project(FftwUser C)

find_package(FFTW3 3.3 CONFIG REQUIRED)
find_package(FFTW3f 3.3 CONFIG REQUIRED)
add_executable(program program.c)
target_link_libraries(program PRIVATE FFTW3::fftw3 FFTW3::fftw3f)
