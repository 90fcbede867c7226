! The module MKL_CDFT: a plane of 4 x 7 in place, and unless there is an argument, a line of 36 out of place.
program cluster_dft
  use checks
  use mkl_cdft
  implicit none
  include 'mpif.h'
  integer, parameter :: int32 = selected_int_kind(9)  ! MPI's integers have no other size.
  integer(int32) :: world = MPI_COMM_WORLD, mpi_status
  type(DFTI_DESCRIPTOR_DM), pointer :: handle
  complex(dp), allocatable :: whole(:), exact(:), data(:)
  complex(sp), allocatable :: input(:), output(:), workspace(:)
  integer :: first, count
  real(sp) :: scale

  call mpi_init(mpi_status)
  call transform_a_plane()
  if (command_argument_count() == 0) call transform_a_line()
  call mpi_finalize(mpi_status)
  call finish()

contains

  subroutine transform_a_plane()
    call succeeds(DftiCreateDescriptorDM(world, handle, DFTI_DOUBLE, DFTI_COMPLEX, 2, [4, 7]))
    call succeeds(DftiSetValueDM(handle, DFTI_BACKWARD_SCALE, 1.0_dp / 28))
    call succeeds(DftiCommitDescriptorDM(handle))
    call expect(value_of(DFTI_PRECISION) == DFTI_DOUBLE, 'the precision')
    first = 4 * (value_of(CDFT_LOCAL_X_START) - 1)
    count = 4 * value_of(CDFT_LOCAL_NX)
    call expect(count == merge(16, 12, first == 0), 'the last dimension is cut')
    whole = sample(28)
    exact = dft(whole, [4, 7], -1)
    allocate(data(value_of(CDFT_LOCAL_SIZE)))
    data(:count) = whole(first + 1:first + count)
    call succeeds(DftiComputeForwardDM(handle, data))
    call expect_near(data(:count), exact(first + 1:first + count), dp, 'a plane')
    call succeeds(DftiComputeBackwardDM(handle, data))
    call expect_near(data(:count), whole(first + 1:first + count), dp, 'a plane, back')
    call succeeds(DftiFreeDescriptorDM(handle))
  end subroutine

  subroutine transform_a_line()
    call succeeds(DftiCreateDescriptorDM(world, handle, DFTI_SINGLE_R, DFTI_COMPLEX, 1, 36))
    count = value_of(CDFT_LOCAL_SIZE)
    allocate(input(count), output(count), workspace(count))
    call succeeds(DftiSetValueDM(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE))
    call succeeds(DftiSetValueDM(handle, DFTI_FORWARD_SCALE, 2.0_sp))
    call succeeds(DftiSetValueDM(handle, CDFT_WORKSPACE, workspace))
    call succeeds(DftiGetValueDM(handle, DFTI_FORWARD_SCALE, scale))
    call succeeds(DftiCommitDescriptorDM(handle))
    whole = sample(36)
    exact = scale * dft(whole, [36], -1)
    first = value_of(CDFT_LOCAL_X_START) - 1
    count = value_of(CDFT_LOCAL_NX)
    input(:count) = cmplx(whole(first + 1:first + count), kind=sp)
    call succeeds(DftiComputeForwardDM(handle, input, output))
    first = value_of(CDFT_LOCAL_OUT_X_START) - 1
    count = value_of(CDFT_LOCAL_OUT_NX)
    call expect_near(cmplx(output(:count), kind=dp), exact(first + 1:first + count), sp, 'a line')
    call succeeds(DftiFreeDescriptorDM(handle))
  end subroutine

  subroutine succeeds(status)
    integer, intent(in) :: status
    call expect(status == DFTI_NO_ERROR, 'a status')
  end subroutine

  integer function value_of(parameter) result(value)
    integer, intent(in) :: parameter
    value = 0
    call succeeds(DftiGetValueDM(handle, parameter, value))
  end function
end program
