! A user's program. It stops with an error unless AnyFFT computes the right spectrum.
program spectrum
  use mkl_dfti
  implicit none
  type(DFTI_DESCRIPTOR), pointer :: handle
  complex(kind(1d0)) :: grid(4, 3)
  integer :: status

  grid = 0
  grid(2, :) = 1
  status = DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_COMPLEX, 2, shape(grid))
  if (status == 0) status = DftiCommitDescriptor(handle)
  if (status == 0) status = DftiComputeForward(handle, grid(:, 1))
  if (status == 0) status = DftiFreeDescriptor(handle)
  if (status /= 0) print *, DftiErrorMessage(status)

  grid(:, 1) = grid(:, 1) - [(3, 0), (0, -3), (-3, 0), (0, 3)]
  if (status /= 0 .or. any(abs(grid) > 1d-14) .or. index(DftiErrorMessage(0), 'AnyFFT') == 0) error stop 1
end program
