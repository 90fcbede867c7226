/* Exits with 0 if FFTW's interface, under oneMKL's names, is AnyFFT's and keeps to oneMKL's rules. */
#include <fftw/fftw3.h>
#include <mkl.h>
#include <string.h>

int main(void) {
  fftw_complex bins[] = {{8, 0}, {3, 1}, {-6, 0}};
  double row[4] = {0};
  fftw_plan plan = fftw_plan_dft_c2r_1d(4, bins, row, FFTW_WISDOM_ONLY);
  if (plan == NULL) return 1;
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  mkl_free_buffers();
  return row[0] != 8 || row[1] != 12 || row[2] != -4 || row[3] != 16 || bins[0][0] != 8 || bins[1][1] != 1 ||
         strstr(fftw_version, "anyfft") == NULL;
}
