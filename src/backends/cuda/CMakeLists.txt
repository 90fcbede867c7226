target_sources(anyfft_objects PRIVATE compiler.cpp device.cpp disk_cache.cpp driver.cpp engine.cpp kernel.cpp
  replays.cpp scratch.cpp)

# The kernel is compiled when a plan is made, so the library carries its source.
block()
  foreach(name IN ITEMS
      anyfft/device/butterflies-inl.hpp anyfft/device/butterflies.hpp anyfft/device/constants.hpp
      anyfft/device/stage.hpp anyfft/device/tile.hpp gpu/kernel/chain.hpp gpu/kernel/group.hpp
      gpu/kernel/line.hpp gpu/kernel/operations.hpp gpu/kernel/shape.hpp gpu/kernel/twiddle.hpp
      backends/cuda/cluster.cuh backends/cuda/kernel.cuh)
    set(path ${PROJECT_SOURCE_DIR}/src/${name})
    if(name MATCHES "^anyfft/")
      set(path ${PROJECT_SOURCE_DIR}/include/${name})
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} text)
    string(APPEND names "\"${name}\",")
    string(APPEND texts "R\"source(${text})source\",")
  endforeach()
  string(SHA256 digest "${texts}")
  configure_file(kernel_headers.hpp.in kernel_headers.hpp @ONLY)
endblock()
set_source_files_properties(compiler.cpp TARGET_DIRECTORY anyfft_objects
  PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
