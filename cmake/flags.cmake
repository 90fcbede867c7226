# Flags for everything in this project, and for nothing in a project that includes it.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release)
  else()
    add_compile_options(-O2)  # The build type is not ours to choose, and the kernels need inlining.
  endif()
endif()

# The error bound does not survive fast-math, which is icpx's default and may be among another project's flags.
if(CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM")
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fp-model=precise;-Wno-overriding-option>")
elseif(NOT PROJECT_IS_TOP_LEVEL OR "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}" MATCHES "fast|-math")
  add_compile_options(-fno-fast-math)
endif()

# Before 2.34, glibc has these apart.
if(NOT WIN32)
  foreach(language C CXX)
    string(APPEND CMAKE_${language}_STANDARD_LIBRARIES " -Wl,--push-state,--as-needed -lpthread -ldl -lrt -Wl,--pop-state")
  endforeach()
endif()

if(MINGW)
  add_link_options(-static)  # No DLL of MinGW's is needed, so none can clash with a program's.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")  # It aligns the stack to only 16 bytes, even where it spills wider vectors.
    add_compile_options(-Wa,-muse-unaligned-vector-move)
  endif()
endif()

if(ANYFFT_SANITIZE)
  add_compile_options(-fsanitize=${ANYFFT_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${ANYFFT_SANITIZE})

  # GCC 12's sanitizers crash under a kernel that randomises more than 28 bits of an address, as Ubuntu 24.04's does.
  # So their tests run without that, unless a container forbids it.
  execute_process(COMMAND setarch -R true RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
  if(refused EQUAL 0)
    set(CMAKE_TEST_LAUNCHER setarch -R)
  endif()
endif()
