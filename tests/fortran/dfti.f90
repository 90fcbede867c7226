! Every routine of MKL_DFTI. It passes on Intel's module and on Intel's library too.
program dfti
  use checks
  use mkl_dfti
  implicit none
  type(DFTI_DESCRIPTOR), pointer :: handle

  call complex_transforms([12])
  call complex_transforms([5, 4])
  call complex_transforms([2, 3, 4])
  call real_transforms([10])
  call real_transforms([6, 5])
  call real_transforms([5, 3, 2])
  call strided_batch()
  call packed_format()
  call real_precisions()
  call values()
  call strings()
  call copies()
  call refusals()
  call finish()

contains

  subroutine ok(status)
    integer, intent(in) :: status
    call expect(status == DFTI_NO_ERROR, DftiErrorMessage(status))
  end subroutine

  subroutine commit_complex(precision, lengths, placement, storage)
    integer, intent(in) :: precision, lengths(:), placement, storage
    call ok(DftiCreateDescriptor(handle, precision, DFTI_COMPLEX, size(lengths), lengths))
    call ok(DftiSetValue(handle, DFTI_PLACEMENT, placement))
    call ok(DftiSetValue(handle, DFTI_COMPLEX_STORAGE, storage))
    call ok(DftiSetValue(handle, DFTI_BACKWARD_SCALE, 1.0_dp / product(lengths)))
    call ok(DftiCommitDescriptor(handle))
  end subroutine

  subroutine complex_transforms(n)
    integer, intent(in) :: n(:)
    complex(dp), dimension(product(n)) :: x, y, z, z2
    complex(sp), dimension(product(n)) :: c, c2
    real(dp), dimension(product(n)) :: d1, d2, d3, d4
    real(sp), dimension(product(n)) :: s1, s2, s3, s4
    x = sample(size(x))
    y = dft(x, n, -1)

    z = x
    call commit_complex(DFTI_DOUBLE, n, DFTI_INPLACE, DFTI_COMPLEX_COMPLEX)
    call ok(DftiComputeForward(handle, z))
    call expect_near(z, y, dp, 'forward z')
    call ok(DftiComputeBackward(handle, z))
    call expect_near(z, x, dp, 'backward z')
    call ok(DftiFreeDescriptor(handle))

    call commit_complex(DFTI_DOUBLE, n, DFTI_NOT_INPLACE, DFTI_COMPLEX_COMPLEX)
    call ok(DftiComputeForward(handle, x, z))
    call expect_near(z, y, dp, 'forward zz')
    call ok(DftiComputeBackward(handle, z, z2))
    call expect_near(z2, x, dp, 'backward zz')
    call ok(DftiFreeDescriptor(handle))

    c = cmplx(x, kind=sp)
    call commit_complex(DFTI_SINGLE, n, DFTI_INPLACE, DFTI_COMPLEX_COMPLEX)
    call ok(DftiComputeForward(handle, c))
    call expect_near(cmplx(c, kind=dp), y, sp, 'forward c')
    call ok(DftiComputeBackward(handle, c))
    call expect_near(cmplx(c, kind=dp), x, sp, 'backward c')
    call ok(DftiFreeDescriptor(handle))

    call commit_complex(DFTI_SINGLE, n, DFTI_NOT_INPLACE, DFTI_COMPLEX_COMPLEX)
    call ok(DftiComputeForward(handle, cmplx(x, kind=sp), c))
    call expect_near(cmplx(c, kind=dp), y, sp, 'forward cc')
    call ok(DftiComputeBackward(handle, c, c2))
    call expect_near(cmplx(c2, kind=dp), x, sp, 'backward cc')
    call ok(DftiFreeDescriptor(handle))

    d1 = real(x)
    d2 = aimag(x)
    call commit_complex(DFTI_DOUBLE, n, DFTI_INPLACE, DFTI_REAL_REAL)
    call ok(DftiComputeForward(handle, d1, d2))
    call expect_near(cmplx(d1, d2, dp), y, dp, 'forward dd')
    call ok(DftiComputeBackward(handle, d1, d2))
    call expect_near(cmplx(d1, d2, dp), x, dp, 'backward dd')
    call ok(DftiFreeDescriptor(handle))

    call commit_complex(DFTI_DOUBLE, n, DFTI_NOT_INPLACE, DFTI_REAL_REAL)
    call ok(DftiComputeForward(handle, real(x), aimag(x), d1, d2))
    call expect_near(cmplx(d1, d2, dp), y, dp, 'forward dddd')
    call ok(DftiComputeBackward(handle, d1, d2, d3, d4))
    call expect_near(cmplx(d3, d4, dp), x, dp, 'backward dddd')
    call ok(DftiFreeDescriptor(handle))

    s1 = real(x, sp)
    s2 = real(aimag(x), sp)
    call commit_complex(DFTI_SINGLE, n, DFTI_INPLACE, DFTI_REAL_REAL)
    call ok(DftiComputeForward(handle, s1, s2))
    call expect_near(cmplx(s1, s2, dp), y, sp, 'forward ss')
    call ok(DftiComputeBackward(handle, s1, s2))
    call expect_near(cmplx(s1, s2, dp), x, sp, 'backward ss')
    call ok(DftiFreeDescriptor(handle))

    call commit_complex(DFTI_SINGLE, n, DFTI_NOT_INPLACE, DFTI_REAL_REAL)
    call ok(DftiComputeForward(handle, real(x, sp), real(aimag(x), sp), s1, s2))
    call expect_near(cmplx(s1, s2, dp), y, sp, 'forward ssss')
    call ok(DftiComputeBackward(handle, s1, s2, s3, s4))
    call expect_near(cmplx(s3, s4, dp), x, sp, 'backward ssss')
    call ok(DftiFreeDescriptor(handle))
  end subroutine

  ! For rows that are `row` elements apart.
  function strides_of(n, row) result(strides)
    integer, intent(in) :: n(:), row
    integer :: strides(size(n) + 1), i
    strides = [0, 1, (row * product(n(2:i - 1)), i = 2, size(n))]
  end function

  subroutine commit_real(precision, n, placement, in_row, out_row)
    integer, intent(in) :: precision, n(:), placement, in_row, out_row
    call ok(DftiCreateDescriptor(handle, precision, DFTI_REAL, size(n), n))
    call ok(DftiSetValue(handle, DFTI_PLACEMENT, placement))
    call ok(DftiSetValue(handle, DFTI_INPUT_STRIDES, strides_of(n, in_row)))
    call ok(DftiSetValue(handle, DFTI_OUTPUT_STRIDES, strides_of(n, out_row)))
    call ok(DftiSetValue(handle, DFTI_BACKWARD_SCALE, 1.0_dp / product(n)))
    call ok(DftiCommitDescriptor(handle))
  end subroutine

  subroutine real_transforms(n)
    integer, intent(in) :: n(:)
    complex(dp) :: x(product(n))
    complex(dp), dimension((n(1) / 2 + 1) * product(n(2:))) :: y, z
    complex(sp) :: c(size(y))
    real(dp) :: d(size(x)), padded_d(2 * size(y))
    real(sp) :: s(size(x)), padded_s(2 * size(y))
    logical :: used(2 * size(y))
    integer :: bins, i
    bins = n(1) / 2 + 1
    used = [(modulo(i, 2 * bins) < n(1), i = 0, size(used) - 1)]
    x = real_sample(size(x))
    y = half_dft(x, n)

    call commit_real(DFTI_DOUBLE, n, DFTI_NOT_INPLACE, n(1), bins)
    call ok(DftiComputeForward(handle, real(x), z))
    call expect_near(z, y, dp, 'forward dz')
    call ok(DftiFreeDescriptor(handle))
    call commit_real(DFTI_DOUBLE, n, DFTI_NOT_INPLACE, bins, n(1))
    call ok(DftiComputeBackward(handle, z, d))
    call expect_near(cmplx(d, kind=dp), x, dp, 'backward zd')
    call ok(DftiFreeDescriptor(handle))

    call commit_real(DFTI_SINGLE, n, DFTI_NOT_INPLACE, n(1), bins)
    call ok(DftiComputeForward(handle, real(x, sp), c))
    call expect_near(cmplx(c, kind=dp), y, sp, 'forward sc')
    call ok(DftiFreeDescriptor(handle))
    call commit_real(DFTI_SINGLE, n, DFTI_NOT_INPLACE, bins, n(1))
    call ok(DftiComputeBackward(handle, c, s))
    call expect_near(cmplx(s, kind=dp), x, sp, 'backward cs')
    call ok(DftiFreeDescriptor(handle))

    padded_d = unpack(real(x), used, 0.0_dp)
    call commit_real(DFTI_DOUBLE, n, DFTI_INPLACE, 2 * bins, bins)
    call ok(DftiComputeForward(handle, padded_d))
    call expect_near(cmplx(padded_d(1::2), padded_d(2::2), dp), y, dp, 'forward d')
    call ok(DftiFreeDescriptor(handle))
    call commit_real(DFTI_DOUBLE, n, DFTI_INPLACE, bins, 2 * bins)
    call ok(DftiComputeBackward(handle, padded_d))
    call expect_near(cmplx(pack(padded_d, used), kind=dp), x, dp, 'backward d')
    call ok(DftiFreeDescriptor(handle))

    padded_s = unpack(real(x, sp), used, 0.0_sp)
    call commit_real(DFTI_SINGLE, n, DFTI_INPLACE, 2 * bins, bins)
    call ok(DftiComputeForward(handle, padded_s))
    call expect_near(cmplx(padded_s(1::2), padded_s(2::2), dp), y, sp, 'forward s')
    call ok(DftiFreeDescriptor(handle))
    call commit_real(DFTI_SINGLE, n, DFTI_INPLACE, bins, 2 * bins)
    call ok(DftiComputeBackward(handle, padded_s))
    call expect_near(cmplx(pack(padded_s, used), kind=dp), x, sp, 'backward s')
    call ok(DftiFreeDescriptor(handle))
  end subroutine

  ! Two planes of 4 by 3 that start at the second element, and come out with their first axis backward.
  subroutine strided_batch()
    complex(dp) :: x(5, 3, 2), y(4, 3, 2)
    integer :: plane
    x = reshape(sample(size(x)), shape(x))
    call ok(DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_COMPLEX, 2, [4, 3]))
    call ok(DftiSetValue(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE))
    call ok(DftiSetValue(handle, DFTI_NUMBER_OF_TRANSFORMS, 2))
    call ok(DftiSetValue(handle, DFTI_INPUT_STRIDES, [1, 1, 5]))
    call ok(DftiSetValue(handle, DFTI_OUTPUT_STRIDES, [3, -1, 4]))
    call ok(DftiSetValue(handle, DFTI_INPUT_DISTANCE, 15))
    call ok(DftiSetValue(handle, DFTI_OUTPUT_DISTANCE, 12))
    call ok(DftiCommitDescriptor(handle))
    call ok(dfti_compute_forward_zz(handle, x, y))
    do plane = 1, 2
      call expect_near([y(4:1:-1, :, plane)], dft([x(2:, :, plane)], [4, 3], -1), dp, 'a strided batch')
    end do
    call ok(DftiFreeDescriptor(handle))
  end subroutine

  subroutine packed_format()
    real(dp) :: packed(4)
    call ok(DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_REAL, 1, 4))
    call ok(DftiSetValue(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE))
    call ok(DftiSetValue(handle, DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_REAL))
    call ok(DftiSetValue(handle, DFTI_PACKED_FORMAT, DFTI_PERM_FORMAT))
    call ok(DftiCommitDescriptor(handle))
    call ok(DftiComputeForward(handle, real([2, 3, -1, 4], dp), packed))
    call expect(all(nint(packed) == [8, -6, 3, 1]), 'a packed format')
    call ok(DftiFreeDescriptor(handle))
  end subroutine

  subroutine expect_and_free(precision, lengths)
    integer, intent(in) :: precision, lengths(:)
    integer :: number, numbers(size(lengths))
    call ok(DftiGetValue(handle, DFTI_PRECISION, number))
    call ok(DftiGetValue(handle, DFTI_LENGTHS, numbers))
    call expect(number == precision .and. all(numbers == lengths), 'a precision that is a real')
    call ok(DftiFreeDescriptor(handle))
  end subroutine

  subroutine real_precisions()
    call ok(DftiCreateDescriptor(handle, DFTI_SINGLE_R, DFTI_REAL, 1, 9))
    call expect_and_free(DFTI_SINGLE, [9])
    call ok(DftiCreateDescriptor(handle, DFTI_SINGLE_R, DFTI_COMPLEX, 2, [9, 2]))
    call expect_and_free(DFTI_SINGLE, [9, 2])
    call ok(DftiCreateDescriptor(handle, DFTI_DOUBLE_R, DFTI_COMPLEX, 1, 7))
    call expect_and_free(DFTI_DOUBLE, [7])
    call ok(DftiCreateDescriptor(handle, DFTI_DOUBLE_R, DFTI_REAL, 3, [7, 2, 5]))
    call expect_and_free(DFTI_DOUBLE, [7, 2, 5])
  end subroutine

  subroutine values()
    integer :: numbers(5), precision
    real(sp) :: s
    real(dp) :: d
    do precision = DFTI_SINGLE, DFTI_DOUBLE
      call ok(DftiCreateDescriptor(handle, precision, DFTI_COMPLEX, 3, [2, 3, 4]))
      numbers = -1
      call ok(DftiGetValue(handle, DFTI_DIMENSION, numbers(1)))
      call expect(all(numbers == [3, -1, -1, -1, -1]), 'the rank, and nothing after it')
      call ok(DftiGetValue(handle, DFTI_PLACEMENT, numbers(1)))
      call expect(all(numbers == [DFTI_INPLACE, -1, -1, -1, -1]), 'a choice, and nothing after it')
      call ok(DftiGetValue(handle, DFTI_LENGTHS, numbers))
      call expect(all(numbers == [2, 3, 4, -1, -1]), 'the lengths')
      call ok(DftiGetValue(handle, DFTI_INPUT_STRIDES, numbers))
      call expect(all(numbers == [0, 1, 2, 6, -1]), 'the default strides')
      call ok(DftiSetValue(handle, DFTI_OUTPUT_STRIDES, [7, -1, 20, 3]))
      call ok(DftiGetValue(handle, DFTI_OUTPUT_STRIDES, numbers))
      call expect(all(numbers == [7, -1, 20, 3, -1]), 'strides that were set')
      call ok(DftiSetValue(handle, DFTI_INPUT_DISTANCE, -huge(0)))
      call ok(DftiGetValue(handle, DFTI_INPUT_DISTANCE, numbers(1)))
      call expect(numbers(1) == -huge(0), 'every bit of a distance')
      call ok(DftiSetValue(handle, DFTI_THREAD_LIMIT, 1))
      call ok(DftiGetValue(handle, DFTI_THREAD_LIMIT, numbers(1)))
      call expect(numbers(1) == 1, 'the thread limit')

      call ok(DftiSetValue(handle, DFTI_FORWARD_SCALE, 0.25_sp))
      call ok(DftiSetValue(handle, DFTI_BACKWARD_SCALE, 0.5_dp))
      call ok(DftiGetValue(handle, DFTI_FORWARD_SCALE, d))
      call ok(DftiGetValue(handle, DFTI_BACKWARD_SCALE, s))
      call expect(abs(d - 0.25_dp) + abs(s - 0.5_sp) <= 0, 'scales of the other kind')
      call ok(DftiFreeDescriptor(handle))
    end do
  end subroutine

  subroutine strings()
    character(DFTI_MAX_NAME_LENGTH) :: name
    character(DFTI_VERSION_LENGTH) :: version
    character(DFTI_MAX_MESSAGE_LENGTH) :: message
    call ok(DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_COMPLEX, 1, 8))
    name = repeat('?', len(name))
    call ok(DftiSetValue(handle, DFTI_DESCRIPTOR_NAME, 'grid'))
    call ok(DftiGetValue(handle, DFTI_DESCRIPTOR_NAME, name))
    call expect(name == 'grid', 'the name')
    version = repeat('?', len(version))
    call ok(DftiGetValue(handle, DFTI_VERSION, version))
    call expect(len_trim(version) > 0 .and. scan(version, '?' // achar(0)) == 0, 'the version')
    message = DftiErrorMessage(DFTI_BAD_DESCRIPTOR)
    call expect(message /= DftiErrorMessage(DFTI_MEMORY_ERROR) .and. index(message, achar(0)) == 0, 'a message')
    call ok(DftiFreeDescriptor(handle))
  end subroutine

  subroutine copies()
    type(DFTI_DESCRIPTOR), pointer :: copy
    complex(dp) :: z(6)
    call commit_complex(DFTI_DOUBLE, [3, 2], DFTI_INPLACE, DFTI_COMPLEX_COMPLEX)
    call ok(DftiCopyDescriptor(handle, copy))
    call ok(DftiFreeDescriptor(handle))
    z = sample(6)
    call ok(DftiComputeForward(copy, z))
    call expect_near(z, dft(sample(6), [3, 2], -1), dp, 'a copy')
    call ok(DftiFreeDescriptor(copy))
  end subroutine

  subroutine refusals()
    integer, parameter :: invalid = DFTI_INVALID_CONFIGURATION, inconsistent = DFTI_INCONSISTENT_CONFIGURATION
    complex(dp) :: x(12), y(12)
    real(dp) :: d
    integer :: number
    call expect(DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_COMPLEX, 2, 8) == invalid, 'rank 2 with a scalar')
    call expect(DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_COMPLEX, 0, [8]) == invalid, 'rank 0')
    if (index(DftiErrorMessage(0), 'AnyFFT') == 1) then  ! Intel's library crashes.
      call expect(DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_COMPLEX, 8, spread(2, 1, 8)) == invalid, 'rank 8')
    end if
    call expect(DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_COMPLEX, 1, 0) == invalid, 'length 0')
    call expect(DftiCreateDescriptor(handle, DFTI_REAL, DFTI_COMPLEX, 1, 8) == invalid, 'a bad precision')
    call expect(DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_DOUBLE, 1, 8) == invalid, 'a bad domain')
    call expect(DftiCreateDescriptor(handle, 36.0_sp, DFTI_REAL, 1, 8) == invalid, 'a precision of the other kind')

    x = sample(12)
    y = x
    call ok(DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_COMPLEX, 1, 12))
    call expect(DftiComputeForward(handle, x) == inconsistent, 'not committed')
    call expect(DftiSetValue(handle, DFTI_FORWARD_SCALE, 2) == inconsistent, 'an integer scale')
    call expect(DftiGetValue(handle, DFTI_FORWARD_SCALE, number) == inconsistent, 'a scale into an integer')
    call expect(DftiSetValue(handle, DFTI_INPUT_DISTANCE, 2.0_dp) == inconsistent, 'a real distance')
    call expect(DftiGetValue(handle, DFTI_INPUT_DISTANCE, d) == inconsistent, 'a distance into a real')
    call expect(DftiSetValue(handle, DFTI_PLACEMENT, 'here') == inconsistent, 'a string for a choice')
    call expect(DftiSetValue(handle, DFTI_PLACEMENT, DFTI_REAL) == inconsistent, 'a bad choice')
    call expect(DftiSetValue(handle, DFTI_INPUT_STRIDES, 1) == inconsistent, 'a scalar for strides')
    call expect(DftiGetValue(handle, DFTI_INPUT_STRIDES, number) == inconsistent, 'strides into a scalar')
    call expect(DftiSetValue(handle, DFTI_INPUT_DISTANCE, [1]) == inconsistent, 'an array for a distance')
    call expect(DftiSetValue(handle, DFTI_DIMENSION, 2) == inconsistent, 'a read-only parameter')
    call expect(DftiSetValue(handle, 1234, 2) == inconsistent, 'an unknown parameter')
    call ok(DftiCommitDescriptor(handle))
    call expect(DftiComputeForward(handle, x, y) == inconsistent, 'two arrays in place')
    call ok(DftiSetValue(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE))
    call ok(DftiCommitDescriptor(handle))
    call expect(DftiComputeBackward(handle, x) == inconsistent, 'one array out of place')
    call expect(all(abs(x - sample(12)) + abs(y - x) <= 0), 'a refused call touches nothing')

    call ok(DftiFreeDescriptor(handle))
    call expect(.not. associated(handle), 'a freed handle')
    call expect(DftiFreeDescriptor(handle) == DFTI_BAD_DESCRIPTOR, 'freeing twice')
    call expect(DftiCommitDescriptor(handle) == DFTI_BAD_DESCRIPTOR, 'committing a null handle')
    call expect(DftiComputeForward(handle, x) == DFTI_BAD_DESCRIPTOR, 'computing with a null handle')
    call expect(DftiGetValue(handle, DFTI_DIMENSION, number) == DFTI_BAD_DESCRIPTOR, 'reading a null handle')

    call ok(DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_REAL, 2, [4, 3]))
    call expect(DftiCommitDescriptor(handle) == inconsistent, 'real rows in place that are not padded')
    call ok(DftiFreeDescriptor(handle))
    call expect(DftiErrorClass(invalid, invalid) .eqv. .true., 'the same class')
    call expect(.not. DftiErrorClass(invalid, DFTI_NO_ERROR), 'another class')
  end subroutine
end program
