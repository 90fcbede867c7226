cmake_minimum_required(VERSION 3.25)
project(AnyFFT VERSION 0.1.0 DESCRIPTION "Fast Fourier transforms on any vendor's hardware" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
include(GNUInstallDirs)

find_package(hwy 1.3 CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(src)
