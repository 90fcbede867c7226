# Defines hwy::hwy: an including project's, the system's, or else a pinned release that is linked statically.
if(NOT TARGET hwy::hwy)
  find_package(hwy 1.3 CONFIG QUIET)
endif()
if(TARGET hwy::hwy)
  return()
endif()

message(STATUS "Highway 1.3 or later was not found, so it is fetched. With no network, name its installation in "
  "CMAKE_PREFIX_PATH or its source in FETCHCONTENT_SOURCE_DIR_HWY.")
include(FetchContent)
FetchContent_Declare(hwy SYSTEM
  GIT_REPOSITORY https://github.com/google/highway.git
  GIT_TAG 2607d3b5b0113992fe84d3848859eae13b3b52c1)  # 1.4.0
block()
  # These two let plain variables set its options.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  foreach(part IN ITEMS CONTRIB EXAMPLES INSTALL TESTS)
    set(HWY_ENABLE_${part} OFF)
  endforeach()
  set(HWY_FORCE_STATIC_LIBS ON)
  FetchContent_MakeAvailable(hwy)
  set_property(DIRECTORY ${hwy_SOURCE_DIR} PROPERTY EXCLUDE_FROM_ALL ON)
endblock()
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy ALIAS hwy)
endif()
