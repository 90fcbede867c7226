# Defines anyfft_highway: the headers of an including project's Highway, of the system's, or else of a pinned release.
# Its library is never linked, so that another Highway in the process, of whatever version, cannot be taken for ours.
add_library(anyfft_highway INTERFACE)
target_compile_definitions(anyfft_highway INTERFACE HWY_HEADER_ONLY=1)

if(NOT TARGET hwy::hwy)
  find_package(hwy 1.3 CONFIG QUIET)
endif()
if(TARGET hwy::hwy)
  target_include_directories(anyfft_highway SYSTEM INTERFACE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
  return()
endif()

message(STATUS "Highway 1.3 or later was not found, so it is fetched. With no network, name its installation in "
  "CMAKE_PREFIX_PATH or its source in FETCHCONTENT_SOURCE_DIR_HWY.")
include(FetchContent)
FetchContent_Declare(hwy
  GIT_REPOSITORY https://github.com/google/highway.git
  GIT_TAG 2607d3b5b0113992fe84d3848859eae13b3b52c1  # 1.4.0
  SOURCE_SUBDIR hwy)  # Which has no CMakeLists.txt, so nothing is built.
FetchContent_MakeAvailable(hwy)
target_include_directories(anyfft_highway SYSTEM INTERFACE ${hwy_SOURCE_DIR})
