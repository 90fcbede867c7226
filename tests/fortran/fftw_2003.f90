! FFTW's C functions through fftw3.f03. test_declarations.py holds the rest of that file to FFTW's.
program fftw_2003
  use, intrinsic :: iso_c_binding
  use checks
  implicit none
  include 'fftw3.f03'
  integer(c_int), parameter :: nx = 6, ny = 5, bins = 4, rank = 1
  real(c_double), pointer :: rows(:, :)
  complex(c_double_complex), pointer :: spectrum(:, :)
  complex(c_float_complex) :: x(nx, ny), y(ny, nx)
  type(c_ptr) :: memory, plan

  memory = fftw_alloc_complex(int(bins * ny, c_size_t))
  call c_f_pointer(memory, rows, [2 * bins, 1 * ny])
  call c_f_pointer(memory, spectrum, [bins, ny])
  call expect(fftw_alignment_of(rows) == 0, 'the alignment')
  plan = fftw_plan_dft_r2c_2d(ny, nx, rows, spectrum, FFTW_MEASURE)
  rows(:nx, :) = reshape(real(sample(30)), [nx, ny])
  call fftw_execute_dft_r2c(plan, rows, spectrum)
  call expect_near([spectrum], half_dft(real_sample(30), [6, 5]), dp, 'a real plane in place')
  call fftw_destroy_plan(plan)
  call fftw_free(memory)

  plan = fftwf_plan_guru64_dft(rank, [fftwf_iodim64(nx, 1, ny)], rank, [fftwf_iodim64(ny, nx, 1)], x, y, &
                               sign=FFTW_BACKWARD, flags=ior(FFTW_ESTIMATE, FFTW_UNALIGNED))
  x = reshape(cmplx(sample(30), kind=sp), shape(x))
  call fftwf_execute_dft(plan, x, y)
  call expect_near(cmplx(y(3, :), kind=dp), dft(cmplx(x(:, 3), kind=dp), [6], +1), sp, 'a transposed batch')
  call fftwf_destroy_plan(plan)
  call finish()
end program
