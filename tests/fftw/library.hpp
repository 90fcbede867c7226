// One precision of FFTW, or of our stand-in, opened at run time. The functions of the two precisions differ
// only in their pointers' types, so double's declarations serve for both.
#pragma once

#include <dlfcn.h>
#include <fftw3.h>

#include <stdexcept>
#include <string>

class Library {
 public:
  Library(const std::string& folder, bool single)
      : prefix_(single ? "fftwf_" : "fftw_"),
        handle_(dlopen((folder + (single ? "/libfftw3f.so.3" : "/libfftw3.so.3")).c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) throw std::runtime_error(dlerror());
  }

  template <class Symbol>
  [[nodiscard]] Symbol* find(const std::string& name) const {
    void* const symbol = dlsym(handle_, (prefix_ + name).c_str());
    if (symbol == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Symbol*>(symbol);
  }

 private:
  std::string prefix_;
  void* handle_;
};

// IN(library, execute)(plan) calls that library's fftw_execute or fftwf_execute.
#define IN(library, name) (library).find<decltype(fftw_##name)>(#name)
