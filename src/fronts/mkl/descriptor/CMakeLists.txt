# The descriptor that the C and SYCL fronts share. Each links its own private copy.
add_library(anyfft_descriptor STATIC
  configuration.cpp intel.cpp layout.cpp packed.cpp parameters.cpp plans.cpp threads.cpp values.cpp)
target_include_directories(anyfft_descriptor PUBLIC ${PROJECT_SOURCE_DIR}/compat ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(anyfft_descriptor PUBLIC ANYFFT_WITHOUT_MKL PRIVATE ANYFFT_VERSION="${PROJECT_VERSION}")
target_compile_options(anyfft_descriptor PRIVATE -Wall -Wextra)
target_link_libraries(anyfft_descriptor PUBLIC anyfft anyfft_os)
set_target_properties(anyfft_descriptor PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
