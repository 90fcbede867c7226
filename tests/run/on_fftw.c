/* Prints FFTW's version, and exits with 0 if its transforms are right. With an argument, it kills itself. */
#include <fftw3.h>
#include <signal.h>

#include "spike.h"

static int real_is_right(void) {
  double wave[length], bins[length + 2];
  fftw_plan plan = fftw_plan_dft_r2c_1d(length, wave, (fftw_complex*)bins, FFTW_ESTIMATE);
  make_wave(wave);
  for (int i = 0; i < 3; ++i) fftw_execute(plan);
  fftw_destroy_plan(plan);
  return is_its_spectrum(bins);
}

static int planes_are_right(void) {
  const int lengths[] = {4, 6};
  fftwf_complex planes[2 * 24] = {{1, 0}};
  fftwf_plan plan = fftwf_plan_many_dft(2, lengths, 2, planes, NULL, 1, 24, planes, NULL, 1, 24,
                                        FFTW_BACKWARD, FFTW_ESTIMATE);
  fftwf_execute(plan);
  fftwf_destroy_plan(plan);
  return fabsf(planes[23][0] - 1) < 1e-6 && planes[24][0] == 0;
}

static int cosines_are_right(void) {
  double in[3 * 5] = {1}, out[3 * 5];
  fftw_plan plan = fftw_plan_r2r_2d(3, 5, in, out, FFTW_REDFT01, FFTW_DHT, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  return fabs(out[14] - 1) < 1e-14;
}

/* This precision stays FFTW's. */
static int long_double_is_right(void) {
  fftwl_complex pair[2] = {{1, 0}, {2, 0}};
  fftwl_plan plan = fftwl_plan_dft_1d(2, pair, pair, FFTW_FORWARD, FFTW_ESTIMATE);
  fftwl_execute(plan);
  fftwl_destroy_plan(plan);
  return pair[0][0] == 3 && pair[1][0] == -1;
}

int main(int argc, char** argv) {
  (void)argv;
  if (!fftw_init_threads() || !fftwf_init_threads()) return 2;
  fftw_plan_with_nthreads(2);
  fftwf_plan_with_nthreads(2);
  puts(fftw_version);
  const int right = real_is_right() && planes_are_right() && cosines_are_right() && long_double_is_right();
  if (argc > 1) (void)raise(SIGKILL);
  return !right;
}
