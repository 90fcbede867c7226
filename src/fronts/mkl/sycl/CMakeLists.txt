# Part of the SYCL sub-build.
target_sources(anyfft_sycl PRIVATE call.cpp committed.cpp cuda_engine.cpp descriptor.cpp engine.cpp portable_engine.cpp
  queue_site.cpp)
set_source_files_properties(queue_site.cpp TARGET_DIRECTORY anyfft_sycl PROPERTIES COMPILE_FLAGS "${sycl_flags}")
