add_subdirectory(os)

# Everything in libanyfft, as objects, so that tests can reach what the library does not export.
add_library(anyfft_objects OBJECT
  core/arguments.cpp core/convolution.cpp core/factors.cpp core/job.cpp core/job_lowering.cpp core/lowering.cpp
  core/overlap.cpp core/problem.cpp core/real_to_real.cpp core/roots.cpp core/step.cpp core/stft.cpp
  backends/sycl/engine.cpp backends/sycl/profiles.cpp backends/sycl/runtime.cpp
  backends/sycl/tables/rounds.cpp backends/sycl/tables/table_kernel.cpp
  api/c_api.cpp api/host.cpp api/last_error.cpp api/plan.cpp api/plan_cache.cpp api/request.cpp)
set_source_files_properties(api/host.cpp PROPERTIES COMPILE_DEFINITIONS ANYFFT_VERSION="${PROJECT_VERSION}")
target_include_directories(anyfft_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(anyfft_objects PRIVATE ANYFFT_BUILDING)
target_compile_options(anyfft_objects PRIVATE -Wall -Wextra)
target_link_libraries(anyfft_objects PUBLIC anyfft_highway anyfft_os)
set_target_properties(anyfft_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_subdirectory(cpu)
add_subdirectory(gpu)
add_subdirectory(backends/cuda)

add_library(anyfft SHARED $<$<NOT:$<PLATFORM_ID:Windows>>:legacy/release_0_1.cpp>)  # Only C crosses a DLL.
add_library(AnyFFT::anyfft ALIAS anyfft)
target_link_libraries(anyfft PRIVATE anyfft_objects)
target_compile_features(anyfft PUBLIC cxx_std_20)
target_include_directories(anyfft PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(anyfft PRIVATE ANYFFT_BUILDING)
target_compile_options(anyfft PRIVATE -Wall -Wextra)
set_target_properties(anyfft PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
if(WIN32)  # No program there was built against the C++ symbols of release 0.1.
  anyfft_public_library(anyfft anyfft_*)
else()
  anyfft_public_library(anyfft VERSION_SCRIPT api/anyfft.map)
endif()
