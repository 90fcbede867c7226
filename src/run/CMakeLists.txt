# What `anyfft run` preloads beside the fronts. No program links these.
add_library(anyfft_redirect MODULE redirect.c)
# It needs its tail calls in every build, and runs before a sanitizer has started.
target_compile_options(anyfft_redirect PRIVATE -O2 -foptimize-sibling-calls -fno-sanitize=all)
target_compile_definitions(anyfft_redirect PRIVATE _GNU_SOURCE)

add_library(anyfft_tally MODULE tally.cpp)
target_link_libraries(anyfft_tally PRIVATE anyfft anyfft_os)
target_link_options(anyfft_tally PRIVATE LINKER:--exclude-libs=ALL)
set_target_properties(anyfft_tally PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON INSTALL_RPATH "$ORIGIN/../.." BUILD_WITH_INSTALL_RPATH ON)

foreach(module anyfft_redirect anyfft_tally)
  target_compile_options(${module} PRIVATE -Wall -Wextra)
  target_link_libraries(${module} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${module} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/anyfft/run)
  install(TARGETS ${module} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/anyfft/run)
endforeach()
