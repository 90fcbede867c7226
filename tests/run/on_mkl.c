/* Prints oneMKL's version. Exits with 0 if DFTI, FFTW's interface, BLAS and vector math are all right. */
#include <fftw/fftw3.h>
#include <mkl.h>

#include "spike.h"

static int dfti_is_right(double* wave) {
  double bins[length + 2];
  DFTI_DESCRIPTOR_HANDLE handle = NULL;
  return !DftiCreateDescriptor(&handle, DFTI_DOUBLE, DFTI_REAL, 1, (MKL_LONG)length) &&
         !DftiSetValue(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE) && !DftiCommitDescriptor(handle) &&
         !DftiComputeForward(handle, wave, bins) && !DftiFreeDescriptor(&handle) && is_its_spectrum(bins);
}

static int fftw_is_right(double* wave) {
  double bins[length + 2];
  fftw_plan plan = fftw_plan_dft_r2c_1d(length, wave, (fftw_complex*)bins, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  return is_its_spectrum(bins);
}

static int the_rest_is_right(const double* wave) {
  double squares[length];
  vdSqr(length, wave, squares);
  return squares[0] == 1 && fabs(cblas_ddot(length, wave, 1, wave, 1) - length / 2.0) < 1e-12;
}

int main(void) {
  char version[200] = {0};
  mkl_get_version_string(version, sizeof version - 1);
  puts(version);
  double* wave = mkl_malloc(length * sizeof(double), 64);
  make_wave(wave);
  const int right = dfti_is_right(wave) && fftw_is_right(wave) && the_rest_is_right(wave);
  mkl_free(wave);
  return !right;
}
