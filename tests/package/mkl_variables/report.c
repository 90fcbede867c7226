/* Prints the bytes of an MKL_INT, and whether a large DFT has one thread when the program asks for two.
 * Fails if the DFT is not AnyFFT's, or if LAPACK's integers are not those of the header. */
#include <mkl.h>
#include <stdio.h>
#include <string.h>

static int lapack_agrees(void) {
#ifdef WITH_LAPACK
  const MKL_INT n = 2;
  double matrix[] = {1, 4, 2, 3};
  MKL_INT pivots[] = {-1, -1, -1}, info = -1;
  dgetrf(&n, &n, matrix, &n, pivots, &info);
  return info == 0 && pivots[0] == 2 && pivots[1] == 2 && pivots[2] == -1;
#else
  return 1;
#endif
}

int main(void) {
  if (!lapack_agrees() || strstr(DftiErrorMessage(0), "AnyFFT") == NULL) return 1;
  mkl_set_dynamic(0);
  mkl_set_num_threads(2);
  DFTI_DESCRIPTOR_HANDLE handle = NULL;
  MKL_LONG threads = 0;
  if (DftiCreateDescriptor(&handle, DFTI_SINGLE, DFTI_COMPLEX, 1, (MKL_LONG)1 << 18) ||
      DftiCommitDescriptor(handle) || DftiGetValue(handle, DFTI_THREAD_LIMIT, &threads) ||
      DftiFreeDescriptor(&handle)) {
    return 2;
  }
  printf("%zu %s\n", sizeof(MKL_INT), threads == 1 && mkl_get_max_threads() == 1 ? "sequential" : "threaded");
  return mkl_get_max_threads() == 1 && threads != 1;
}
