/* A program for DFTI and FFTW, with either width of MKL_LONG and any C run time. */
#include <fftw3.h>
#include <mkl.h>
#include <string.h>

#include "require.h"

static void use_dfti(void) {
  const MKL_LONG lengths[] = {2, 2}, strides[] = {1, 3, 1};
  const double expected[] = {9, 0, 10, 0, -2, 0, 9, 0, -4, 0, 0, 0};
  double data[] = {9, 0, 1, 0, 2, 0, 9, 0, 3, 0, 4, 0};
  MKL_LONG read[] = {7, 7, 7, 7};
  DFTI_DESCRIPTOR_HANDLE handle = NULL;

  REQUIRE(DftiCreateDescriptor(&handle, DFTI_DOUBLE, DFTI_COMPLEX, 2, lengths) == DFTI_NO_ERROR);
  REQUIRE(DftiSetValue(handle, DFTI_INPUT_STRIDES, strides) == DFTI_NO_ERROR);
  REQUIRE(DftiGetValue(handle, DFTI_DIMENSION, read) == DFTI_NO_ERROR && read[0] == 2 && read[1] == 7);
  REQUIRE(DftiGetValue(handle, DFTI_INPUT_STRIDES, read) == DFTI_NO_ERROR);
  REQUIRE(memcmp(read, strides, sizeof strides) == 0 && read[3] == 7);
  REQUIRE(DftiCommitDescriptor(handle) == DFTI_NO_ERROR && DftiComputeForward(handle, data) == DFTI_NO_ERROR);
  for (int i = 0; i < 12; ++i) REQUIRE(data[i] == expected[i]);
  REQUIRE(DftiFreeDescriptor(&handle) == DFTI_NO_ERROR);
}

static void ask_for_a_stride_beyond_32_bits(void) {
  const MKL_LONG lengths[] = {2, 1 << 16, 1 << 16};
  MKL_LONG read[4] = {0};
  DFTI_DESCRIPTOR_HANDLE handle = NULL;
  REQUIRE(DftiCreateDescriptor(&handle, DFTI_SINGLE, DFTI_COMPLEX, 3, lengths) == DFTI_NO_ERROR);
  const MKL_LONG status = DftiGetValue(handle, DFTI_INPUT_STRIDES, read);
  REQUIRE(sizeof(MKL_LONG) == 4 ? status == DFTI_1D_LENGTH_EXCEEDS_INT32 : read[1] == 1LL << 32);
  DftiFreeDescriptor(&handle);
}

/* The count is kept by another DLL than the descriptor. */
static void limit_threads(void) {
  DFTI_DESCRIPTOR_HANDLE handle = NULL;
  MKL_LONG threads = 0;
  mkl_set_num_threads(1);
  REQUIRE(DftiCreateDescriptor(&handle, DFTI_SINGLE, DFTI_COMPLEX, 1, (MKL_LONG)1 << 18) == DFTI_NO_ERROR);
  REQUIRE(DftiCommitDescriptor(handle) == DFTI_NO_ERROR);
  REQUIRE(DftiGetValue(handle, DFTI_THREAD_LIMIT, &threads) == DFTI_NO_ERROR && threads == 1);
  DftiFreeDescriptor(&handle);
}

static void use_fftw(void) {
  double samples[] = {1, 2, 3, 4};
  fftw_complex* const bins = fftw_alloc_complex(3);
  fftw_plan plan = fftw_plan_dft_r2c_1d(4, samples, bins, FFTW_MEASURE);
  fftw_execute(plan);
  REQUIRE(bins[1][0] == -2 && bins[1][1] == 2 && strstr(fftw_version, "anyfft") != NULL);

  FILE* const file = tmpfile();
  char *const wisdom = fftw_export_wisdom_to_string(), *const description = fftw_sprint_plan(plan);
  REQUIRE(_msize(wisdom) == strlen(wisdom) + 1 && _msize(description) == strlen(description) + 1);
  fftw_export_wisdom_to_file(file);
  fftw_fprint_plan(plan, file);
  fftw_forget_wisdom();
  REQUIRE(fseek(file, 0, SEEK_SET) == 0 && fftw_import_wisdom_from_file(file) == 1);
  REQUIRE(fgetc(file) == description[0] && fclose(file) == 0);
  char* const again = fftw_export_wisdom_to_string();
  REQUIRE(strcmp(again, wisdom) == 0);

  free(again);
  free(description);
  free(wisdom);
  fftw_destroy_plan(plan);
  fftw_free(bins);
}

int main(void) {
  use_dfti();
  ask_for_a_stride_beyond_32_bits();
  limit_threads();
  use_fftw();
  return 0;
}
