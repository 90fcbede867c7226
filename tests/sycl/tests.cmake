# Gives the programs of this folder to CTest, from the main build.
add_sycl_target(sycl_tests "sycl_api_tests;sycl_conformance;device_sycl_tests"
  anyfft_sycl anyfft_verify anyfft_conformance_archive)
add_sycl_target(write_spirv write_spirv anyfft_sycl anyfft_verify)

set(bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_test(NAME device-sycl COMMAND ${bin}/device_sycl_tests)
add_test(NAME sycl-api COMMAND ${bin}/sycl_api_tests)
add_test(NAME onemkl-portable COMMAND ${bin}/onemkl_tests --gtest_filter=-Results.OfRandomLayouts)
add_test(NAME onemkl-small-allocations COMMAND ${bin}/onemkl_tests
  --gtest_filter=*SmallAllocations.* --gtest_also_run_disabled_tests)
# The real-to-real kinds share their kernels with the rest, so a selection of their lengths and layouts is enough.
set(left_out */RealToRealLengths.*:*/RealToRealLayouts.*/1:*/RealToRealLayouts.*/2:*/RealToRealLayouts.*/3)
# Jobs need the kernel compiler, and have a run of their own with it.
string(APPEND left_out :*Jobs.*:Convolution.*:Stft.*:Centred.*:DataTypes.*)
add_test(NAME jobs-sycl COMMAND ${bin}/sycl_conformance
  --gtest_filter=CompiledJobs.*:Convolution.OneSignal*:Stft.ASignal*:DataTypes.Round*)
set_tests_properties(jobs-sycl PROPERTIES COST 50
  ENVIRONMENT "CL_CONFIG_USE_VECTORIZER=False;ANYFFT_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/kernel-cache")
add_test(NAME conformance-sycl COMMAND ${bin}/sycl_conformance --gtest_filter=-${left_out})
# These four have only f64 plans, and take no refusal for an answer.
add_test(NAME conformance-sycl-small COMMAND ${bin}/sycl_conformance --small --no-fp64
  --gtest_filter=-${left_out}:Cases.StridedRealRows*:Cases.Scratch*:Cases.SameBits*:ToneAndImpulse.*)
# The CPU device takes three times as long to compile a kernel if it vectorises it. With the cache, one
# program compiles the engine's kernels for all. device-sycl keeps the device's defaults.
set(quick ANYFFT_KERNEL_COMPILER=off CL_CONFIG_USE_VECTORIZER=False SYCL_CACHE_PERSISTENT=1 SYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/sycl-cache)
set_tests_properties(sycl-api onemkl-portable onemkl-small-allocations conformance-sycl conformance-sycl-small
  PROPERTIES ENVIRONMENT "ANYFFT_ENGINE=sycl;${quick}" RESOURCE_LOCK sycl-cache COST 100)
set_tests_properties(onemkl PROPERTIES ENVIRONMENT "${quick}")
set_property(TEST onemkl-small-allocations APPEND PROPERTY
  ENVIRONMENT ONEAPI_DEVICE_SELECTOR=opencl:cpu CL_CONFIG_CPU_FORCE_MAX_MEM_ALLOC_SIZE=8MB)

add_executable(sycl_missing_library ${CMAKE_CURRENT_LIST_DIR}/missing_library.c)
target_link_libraries(sycl_missing_library PRIVATE anyfft)
set_target_properties(sycl_missing_library PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY without-sycl INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
add_custom_command(TARGET sycl_missing_library POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_SONAME_FILE:anyfft> $<TARGET_FILE_DIR:sycl_missing_library>)
add_test(NAME sycl-missing-library COMMAND sycl_missing_library)
