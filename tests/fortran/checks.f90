! What the test programs share: seeded data, the definition of the transform, and the verdict.
module checks
  implicit none
  integer, parameter :: sp = selected_real_kind(6), dp = selected_real_kind(15)
  real(dp), parameter :: pi = 4 * atan(1.0_dp)
  integer, private :: failures = 0

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print *, 'failed: ', what
    failures = failures + 1
  end subroutine

  ! `precision` is the kind of real that `values` were computed in.
  subroutine expect_near(values, exact, precision, what)
    complex(dp), intent(in) :: values(:), exact(:)
    integer, intent(in) :: precision
    character(*), intent(in) :: what
    real(dp) :: tolerance
    tolerance = merge(1e-6_dp, 1e-14_dp, precision == sp)
    call expect(size(values) == size(exact), what // ', the size')
    call expect(norm2(abs(values - exact)) <= tolerance * norm2(abs(exact)), what)
  end subroutine

  subroutine finish()
    if (failures > 0) error stop 1
    print '(a)', 'passed'
  end subroutine

  ! Exact in either precision.
  function sample(count)
    integer, intent(in) :: count
    complex(dp) :: sample(count)
    integer :: i
    sample = [(cmplx(modulo(37 * i * i + 11, 101) - 50, modulo(53 * i * i * i + 7, 97) - 48, dp), i = 1, count)]
  end function

  function real_sample(count)
    integer, intent(in) :: count
    complex(dp) :: real_sample(count)
    real_sample = real(sample(count))
  end function

  ! Of a dense array whose first length is the fastest.
  function dft(x, lengths, sign) result(y)
    complex(dp), intent(in) :: x(0:)
    integer, intent(in) :: lengths(:), sign
    complex(dp) :: y(0:size(x) - 1)
    integer :: j, k, axis, stride, n
    real(dp) :: turns
    y = 0
    do k = 0, size(x) - 1
      do j = 0, size(x) - 1
        turns = 0
        stride = 1
        do axis = 1, size(lengths)
          n = lengths(axis)
          turns = turns + real(modulo((j / stride) * (k / stride), n), dp) / n
          stride = stride * n
        end do
        y(k) = y(k) + x(j) * exp(cmplx(0, sign * 2 * pi * turns, dp))
      end do
    end do
  end function

  ! The bins that a real forward transform keeps.
  function half_dft(x, lengths) result(y)
    complex(dp), intent(in) :: x(:)
    integer, intent(in) :: lengths(:)
    complex(dp), allocatable :: y(:)
    integer :: k
    y = pack(dft(x, lengths, -1), [(modulo(k, lengths(1)) <= lengths(1) / 2, k = 0, size(x) - 1)])
  end function
end module
