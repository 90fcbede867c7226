target_sources(anyfft_objects PRIVATE
  plan/cost.cpp plan/matrix.cpp plan/pass.cpp plan/route.cpp plan/schedule.cpp plan/side.cpp plan/sketch.cpp plan/steps.cpp
  plan/tiling.cpp plan/work.cpp run/device.cpp run/disk_cache.cpp run/launches.cpp run/program.cpp run/source.cpp
  run/tables.cpp ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)

# The kernel is compiled when a plan is made, so the library carries its source.
block()
  foreach(name IN ITEMS
      anyfft/device/butterflies-inl.hpp anyfft/device/butterflies.hpp anyfft/device/constants.hpp
      anyfft/device/stage.hpp anyfft/device/tile.hpp gpu/kernel/chain.hpp gpu/kernel/fixed.hpp gpu/kernel/group.hpp
      gpu/kernel/jobs.hpp gpu/kernel/line.hpp gpu/kernel/operations.hpp gpu/kernel/shape.hpp gpu/kernel/transfer.hpp
      gpu/kernel/twiddle.hpp backends/cuda/cluster.cuh backends/cuda/kernel.cuh backends/sycl/entry.hpp)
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
  configure_file(run/headers.cpp.in headers.cpp @ONLY)
endblock()
