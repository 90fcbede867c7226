/* An impulse in row 1 of 4 x 6, whose spectrum is (-i)^row. It ends by starting a process that has no MPI. */
#include <complex.h>
#include <fftw3-mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  fftw_mpi_init();
  ptrdiff_t rows = 0, first = 0;
  fftw_complex* data = fftw_alloc_complex(fftw_mpi_local_size_2d(4, 6, MPI_COMM_WORLD, &rows, &first));
  fftw_plan plan = fftw_mpi_plan_dft_2d(4, 6, data, data, MPI_COMM_WORLD, FFTW_FORWARD, FFTW_ESTIMATE);
  for (ptrdiff_t i = 0; i < rows * 6; ++i) data[i] = first * 6 + i == 6;
  fftw_execute(plan);
  int wrong = 0;
  for (ptrdiff_t i = 0; i < rows * 6; ++i) {
    const ptrdiff_t row = first + i / 6;
    wrong |= !(cabs(data[i] - cpow(-I, row)) < 1e-12);
  }
  fftw_destroy_plan(plan);
  fftw_free(data);
  MPI_Finalize();
  return wrong || system("true") != 0; /* NOLINT(bugprone-command-processor,cert-env33-c) */
}
