! MKL_DFTI, the Fortran interface of oneMKL's DFT. It is Fortran 2003, and holds only declarations.
!
! Compile it with your program, and with the same flags: every integer here is a default one. Link
! libanyfft_fortran_lp64 if those have 32 bits, and libanyfft_fortran_ilp64 if they have 64.

module mkl_dft_type
  implicit none

  integer, parameter :: DFTI_SPKP = selected_real_kind(6), DFTI_DPKP = selected_real_kind(15)

  ! Parameters.
  integer, parameter :: DFTI_FORWARD_DOMAIN = 0
  integer, parameter :: DFTI_DIMENSION = 1
  integer, parameter :: DFTI_LENGTHS = 2
  integer, parameter :: DFTI_PRECISION = 3
  integer, parameter :: DFTI_FORWARD_SCALE = 4
  integer, parameter :: DFTI_BACKWARD_SCALE = 5
  integer, parameter :: DFTI_NUMBER_OF_TRANSFORMS = 7
  integer, parameter :: DFTI_COMPLEX_STORAGE = 8
  integer, parameter :: DFTI_REAL_STORAGE = 9
  integer, parameter :: DFTI_CONJUGATE_EVEN_STORAGE = 10
  integer, parameter :: DFTI_PLACEMENT = 11
  integer, parameter :: DFTI_INPUT_STRIDES = 12
  integer, parameter :: DFTI_OUTPUT_STRIDES = 13
  integer, parameter :: DFTI_INPUT_DISTANCE = 14
  integer, parameter :: DFTI_OUTPUT_DISTANCE = 15
  integer, parameter :: DFTI_WORKSPACE = 17
  integer, parameter :: DFTI_ORDERING = 18
  integer, parameter :: DFTI_TRANSPOSE = 19
  integer, parameter :: DFTI_DESCRIPTOR_NAME = 20
  integer, parameter :: DFTI_PACKED_FORMAT = 21
  integer, parameter :: DFTI_COMMIT_STATUS = 22
  integer, parameter :: DFTI_VERSION = 23
  integer, parameter :: DFTI_NUMBER_OF_USER_THREADS = 26
  integer, parameter :: DFTI_THREAD_LIMIT = 27

  ! Their values.
  integer, parameter :: DFTI_COMMITTED = 30
  integer, parameter :: DFTI_UNCOMMITTED = 31
  integer, parameter :: DFTI_COMPLEX = 32
  integer, parameter :: DFTI_REAL = 33
  integer, parameter :: DFTI_SINGLE = 35
  integer, parameter :: DFTI_DOUBLE = 36
  integer, parameter :: DFTI_COMPLEX_COMPLEX = 39
  integer, parameter :: DFTI_COMPLEX_REAL = 40
  integer, parameter :: DFTI_REAL_COMPLEX = 41
  integer, parameter :: DFTI_REAL_REAL = 42
  integer, parameter :: DFTI_INPLACE = 43
  integer, parameter :: DFTI_NOT_INPLACE = 44
  integer, parameter :: DFTI_ORDERED = 48
  integer, parameter :: DFTI_BACKWARD_SCRAMBLED = 49
  integer, parameter :: DFTI_ALLOW = 51
  integer, parameter :: DFTI_AVOID = 52
  integer, parameter :: DFTI_NONE = 53
  integer, parameter :: DFTI_CCS_FORMAT = 54
  integer, parameter :: DFTI_PACK_FORMAT = 55
  integer, parameter :: DFTI_PERM_FORMAT = 56
  integer, parameter :: DFTI_CCE_FORMAT = 57

  ! The precisions as reals, for programs that rename them: use mkl_dfti, DFTI_DOUBLE => DFTI_DOUBLE_R
  real(DFTI_SPKP), parameter :: DFTI_SINGLE_R = DFTI_SINGLE
  real(DFTI_DPKP), parameter :: DFTI_DOUBLE_R = DFTI_DOUBLE

  ! Retired names that old programs mention. Every function refuses them.
  integer, parameter :: DFTI_FORWARD_SIGN = 6
  integer, parameter :: DFTI_INITIALIZATION_EFFORT = 16
  integer, parameter :: DFTI_FORWARD_ORDERING = 24
  integer, parameter :: DFTI_BACKWARD_ORDERING = 25
  integer, parameter :: DFTI_CONJUGATE_EVEN = 34
  integer, parameter :: DFTI_NEGATIVE = 37
  integer, parameter :: DFTI_POSITIVE = 38
  integer, parameter :: DFTI_LOW = 45
  integer, parameter :: DFTI_MEDIUM = 46
  integer, parameter :: DFTI_HIGH = 47
  integer, parameter :: DFTI_FORWARD_SCRAMBLED = 50

  ! Statuses.
  integer, parameter :: DFTI_NO_ERROR = 0
  integer, parameter :: DFTI_MEMORY_ERROR = 1
  integer, parameter :: DFTI_INVALID_CONFIGURATION = 2
  integer, parameter :: DFTI_INCONSISTENT_CONFIGURATION = 3
  integer, parameter :: DFTI_MULTITHREADED_ERROR = 4
  integer, parameter :: DFTI_BAD_DESCRIPTOR = 5
  integer, parameter :: DFTI_UNIMPLEMENTED = 6
  integer, parameter :: DFTI_MKL_INTERNAL_ERROR = 7
  integer, parameter :: DFTI_NUMBER_OF_THREADS_ERROR = 8
  integer, parameter :: DFTI_1D_LENGTH_EXCEEDS_INT32 = 9
  integer, parameter :: DFTI_1D_MEMORY_EXCEEDS_INT32 = 9

  ! The lengths of strings.
  integer, parameter :: DFTI_MAX_MESSAGE_LENGTH = 80
  integer, parameter :: DFTI_MAX_NAME_LENGTH = 10
  integer, parameter :: DFTI_VERSION_LENGTH = 198

  ! A handle is a pointer to one of these. Only the library looks behind it.
  type :: DFTI_DESCRIPTOR
    private
    integer :: unused
  end type
