add_compile_definitions(ANYFFT_WITHOUT_MKL)

# windows_test(NAME SOURCE LIBRARY...)
function(windows_test name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_test(NAME windows-${name} COMMAND ${name})
  set_tests_properties(windows-${name} PROPERTIES TIMEOUT 300)  # What fails here may hang.
endfunction()

windows_test(client client.c anyfft_dfti anyfft_service anyfft_fftw3)

# With the other width of MKL_LONG, and with another C run time than the DLLs'.
windows_test(other_client client.c anyfft_dfti_ilp64 anyfft_service anyfft_fftw3)
target_compile_options(other_client PRIVATE -mcrtdll=msvcrt-os)
target_link_options(other_client PRIVATE -mcrtdll=msvcrt-os)

add_library(plugin SHARED plugin.c)
target_link_libraries(plugin PRIVATE anyfft_dfti)
windows_test(host host.c)
add_dependencies(host plugin)

windows_test(settings settings.c anyfft)

add_test(NAME windows-boundaries COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/boundaries.sh ${CMAKE_OBJDUMP} ${PROJECT_BINARY_DIR})
