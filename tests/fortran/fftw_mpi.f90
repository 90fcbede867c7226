! A real transform of 6 x 5 x 4 through fftw3-mpi.f03, with its spectrum transposed, and back.
program fftw_mpi
  use iso_c_binding
  use checks
  implicit none
  include 'mpif.h'
  include 'fftw3-mpi.f03'
  integer(c_intptr_t), parameter :: nx = 6, ny = 5, nz = 4, bins = nx / 2 + 1
  integer(c_intptr_t) :: room, planes, first_plane, rows, first_row
  integer :: status
  real(dp) :: whole(nx, ny, nz)
  complex(dp) :: exact(bins, nz, ny)
  real(dp), pointer :: field(:, :, :)
  complex(dp), pointer :: modes(:, :, :)
  type(c_ptr) :: memory, forward, backward

  call mpi_init(status)
  call fftw_mpi_init()
  room = fftw_mpi_local_size_3d_transposed(nz, ny, bins, MPI_COMM_WORLD, planes, first_plane, rows, first_row)
  memory = fftw_alloc_complex(room)
  call c_f_pointer(memory, field, [2 * bins, ny, planes])
  call c_f_pointer(memory, modes, [bins, nz, rows])
  forward = fftw_mpi_plan_dft_r2c_3d(nz, ny, nx, field, modes, MPI_COMM_WORLD, FFTW_ESTIMATE + FFTW_MPI_TRANSPOSED_OUT)
  backward = fftw_mpi_plan_dft_c2r_3d(nz, ny, nx, modes, field, MPI_COMM_WORLD, FFTW_ESTIMATE + FFTW_MPI_TRANSPOSED_IN)
  call fftw_mpi_broadcast_wisdom(MPI_COMM_WORLD)

  whole = reshape(real(real_sample(size(whole))), shape(whole))
  exact = reshape(half_dft(real_sample(size(whole)), shape(whole)), shape(exact), order=[1, 3, 2])
  field(:nx, :, :) = whole(:, :, first_plane + 1:first_plane + planes)
  call fftw_mpi_execute_dft_r2c(forward, field, modes)
  call expect_near([modes], [exact(:, :, first_row + 1:first_row + rows)], dp, 'forward')
  call fftw_mpi_execute_dft_c2r(backward, modes, field)
  call expect_near([cmplx(field(:nx, :, :) / size(whole), 0, dp)], &
                   [cmplx(whole(:, :, first_plane + 1:first_plane + planes), 0, dp)], dp, 'backward')

  call fftw_destroy_plan(forward)
  call fftw_destroy_plan(backward)
  call fftw_free(memory)
  call mpi_finalize(status)
  call finish()
end program