end module

module mkl_dfti
  use mkl_dft_type
  implicit none

  ! The first length is the fastest, and the one that a real transform halves.
  interface DftiCreateDescriptor
    integer function dfti_create_descriptor_1d(handle, precision, domain, rank, length)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      integer, intent(in) :: precision, domain, rank, length
    end function
    integer function dfti_create_descriptor_highd(handle, precision, domain, rank, lengths)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      integer, intent(in) :: precision, domain, rank, lengths(*)
    end function
    integer function dfti_create_descriptor_s_1d(handle, precision, domain, rank, length)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_SPKP), intent(in) :: precision
      integer, intent(in) :: domain, rank, length
    end function
    integer function dfti_create_descriptor_s_md(handle, precision, domain, rank, lengths)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_SPKP), intent(in) :: precision
      integer, intent(in) :: domain, rank, lengths(*)
    end function
    integer function dfti_create_descriptor_d_1d(handle, precision, domain, rank, length)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_DPKP), intent(in) :: precision
      integer, intent(in) :: domain, rank, length
    end function
    integer function dfti_create_descriptor_d_md(handle, precision, domain, rank, lengths)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_DPKP), intent(in) :: precision
      integer, intent(in) :: domain, rank, lengths(*)
    end function
  end interface

  interface DftiCopyDescriptor
    integer function dfti_copy_descriptor_external(handle, copy)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle, copy
    end function
  end interface

  interface DftiCommitDescriptor
    integer function dfti_commit_descriptor_external(handle)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
    end function
  end interface

  interface DftiFreeDescriptor
    integer function dfti_free_descriptor_external(handle)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
    end function
  end interface

  ! Strides are the offset from 0, and then one for each length. A scale may be a real of either kind.
  interface DftiSetValue
    integer function dfti_set_value_intval(handle, param, value)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      integer, intent(in) :: param
      integer, intent(in) :: value
    end function
    integer function dfti_set_value_intvec(handle, param, value)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      integer, intent(in) :: param
      integer, intent(in) :: value(*)
    end function
    integer function dfti_set_value_sglval(handle, param, value)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      integer, intent(in) :: param
      real(DFTI_SPKP), intent(in) :: value
    end function
    integer function dfti_set_value_dblval(handle, param, value)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      integer, intent(in) :: param
      real(DFTI_DPKP), intent(in) :: value
    end function
    integer function dfti_set_value_chars(handle, param, value)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      integer, intent(in) :: param
      character(*), intent(in) :: value
    end function
  end interface

  interface DftiGetValue
    integer function dfti_get_value_intval(handle, param, value)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      integer, intent(in) :: param
      integer :: value
    end function
    integer function dfti_get_value_intvec(handle, param, value)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      integer, intent(in) :: param
      integer :: value(*)
    end function
    integer function dfti_get_value_sglval(handle, param, value)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      integer, intent(in) :: param
      real(DFTI_SPKP) :: value
    end function
    integer function dfti_get_value_dblval(handle, param, value)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      integer, intent(in) :: param
      real(DFTI_DPKP) :: value
    end function
    integer function dfti_get_value_chars(handle, param, value)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      integer, intent(in) :: param
      character(*) :: value
    end function
  end interface

  ! The arrays are (x), (in, out), (re, im) or (in_re, in_im, out_re, out_im), as DFTI_PLACEMENT and
  ! DFTI_COMPLEX_STORAGE say. Pass a column of an array of higher rank, as in x(:, 1).
  interface DftiComputeForward
    integer function dfti_compute_forward_s(handle, x)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_SPKP) :: x(*)
    end function
    integer function dfti_compute_forward_c(handle, x)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      complex(DFTI_SPKP) :: x(*)
    end function
    integer function dfti_compute_forward_d(handle, x)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_DPKP) :: x(*)
    end function
    integer function dfti_compute_forward_z(handle, x)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      complex(DFTI_DPKP) :: x(*)
    end function
    integer function dfti_compute_forward_ss(handle, x, y)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_SPKP) :: x(*), y(*)
    end function
    integer function dfti_compute_forward_sc(handle, x, y)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_SPKP) :: x(*)
      complex(DFTI_SPKP) :: y(*)
    end function
    integer function dfti_compute_forward_cc(handle, x, y)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      complex(DFTI_SPKP) :: x(*), y(*)
    end function
    integer function dfti_compute_forward_dd(handle, x, y)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_DPKP) :: x(*), y(*)
    end function
    integer function dfti_compute_forward_dz(handle, x, y)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_DPKP) :: x(*)
      complex(DFTI_DPKP) :: y(*)
    end function
    integer function dfti_compute_forward_zz(handle, x, y)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      complex(DFTI_DPKP) :: x(*), y(*)
    end function
    integer function dfti_compute_forward_ssss(handle, x_re, x_im, y_re, y_im)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_SPKP) :: x_re(*), x_im(*), y_re(*), y_im(*)
    end function
    integer function dfti_compute_forward_dddd(handle, x_re, x_im, y_re, y_im)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_DPKP) :: x_re(*), x_im(*), y_re(*), y_im(*)
    end function
  end interface

  interface DftiComputeBackward
    integer function dfti_compute_backward_s(handle, x)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_SPKP) :: x(*)
    end function
    integer function dfti_compute_backward_c(handle, x)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      complex(DFTI_SPKP) :: x(*)
    end function
    integer function dfti_compute_backward_d(handle, x)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_DPKP) :: x(*)
    end function
    integer function dfti_compute_backward_z(handle, x)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      complex(DFTI_DPKP) :: x(*)
    end function
    integer function dfti_compute_backward_ss(handle, x, y)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_SPKP) :: x(*), y(*)
    end function
    integer function dfti_compute_backward_cs(handle, x, y)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      complex(DFTI_SPKP) :: x(*)
      real(DFTI_SPKP) :: y(*)
    end function
    integer function dfti_compute_backward_cc(handle, x, y)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      complex(DFTI_SPKP) :: x(*), y(*)
    end function
    integer function dfti_compute_backward_dd(handle, x, y)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_DPKP) :: x(*), y(*)
    end function
    integer function dfti_compute_backward_zd(handle, x, y)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      complex(DFTI_DPKP) :: x(*)
      real(DFTI_DPKP) :: y(*)
    end function
    integer function dfti_compute_backward_zz(handle, x, y)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      complex(DFTI_DPKP) :: x(*), y(*)
    end function
    integer function dfti_compute_backward_ssss(handle, x_re, x_im, y_re, y_im)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_SPKP) :: x_re(*), x_im(*), y_re(*), y_im(*)
    end function
    integer function dfti_compute_backward_dddd(handle, x_re, x_im, y_re, y_im)
      import
      type(DFTI_DESCRIPTOR), pointer :: handle
      real(DFTI_DPKP) :: x_re(*), x_im(*), y_re(*), y_im(*)
    end function
  end interface

  interface DftiErrorClass
    logical function dfti_error_class_external(status, error_class)
      integer, intent(in) :: status, error_class
    end function
  end interface

  interface DftiErrorMessage
    function dfti_error_message_external(status) result(message)
      import
      integer, intent(in) :: status
      character(DFTI_MAX_MESSAGE_LENGTH) :: message
    end function
  end interface
end module
