! MKL_CDFT, the Fortran interface of oneMKL's cluster DFT. It needs Fortran 2018's type(*).
!
! Compile it with your program and with the same flags, and link its object file. Link libanyfft_cdft, or,
! if default integers have 64 bits, the ilp64 libraries of mklroot.

include 'mkl_dfti.f90'

module mkl_cdft_dm_type
  implicit none

  type :: DFTI_DESCRIPTOR_DM
    private
    integer :: unused
  end type
end module

module mkl_cdft
  use mkl_dfti
  use mkl_cdft_dm_type
  implicit none

  integer, parameter, private :: comm_kind = selected_int_kind(9)

  integer, parameter :: CDFT_LOCAL_SIZE = 1000
  integer, parameter :: CDFT_LOCAL_X_START = 1001
  integer, parameter :: CDFT_LOCAL_NX = 1002
  integer, parameter :: CDFT_MPI_COMM = 1003
  integer, parameter :: CDFT_WORKSPACE = 1004
  integer, parameter :: CDFT_LOCAL_OUT_X_START = 1005
  integer, parameter :: CDFT_LOCAL_OUT_NX = 1006

  integer, parameter :: CDFT_MPI_ERROR = 1000
  integer, parameter :: CDFT_SPREAD_ERROR = 1001

  interface DftiCreateDescriptorDM
    integer function DftiCreateDescriptorDM1_internal(comm, handle, precision, domain, rank, length)
      import
      integer(comm_kind), intent(in) :: comm
      type(DFTI_DESCRIPTOR_DM), pointer :: handle
      integer, intent(in) :: precision, domain, rank, length
    end function
    integer function DftiCreateDescriptorDMn_internal(comm, handle, precision, domain, rank, lengths)
      import
      integer(comm_kind), intent(in) :: comm
      type(DFTI_DESCRIPTOR_DM), pointer :: handle
      integer, intent(in) :: precision, domain, rank, lengths(*)
    end function
    module procedure DftiCreateDescriptorDM1_s, DftiCreateDescriptorDM1_d
    module procedure DftiCreateDescriptorDMn_s, DftiCreateDescriptorDMn_d
  end interface

  interface DftiSetValueDM
    integer function DftiSetValueDMi_internal(handle, parameter, value)
      import
      type(DFTI_DESCRIPTOR_DM), pointer :: handle
      integer, intent(in) :: parameter
      integer, intent(in) :: value
    end function
    integer function DftiSetValueDMf_internal(handle, parameter, value)
      import
      type(DFTI_DESCRIPTOR_DM), pointer :: handle
      integer, intent(in) :: parameter
      real(DFTI_SPKP), intent(in) :: value
    end function
    integer function DftiSetValueDMd_internal(handle, parameter, value)
      import
      type(DFTI_DESCRIPTOR_DM), pointer :: handle
      integer, intent(in) :: parameter
      real(DFTI_DPKP), intent(in) :: value
    end function
    integer function DftiSetValueDMp_internal(handle, parameter, value)
      import
      type(DFTI_DESCRIPTOR_DM), pointer :: handle
      integer, intent(in) :: parameter
      type(*) :: value(*)
    end function
  end interface

  interface DftiGetValueDM
    integer function DftiGetValueDM_internal(handle, parameter, value)
      import
      type(DFTI_DESCRIPTOR_DM), pointer :: handle
      integer, intent(in) :: parameter
      type(*) :: value
    end function
  end interface

  interface DftiCommitDescriptorDM
    integer function DftiCommitDescriptorDM_internal(handle)
      import
      type(DFTI_DESCRIPTOR_DM), pointer :: handle
    end function
  end interface

  interface DftiComputeForwardDM
    integer function DftiComputeForwardDMi_internal(handle, data)
      import
      type(DFTI_DESCRIPTOR_DM), pointer :: handle
      type(*) :: data(*)
    end function
    integer function DftiComputeForwardDMo_internal(handle, in, out)
      import
      type(DFTI_DESCRIPTOR_DM), pointer :: handle
      type(*) :: in(*), out(*)
    end function
  end interface

  interface DftiComputeBackwardDM
    integer function DftiComputeBackwardDMi_internal(handle, data)
      import
      type(DFTI_DESCRIPTOR_DM), pointer :: handle
      type(*) :: data(*)
    end function
    integer function DftiComputeBackwardDMo_internal(handle, in, out)
      import
      type(DFTI_DESCRIPTOR_DM), pointer :: handle
      type(*) :: in(*), out(*)
    end function
  end interface

  interface DftiFreeDescriptorDM
    integer function DftiFreeDescriptorDM_internal(handle)
      import
      type(DFTI_DESCRIPTOR_DM), pointer :: handle
    end function
  end interface

contains

  ! For DFTI_SINGLE_R and DFTI_DOUBLE_R.
  integer function DftiCreateDescriptorDM1_s(comm, handle, precision, domain, rank, length) result(status)
    integer(comm_kind), intent(in) :: comm
    type(DFTI_DESCRIPTOR_DM), pointer :: handle
    real(DFTI_SPKP), intent(in) :: precision
    integer, intent(in) :: domain, rank, length
    status = DftiCreateDescriptorDM1_internal(comm, handle, nint(precision), domain, rank, length)
  end function

  integer function DftiCreateDescriptorDM1_d(comm, handle, precision, domain, rank, length) result(status)
    integer(comm_kind), intent(in) :: comm
    type(DFTI_DESCRIPTOR_DM), pointer :: handle
    real(DFTI_DPKP), intent(in) :: precision
    integer, intent(in) :: domain, rank, length
    status = DftiCreateDescriptorDM1_internal(comm, handle, nint(precision), domain, rank, length)
  end function

  integer function DftiCreateDescriptorDMn_s(comm, handle, precision, domain, rank, lengths) result(status)
    integer(comm_kind), intent(in) :: comm
    type(DFTI_DESCRIPTOR_DM), pointer :: handle
    real(DFTI_SPKP), intent(in) :: precision
    integer, intent(in) :: domain, rank, lengths(*)
    status = DftiCreateDescriptorDMn_internal(comm, handle, nint(precision), domain, rank, lengths)
  end function

  integer function DftiCreateDescriptorDMn_d(comm, handle, precision, domain, rank, lengths) result(status)
    integer(comm_kind), intent(in) :: comm
    type(DFTI_DESCRIPTOR_DM), pointer :: handle
    real(DFTI_DPKP), intent(in) :: precision
    integer, intent(in) :: domain, rank, lengths(*)
    status = DftiCreateDescriptorDMn_internal(comm, handle, nint(precision), domain, rank, lengths)
  end function
end module
