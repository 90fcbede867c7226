// FFTW's MPI library and our stand-in, side by side. They have the same names, so a program links ours as
// objects, and the real one is opened from REAL_FOLDER.
#pragma once

#include <dlfcn.h>
#include <fftw3-mpi.h>

#include <stdexcept>
#include <string>

namespace anyfft::verify {

// One precision of one of them. Double's declarations serve for both precisions.
struct FftwLibrary {
  bool is_ours, single;

  template <class Function, class InSingle>
  Function* find(const std::string& name, Function* in_double, InSingle* in_single) const {
    if (is_ours)
      return single ? reinterpret_cast<Function*>(reinterpret_cast<void (*)()>(in_single)) : in_double;
    void* const real =
        dlopen(single ? REAL_FOLDER "/libfftw3f_mpi.so.3" : REAL_FOLDER "/libfftw3_mpi.so.3", RTLD_NOW);
    void* const symbol =
        real != nullptr ? dlsym(real, ((single ? "fftwf_" : "fftw_") + name).c_str()) : nullptr;
    return symbol != nullptr ? reinterpret_cast<Function*>(symbol) : throw std::runtime_error(dlerror());
  }
};

}  // namespace anyfft::verify

// CALL(execute)(plan) calls the fftw_execute or fftwf_execute of the variable `library`.
#define CALL(name) library.find(#name, fftw_##name, fftwf_##name)
