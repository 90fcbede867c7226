# Every operating-system call. Each shared library links its own private copy.
add_library(anyfft_os STATIC cache_folder.cpp cpus.cpp environment.cpp files.cpp openmp.cpp thread_count.cpp)
target_include_directories(anyfft_os PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_compile_options(anyfft_os PRIVATE -Wall -Wextra)
target_link_libraries(anyfft_os PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(anyfft_os PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

set(halves cgroups.cpp cpus.cpp files.cpp fork.cpp libraries.cpp memory.cpp threads.cpp)
if(WIN32)
  list(TRANSFORM halves PREPEND windows/)
  target_sources(anyfft_os PRIVATE ${halves} windows/pin.cpp)
  add_library(anyfft_thread_local OBJECT windows/thread_local.cpp)  # For DLLs alone.
  target_include_directories(anyfft_thread_local PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(anyfft_os PRIVATE ntdll synchronization)
  target_link_options(anyfft_os INTERFACE -Wl,--undefined=pin_this_library)
else()
  list(TRANSFORM halves PREPEND linux/)
  target_sources(anyfft_os PRIVATE ${halves} linux/static_guards.cpp)
  # Whatever links this library gets the guards of static_guards.cpp for its function-local statics.
  target_link_options(anyfft_os INTERFACE -Wl,--undefined=__wrap___cxa_guard_acquire
    -Wl,--wrap=__cxa_guard_acquire,--wrap=__cxa_guard_release,--wrap=__cxa_guard_abort)
endif()
