# Part of the SYCL sub-build: the half of the portable engine that needs SYCL, as objects, so that tests can reach
# it. The other half is in libanyfft.
add_library(anyfft_portable OBJECT compiler.cpp devices.cpp runner.cpp tables/kernels.cpp)
# The butterflies count on fused multiply-adds, and the SLP vectoriser takes many minutes over these kernels.
set_source_files_properties(tables/kernels.cpp PROPERTIES
  COMPILE_FLAGS "${sycl_flags} -ffp-contract=fast -fno-unroll-loops -fno-slp-vectorize -Werror=sycl-aspect-mismatch -Wno-unknown-warning-option -Wno-overriding-option -Wno-pass-failed -Wno-ignored-attributes")
target_include_directories(anyfft_portable PUBLIC ${root}include ${root}src)
set_target_properties(anyfft_portable PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

target_sources(anyfft_sycl PRIVATE attach.cpp default_queue.cpp)
target_link_libraries(anyfft_sycl PRIVATE anyfft_portable)
