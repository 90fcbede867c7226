find_package(GTest CONFIG REQUIRED)
# Test code compiles in half the time without optimisation, and spends little time running.
add_compile_options(-O0 -Wall -Wextra)

function(anyfft_pytest name path)
  find_program(ANYFFT_PYTEST pytest REQUIRED)
  add_test(NAME ${name} COMMAND ${ANYFFT_PYTEST} --quiet ${path})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION
    "PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endfunction()

add_subdirectory(support)
add_subdirectory(conformance)
add_subdirectory(core)
add_subdirectory(cpu)
add_subdirectory(dfti)
if(NOT ANYFFT_SANITIZE)
  add_subdirectory(differential)
  add_subdirectory(docs)
  add_subdirectory(gpu)
  add_subdirectory(cuda)
endif()

if(ANYFFT_CLI)
  anyfft_pytest(cli ${CMAKE_CURRENT_SOURCE_DIR}/cli)
endif()
if(ANYFFT_PYTHON)
  anyfft_pytest(python ${CMAKE_CURRENT_SOURCE_DIR}/python)
endif()

if(ANYFFT_BUNDLE_HIGHWAY)
  add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER}
    ${CMAKE_CXX_COMPILER} ${ANYFFT_SYCL_COMPILER})
endif()

if(TARGET anyfft_sycl)
  add_sycl_target(onemkl_tests "onemkl_tests;beside_intel_tests" anyfft_sycl anyfft_test_support)
  add_test(NAME onemkl COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/onemkl_tests)
  add_test(NAME beside_intel COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/beside_intel_tests)
  set_tests_properties(beside_intel PROPERTIES SKIP_RETURN_CODE 77)
  if(ANYFFT_EXAMPLES)
    add_test(NAME demo COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/anyfft-demo)
  endif()
endif()
