# For add_subdirectory() and FetchContent: makes the AnyFFT:: targets behave as the installed package's do.
target_link_libraries(anyfft_dfti INTERFACE $<$<NOT:$<TARGET_EXISTS:MKL::MKL>>:anyfft_service>)

if(TARGET anyfft_sycl)  # Which only runs the sub-build.
  add_library(anyfft_sycl_interface INTERFACE)
  add_library(AnyFFT::sycl ALIAS anyfft_sycl_interface)
  add_dependencies(anyfft_sycl_interface anyfft_sycl)
  target_include_directories(anyfft_sycl_interface INTERFACE ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(anyfft_sycl_interface INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fsycl>)
  target_link_options(anyfft_sycl_interface INTERFACE -fsycl)
  target_link_directories(anyfft_sycl_interface INTERFACE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  target_link_libraries(anyfft_sycl_interface INTERFACE -lanyfft_sycl anyfft_dfti $<LINK_ONLY:anyfft>)
endif()

# A project that has only C knows no features of C++, and CMake would fail on this one.
set_property(TARGET anyfft PROPERTY INTERFACE_COMPILE_FEATURES $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
