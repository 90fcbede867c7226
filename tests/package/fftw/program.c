/* A program for FFTW, in C89. A later C gets the complex type of the language. */
#if __STDC_VERSION__ >= 199901L
#include <complex.h>
#endif
#include <fftw3.h>
#include <string.h>

int main(void) {
  double samples[4] = {1, 2, 3, 4};
  float cosines[2] = {1, 1};
  fftw_complex* bins = fftw_alloc_complex(3);
  fftw_plan plan = fftw_plan_dft_r2c_1d(4, samples, bins, FFTW_ESTIMATE);
  fftwf_plan single = fftwf_plan_r2r_1d(2, cosines, cosines, FFTW_REDFT00, FFTW_ESTIMATE);
  int is_right;

  fftw_execute(plan);
  fftwf_execute(single);
#if __STDC_VERSION__ >= 199901L
  is_right = bins[1] == -2 + 2 * I;
#else
  is_right = bins[1][0] == -2 && bins[1][1] == 2;
#endif
  fftwf_destroy_plan(single);
  fftw_destroy_plan(plan);
  fftw_free(bins);
  return !(is_right && cosines[0] == 2 && strstr(fftw_version, "anyfft") != NULL);
}
