find_package(GTest CONFIG REQUIRED)
# Test code compiles in half the time without optimisation, and spends little time running.
add_compile_options(-O0 -Wall -Wextra)

add_subdirectory(support)
add_subdirectory(conformance)
add_subdirectory(core)
add_subdirectory(gpu)
add_subdirectory(cuda)

if(ANYFFT_BUNDLE_HIGHWAY)
  add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
endif()
