/* Preloading reaches what a program links, but not what it takes from a library that it opens by its path.
 * That library's own calls would still come to us, and its plans would mix with ours. So dlopen() and dlsym()
 * lead to the preloaded libraries too.
 *
 * The loader finds a caller's search path, and what RTLD_NEXT means to it, from the return address. So both
 * functions must pass a call on as a tail call.
 */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef void* OpenFunction(const char* file, int mode);
typedef void* FindFunction(void* library, const char* name);

static FindFunction* system_dlsym(void) {
  static _Atomic(FindFunction*) known;
#if defined(__x86_64__)
  if (known == NULL) known = (FindFunction*)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
#else
  if (known == NULL) known = (FindFunction*)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.17");
#endif
  return known;
}

static OpenFunction* system_dlopen(void) {
  static _Atomic(OpenFunction*) known;
  if (known == NULL) known = (OpenFunction*)system_dlsym()(RTLD_NEXT, "dlopen");
  return known;
}

static bool starts_with(const char* text, const char* start) {
  return strncmp(text, start, strlen(start)) == 0;
}

/* The name of our library if `file` is FFTW's, in any folder and with any version. Otherwise `file`. */
static const char* stand_in(const char* file) {
  static const char* const ours[] = {"libfftw3.so.3",          "libfftw3_threads.so.3", "libfftw3_omp.so.3",
                                     "libfftw3f_threads.so.3", "libfftw3f_omp.so.3",    "libfftw3f.so.3",
                                     "libfftw3_mpi.so.3",      "libfftw3f_mpi.so.3"};
  for (size_t i = 0; file != NULL && i < sizeof ours / sizeof *ours; ++i) {
    if (strncmp(basename(file), ours[i], strlen(ours[i]) - strlen(".3")) == 0) return ours[i];
  }
  return file;
}

static bool is_transform_function(const char* name) {
  static const char* const starts[] = {"fftw_", "fftwf_", "dfftw_", "sfftw_", "Dfti", "dfti", "DFTI"};
  for (size_t i = 0; i < sizeof starts / sizeof *starts; ++i) {
    if (starts_with(name, starts[i])) return true;
  }
  return false;
}

static bool is_in_library(const void* address, const char* file_start) {
  Dl_info place;
  return dladdr(address, &place) != 0 && starts_with(basename(place.dli_fname), file_start);
}

void* dlopen(const char* file, int mode) { return system_dlopen()(stand_in(file), mode); }

void* dlsym(void* library, const char* name) {
  const void* const caller = __builtin_return_address(0);
  /* Intel's layers find each other in this way, and we find Intel's functions for Intel's handles. */
  if (library == RTLD_DEFAULT || library == RTLD_NEXT || !is_transform_function(name) ||
      is_in_library(caller, "libmkl_") || is_in_library(caller, "libanyfft")) {
    return system_dlsym()(library, name);
  }
  void* const ours = system_dlsym()(RTLD_NEXT, name);
  void* const theirs = system_dlsym()(library, name); /* Last, so that dlerror() speaks of this. */
  return theirs != NULL && ours != NULL ? ours : theirs;
}
