! A program with 64-bit integers that tells libmkl_rt so itself.
program chooses_layer
  use checks
  use mkl_dfti
  implicit none
  integer, parameter :: ilp64 = 1
  external :: mkl_set_interface_layer
  type(DFTI_DESCRIPTOR), pointer :: handle
  complex(dp) :: x(15)

  call mkl_set_interface_layer(ilp64)
  x = sample(15)
  call expect(DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_COMPLEX, 2, [5, 3]) == 0, 'creating')
  call expect(DftiCommitDescriptor(handle) == 0, 'committing')
  call expect(DftiComputeForward(handle, x) == 0, 'computing')
  call expect_near(x, dft(sample(15), [5, 3], -1), dp, 'the transform')
  call expect(DftiFreeDescriptor(handle) == 0, 'freeing')
  call finish()
end program
