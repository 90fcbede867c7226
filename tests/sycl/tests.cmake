# Gives the programs of this folder to CTest, from the main build.
add_sycl_target(sycl_tests "sycl_conformance;device_sycl_tests" anyfft_sycl anyfft_verify anyfft_conformance_archive)

set(bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_test(NAME device-sycl COMMAND ${bin}/device_sycl_tests)
add_test(NAME onemkl-portable COMMAND ${bin}/onemkl_tests --gtest_filter=-Results.OfRandomLayouts)
add_test(NAME conformance-sycl COMMAND ${bin}/sycl_conformance)
# These four have only f64 plans, and take no refusal for an answer.
add_test(NAME conformance-sycl-small COMMAND ${bin}/sycl_conformance --small --no-fp64
  --gtest_filter=-Cases.StridedRealRows*:Cases.Scratch*:Cases.SameBits*:ToneAndImpulse.*)
# The CPU device takes three times as long to compile a kernel if it vectorises it. With the cache, one
# program compiles the engine's kernels for all. device-sycl keeps the device's defaults.
set(quick CL_CONFIG_USE_VECTORIZER=False SYCL_CACHE_PERSISTENT=1 SYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/sycl-cache)
set_tests_properties(onemkl-portable conformance-sycl conformance-sycl-small PROPERTIES
  ENVIRONMENT "ANYFFT_ENGINE=sycl;${quick}" RESOURCE_LOCK sycl-cache COST 100)
set_tests_properties(onemkl PROPERTIES ENVIRONMENT "${quick}")
