! Our routines get a handle that Intel's library made, and one of ours. The argument is the path of libmkl_rt.
program beside_intel
  use, intrinsic :: iso_c_binding
  use checks
  use mkl_dfti
  implicit none

  interface
    type(c_ptr) function dlopen(path, flags) bind(C)
      import
      character(kind=c_char) :: path(*)
      integer(c_int), value :: flags
    end function
    type(c_funptr) function dlsym(library, name) bind(C)
      import
      type(c_ptr), value :: library
      character(kind=c_char) :: name(*)
    end function
  end interface

  integer(c_int), parameter :: lazy = 1
  procedure(dfti_create_descriptor_highd), pointer :: intels_create
  type(DFTI_DESCRIPTOR), pointer :: handle
  character(4096) :: path

  call get_command_argument(1, path)
  call c_f_procpointer(dlsym(dlopen(trim(path) // c_null_char, lazy), 'dfti_create_descriptor_highd_' // c_null_char), &
                       intels_create)
  call expect(intels_create(handle, DFTI_DOUBLE, DFTI_COMPLEX, 2, [5, 3]) == 0, 'creating with Intel''s')
  call use_handle('Intel')
  call expect(DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_COMPLEX, 2, [5, 3]) == 0, 'creating with ours')
  call use_handle('AnyFFT')
  call finish()

contains

  subroutine use_handle(maker)
    character(*), intent(in) :: maker
    type(DFTI_DESCRIPTOR), pointer :: copy
    character(DFTI_VERSION_LENGTH) :: version
    complex(dp) :: x(15)
    integer :: lengths(2)
    x = sample(15)
    call expect(DftiGetValue(handle, DFTI_VERSION, version) == 0, 'reading the version')
    call expect(index(version, maker) == 1, 'the maker is ' // maker)
    call expect(DftiGetValue(handle, DFTI_LENGTHS, lengths) == 0, 'reading the lengths')
    call expect(all(lengths == [5, 3]), 'the lengths')
    call expect(DftiSetValue(handle, DFTI_FORWARD_SCALE, 2.0) == 0, 'setting a scale')
    call expect(DftiCommitDescriptor(handle) == 0, 'committing')
    call expect(DftiCopyDescriptor(handle, copy) == 0, 'copying')
    call expect(DftiComputeForward(copy, x) == 0, 'computing')
    call expect_near(x, 2 * dft(sample(15), [5, 3], -1), dp, 'the transform')
    call expect(DftiFreeDescriptor(copy) == 0, 'freeing the copy')
    call expect(DftiFreeDescriptor(handle) == 0, 'freeing')
    call expect(.not. associated(handle), 'a freed handle')
  end subroutine
end program
