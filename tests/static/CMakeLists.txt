# A user's project, which check.sh builds against the installed static libraries.
cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES C)
find_package(AnyFFT 0.2 REQUIRED COMPONENTS anyfft_static service_static fftw3_static)

add_executable(native ../package/c_only/native.c)
target_link_libraries(native PRIVATE AnyFFT::anyfft_static)

add_executable(dfti ../package/dfti.c)
target_link_libraries(dfti PRIVATE AnyFFT::dfti_static AnyFFT::service_static)

add_executable(fftw ../run/on_fftw.c)
target_link_libraries(fftw PRIVATE AnyFFT::fftw3_static AnyFFT::fftw3f_static ${FFTW_LONG_DOUBLE})
