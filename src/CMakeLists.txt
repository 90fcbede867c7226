# Everything in libanyfft, as objects, so that tests can reach what the library does not export.
add_library(anyfft_objects OBJECT
  core/error.cpp core/factors.cpp core/os.cpp core/overlap.cpp core/problem.cpp core/roots.cpp
  native/inventory.cpp native/plan.cpp sycl/engine.cpp sycl/rounds.cpp)
target_include_directories(anyfft_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(anyfft_objects PRIVATE ANYFFT_BUILDING)
target_compile_options(anyfft_objects PRIVATE -Wall -Wextra)
target_link_libraries(anyfft_objects PUBLIC hwy::hwy Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(anyfft_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_subdirectory(cpu)
add_subdirectory(gpu)
add_subdirectory(cuda)

add_library(anyfft SHARED)
add_library(AnyFFT::anyfft ALIAS anyfft)
target_link_libraries(anyfft PRIVATE anyfft_objects)
target_compile_features(anyfft PUBLIC cxx_std_20)
target_include_directories(anyfft PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
anyfft_public_library(anyfft _ZN6anyfft* _ZNK6anyfft* _ZT?N6anyfft*)
