/* An impulse at (1, 0) of 4 x 6, whose spectrum is (-i)^k0. Transposed, k0 is the fastest index. */
#include <complex.h>
#include <mkl_cdft.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MKL_LONG lengths[] = {4, 6}, size = 0, rows = 0, first = 0, columns = 0;
  DFTI_DESCRIPTOR_DM_HANDLE handle = NULL;
  if (DftiCreateDescriptorDM(MPI_COMM_WORLD, &handle, DFTI_DOUBLE, DFTI_COMPLEX, 2, lengths) ||
      DftiSetValueDM(handle, DFTI_TRANSPOSE, DFTI_ALLOW) || DftiGetValueDM(handle, CDFT_LOCAL_SIZE, &size) ||
      DftiGetValueDM(handle, CDFT_LOCAL_NX, &rows) || DftiGetValueDM(handle, CDFT_LOCAL_X_START, &first) ||
      DftiGetValueDM(handle, CDFT_LOCAL_OUT_NX, &columns) || DftiCommitDescriptorDM(handle)) {
    return 1;
  }
  double complex* data = calloc(size, sizeof *data);
  for (MKL_LONG i = 0; i < rows * 6; ++i) data[i] = first * 6 + i == 6;
  int wrong = DftiComputeForwardDM(handle, data) != 0 || columns != 3;
  for (MKL_LONG i = 0; i < columns * 4; ++i) wrong |= !(cabs(data[i] - cpow(-I, i % 4)) < 1e-12);
  free(data);
  wrong |= DftiFreeDescriptorDM(&handle) != 0;
  MPI_Finalize();
  return wrong;
}
