/* Exits with 0 if the DFT is AnyFFT's while BLAS, the version and the thread count are Intel's. */
#include <mkl.h>
#include <string.h>

int main(void) {
  const double x[] = {3, 4};
  if (cblas_ddot(2, x, 1, x, 1) != 25) return 1;
  char version[200];
  mkl_get_version_string(version, sizeof version);
  if (strstr(version, "Intel") == NULL || strstr(DftiErrorMessage(0), "AnyFFT") == NULL) return 2;

  mkl_set_num_threads(1);
  DFTI_DESCRIPTOR_HANDLE handle = NULL;
  MKL_LONG threads = 0;
  DftiCreateDescriptor(&handle, DFTI_DOUBLE, DFTI_COMPLEX, 1, 1 << 20);
  DftiCommitDescriptor(handle);
  DftiGetValue(handle, DFTI_THREAD_LIMIT, &threads);
  DftiFreeDescriptor(&handle);
  return threads == 1 ? 0 : 3;
}
