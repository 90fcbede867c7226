/* Exits with 0 if a C program, unoptimised and with plain ints for counts, gets its spectra from AnyFFT. */
#include <mkl.h>
#include <string.h>

int main(void) {
  const double rows[] = {2, 3, -1, 4, 7, -21, 11, 1};
  const double expected[] = {8, 0, 3, 1, -6, 0, -2, 0, -4, 22, 38, 0};
  double* bins = mkl_calloc(12, sizeof(double), 64);
  DFTI_DESCRIPTOR_HANDLE handle = NULL;
  int wrong = DftiCreateDescriptor(&handle, DFTI_DOUBLE, DFTI_REAL, 1, 4) ||
              DftiSetValue(handle, DFTI_COMPLEX_STORAGE, DFTI_COMPLEX_COMPLEX) ||
              DftiSetValue(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE) ||
              DftiSetValue(handle, DFTI_NUMBER_OF_TRANSFORMS, 2) ||
              DftiSetValue(handle, DFTI_INPUT_DISTANCE, 4) || DftiSetValue(handle, DFTI_OUTPUT_DISTANCE, 3) ||
              DftiCommitDescriptor(handle) || DftiComputeForward(handle, (void*)rows, bins) ||
              DftiFreeDescriptor(&handle) || strstr(DftiErrorMessage(0), "AnyFFT") == NULL;
  for (int i = 0; i < 12; ++i) wrong |= bins[i] != expected[i];
  mkl_free(bins);
  return wrong;
}
