/* A program for Intel's library, which runs with libanyfft_dfti preloaded. Intel's FFTW wrappers and its
 * trigonometric transforms call some Dfti functions by name, and so reach us with handles of either library.
 */
#include <fftw/fftw3.h>
#include <math.h>
#include <mkl_dfti.h>
#include <mkl_service.h>
#include <mkl_trig_transforms.h>
#include <stdio.h>
#include <string.h>

enum { longest = 40 };

static int failures = 0;

static void expect(int holds, const char* what, int n) {
  if (holds) return;
  printf("%s, at length %d\n", what, n);
  ++failures;
}

/* Whether one value is `height` and the others are 0. */
static int is_spike(const double* values, int count, int place, double height) {
  double error = 0;
  for (int i = 0; i < count; ++i) error += fabs(values[i] - (i == place ? height : 0));
  return error < 1e-11;
}

static void execute_and_destroy(fftw_plan plan, int n) {
  expect(plan != NULL, "no plan", n);
  if (plan == NULL) return;
  fftw_execute(plan);
  fftw_destroy_plan(plan);
}

static void wrapped_sine_transform(int n) {
  double wave[longest], spectrum[longest] = {0};
  for (int i = 0; i < n; ++i) wave[i] = sin(3 * M_PI * (i + 1) / (n + 1));
  execute_and_destroy(fftw_plan_r2r_1d(n, wave, spectrum, FFTW_RODFT00, FFTW_ESTIMATE), n);
  expect(is_spike(spectrum, n, 2, n + 1), "the wrapped sine transform is wrong", n);
}

static void wrapped_cosine_transform(int n) {
  double impulse[longest] = {0}, wave[longest] = {0}, spectrum[longest] = {0};
  impulse[3] = 1;
  execute_and_destroy(fftw_plan_r2r_1d(n, impulse, wave, FFTW_REDFT01, FFTW_ESTIMATE), n);
  execute_and_destroy(fftw_plan_r2r_1d(n, wave, spectrum, FFTW_REDFT10, FFTW_ESTIMATE), n);
  expect(is_spike(spectrum, n, 3, 2 * n), "the wrapped cosine transform is wrong", n);
}

static void wrapped_real_plane(int n) {
  double wave[2 * longest], again[2 * longest] = {0};
  fftw_complex bins[longest + 2] = {{0}};
  for (int i = 0; i < 2 * n; ++i) wave[i] = cos(2 * M_PI * i / n);
  execute_and_destroy(fftw_plan_dft_r2c_2d(2, n, wave, bins, FFTW_ESTIMATE), n);
  expect(is_spike((const double*)bins, 4 * (n / 2 + 1), 2, n), "the wrapped real transform is wrong", n);
  execute_and_destroy(fftw_plan_dft_c2r_2d(2, n, bins, again, FFTW_ESTIMATE), n);
  for (int i = 0; i < 2 * n; ++i) again[i] -= 2 * n * wave[i];
  expect(is_spike(again, 2 * n, 0, 0), "the wrapped real backward transform is wrong", n);
}

/* Here the program holds the handle that Intel's library made. */
static void trigonometric_transform(int n) {
  MKL_INT length = n, type = MKL_COSINE_TRANSFORM, status = 0, settings[128];
  double wave[longest + 1], tables[5 * longest / 2 + 2];
  for (int i = 0; i <= n; ++i) wave[i] = cos(3 * M_PI * i / n);
  DFTI_DESCRIPTOR_HANDLE handle = NULL;
  d_init_trig_transform(&length, &type, settings, tables, &status);
  d_commit_trig_transform(wave, &handle, settings, tables, &status);
  d_forward_trig_transform(wave, &handle, settings, tables, &status);
  expect(status == 0 && is_spike(wave, n + 1, 3, 1), "the trigonometric transform is wrong", n);
  MKL_LONG rank = 0;
  expect(DftiGetValue(handle, DFTI_DIMENSION, &rank) == 0 && rank == 1, "its handle cannot be read", n);
  expect(DftiFreeDescriptor(&handle) == 0 && handle == NULL, "its handle cannot be freed", n);
}

int main(void) {
  expect(strstr(DftiErrorMessage(0), "AnyFFT") != NULL, "libanyfft_dfti is not preloaded", 0);
  for (int n = 4; n <= longest; ++n) {
    wrapped_sine_transform(n);
    wrapped_cosine_transform(n);
    wrapped_real_plane(n);
    trigonometric_transform(n);
  }
  mkl_free_buffers();
  int blocks = 0;
  expect(mkl_mem_stat(&blocks) == 0, "Intel's library has not got its memory back", longest);
  return failures != 0;
}
