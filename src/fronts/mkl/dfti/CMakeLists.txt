add_library(anyfft_dfti SHARED descriptor.cpp functions.cpp handles.cpp status.cpp values.cpp)
anyfft_public_library(anyfft_dfti Dfti* anyfft_dfti_functions)
target_link_options(anyfft_dfti PRIVATE LINKER:-Bsymbolic-functions)
add_library(AnyFFT::dfti ALIAS anyfft_dfti)
target_compile_options(anyfft_dfti PRIVATE -Wno-varargs)  # Intel's signatures have an enum before the "...".
target_compile_options(anyfft_dfti PRIVATE -fno-plt)  # One jump less in each transform.

# Apart, so that a program which has Intel's library too keeps Intel's.
add_library(anyfft_service SHARED service.cpp)
anyfft_public_library(anyfft_service MKL_* dsecnd second)
add_library(AnyFFT::service ALIAS anyfft_service)
target_compile_definitions(anyfft_service PRIVATE ANYFFT_VERSION="${PROJECT_VERSION}")

# For MKL_THREADING=sequential in cmake/MKLConfig.cmake.
add_library(anyfft_sequential SHARED sequential.cpp)
anyfft_public_library(anyfft_sequential MKL_*)
target_include_directories(anyfft_sequential PRIVATE ${PROJECT_SOURCE_DIR}/compat)
target_compile_definitions(anyfft_sequential PRIVATE ANYFFT_WITHOUT_MKL)

foreach(library anyfft_dfti anyfft_service)
  target_compile_options(${library} PRIVATE -Wall -Wextra -fno-semantic-interposition)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/compat)
  target_link_libraries(${library} PRIVATE anyfft_descriptor)
endforeach()
