# The MinGW compiler and the libraries that ./dev test-windows installs, and the system's Wine.
cmake_path(SET windows NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/windows)

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER ${windows}/tools/bin/x86_64-w64-mingw32-gcc)
set(CMAKE_CXX_COMPILER ${windows}/tools/bin/x86_64-w64-mingw32-g++)
set(CMAKE_RC_COMPILER ${windows}/tools/bin/x86_64-w64-mingw32-windres)
# LLVM's writes import libraries as Microsoft's tools do.
set(CMAKE_DLLTOOL ${windows}/tools/bin/llvm-dlltool-22 CACHE FILEPATH "")
set(CMAKE_FIND_ROOT_PATH ${windows}/target ${windows}/tools)  # Of the second's libraries, only headers are used.
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
cmake_path(SET CMAKE_CROSSCOMPILING_EMULATOR NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../.ci/wine)

# For the wheel. The interpreter that runs the build is the toolchain's, of the same version.
set(Python_INCLUDE_DIR ${windows}/python/include)
set(Python_LIBRARY ${windows}/python/libs/python312.lib)
set(Python_SABI_LIBRARY ${windows}/python/libs/python3.lib)
