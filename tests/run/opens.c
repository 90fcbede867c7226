/* opens LIBRARY [dfti]: exits with 0 if a transform by functions of that library is right. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fftw3.h>
#include <mkl_dfti.h>

#include "spike.h"

#define FOUND(function) ((__typeof__(function)*)dlsym(library, #function))

int main(int argc, char** argv) {
  void* library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  if (library == NULL) return puts(dlerror()), 2;
  if (dlsym(library, "fftw_no_such_function") != NULL || dlerror() == NULL) return 3;
  /* What comes next after the program is what comes first of all. */
  if (dlsym(RTLD_NEXT, "dlopen") != dlsym(RTLD_DEFAULT, "dlopen")) return 4;

  double wave[length], bins[length + 2];
  make_wave(wave);
  if (argc > 2) {
    DFTI_DESCRIPTOR_HANDLE handle = NULL;
    FOUND(DftiCreateDescriptor_d_1d)(&handle, DFTI_REAL, length);
    FOUND(DftiSetValue)(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE);
    FOUND(DftiCommitDescriptor)(handle);
    FOUND(DftiComputeForward)(handle, wave, bins);
    FOUND(DftiFreeDescriptor)(&handle);
  } else {
    fftw_plan plan = FOUND(fftw_plan_dft_r2c_1d)(length, wave, (fftw_complex*)bins, FFTW_ESTIMATE);
    FOUND(fftw_execute)(plan);
    FOUND(fftw_destroy_plan)(plan);
  }
  return !is_its_spectrum(bins);
}
