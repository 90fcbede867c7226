# Part of the SYCL sub-build.
find_package(CLI11 CONFIG REQUIRED)
find_library(PNG_LIBRARY png REQUIRED)
find_library(SNDFILE_LIBRARY sndfile REQUIRED)

add_executable(anyfft-demo demo.cpp filter.cpp in_kernel.cpp long_real.cpp media.cpp small_complex.cpp spectrogram.cpp video.cpp)
target_link_libraries(anyfft-demo PRIVATE anyfft_sycl CLI11::CLI11 ${PNG_LIBRARY} ${SNDFILE_LIBRARY})
set_target_properties(anyfft-demo PROPERTIES CXX_STANDARD 17)
set_source_files_properties(demo.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(long_real.cpp small_complex.cpp spectrogram.cpp video.cpp PROPERTIES COMPILE_OPTIONS -fsycl)
set_source_files_properties(filter.cpp in_kernel.cpp PROPERTIES COMPILE_FLAGS "${sycl_flags} -fcx-limited-range -Wno-overriding-option")
