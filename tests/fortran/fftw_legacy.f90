! Every legacy routine of FFTW. It passes on FFTW too. The test also runs it with its names and `wp` made single.
module wisdom_file
  implicit none
  type :: text_file
    character(100000) :: text
    integer :: length = 0, position = 0
  end type

contains

  subroutine write_character(c, file)
    character, intent(in) :: c
    type(text_file), intent(inout) :: file
    file%length = file%length + 1
    file%text(file%length:file%length) = c
  end subroutine

  subroutine read_character(code, file)
    integer, intent(out) :: code
    type(text_file), intent(inout) :: file
    file%position = file%position + 1
    code = -1
    if (file%position <= file%length) code = ichar(file%text(file%position:file%position))
  end subroutine
end module

program fftw_legacy
  use, intrinsic :: iso_fortran_env, only: int64
  use checks
  use wisdom_file
  implicit none
  include 'fftw3.f'
  integer, parameter :: wp = dp, flags = FFTW_ESTIMATE
  integer, parameter :: shapes(3, 3) = reshape([60, 1, 1, 12, 5, 1, 4, 5, 3], [3, 3])
  integer, parameter :: kinds(3) = [FFTW_REDFT10, FFTW_RODFT10, FFTW_DHT]
  ! fftw_execute changes them behind the compiler's back.
  complex(wp), volatile :: x(120), y(120)
  real(wp), volatile :: a(120), b(120), c(120), d(120)
  integer(int64) :: plan
  integer :: rank, level

  call threads()
  do rank = 1, 3
    do level = 1, 4
      call families(rank, shapes(:rank, rank), level)
    end do
  end do
  call embedded_batch()
  call split_arrays()
  call plan_functions()
  call wisdom()
  call dfftw_cleanup_threads()
  call dfftw_cleanup()
  call finish()

contains

  function strides_of(n, row) result(strides)
    integer, intent(in) :: n(:), row
    integer :: strides(size(n)), i
    strides = [1, (row * product(n(2:i - 1)), i = 2, size(n))]
  end function

  ! A guru's dimensions are in C's order.
  function backward(list)
    integer, intent(in) :: list(:)
    integer :: backward(size(list))
    backward = list(size(list):1:-1)
  end function

  ! Axis i has kinds(i).
  function r2r(values, n) result(result)
    complex(dp), intent(in) :: values(0:)
    integer, intent(in) :: n(:)
    complex(dp) :: result(0:size(values) - 1)
    integer :: j, k, axis, p, q
    real(dp) :: weight, weights(3)
    result = 0
    do k = 0, size(values) - 1
      do j = 0, size(values) - 1
        weight = 1
        do axis = 1, size(n)
          p = modulo(j / product(n(:axis - 1)), n(axis))
          q = modulo(k / product(n(:axis - 1)), n(axis))
          weights = [2 * cos(pi * modulo((2 * p + 1) * q, 4 * n(axis)) / (2 * n(axis))), &
                     2 * sin(pi * modulo((2 * p + 1) * (q + 1), 4 * n(axis)) / (2 * n(axis))), &
                     cos(2 * pi * p * q / n(axis)) + sin(2 * pi * p * q / n(axis))]
          weight = weight * weights(axis)
        end do
        result(k) = result(k) + weight * values(j)
      end do
    end do
  end function

  ! The levels are a fixed rank, any rank, advanced and guru.
  subroutine families(rank, n, level)
    integer, intent(in) :: rank, n(rank), level
    integer :: half(rank), dense(rank), halved(rank), back(rank), none(1), bins
    half = [n(1) / 2 + 1, n(2:)]
    bins = product(half)
    back = backward(n)
    dense = backward(strides_of(n, n(1)))
    halved = backward(strides_of(n, half(1)))
    none = 0

    if (level == 1 .and. rank == 1) call dfftw_plan_dft_1d(plan, n(1), x, y, FFTW_BACKWARD, flags)
    if (level == 1 .and. rank == 2) call dfftw_plan_dft_2d(plan, n(1), n(rank), x, y, FFTW_BACKWARD, flags)
    if (level == 1 .and. rank == 3) call dfftw_plan_dft_3d(plan, n(1), n(rank - 1), n(rank), x, y, FFTW_BACKWARD, flags)
    if (level == 2) call dfftw_plan_dft(plan, rank, n, x, y, FFTW_BACKWARD, flags)
    if (level == 3) call dfftw_plan_many_dft(plan, rank, n, 1, x, n, 1, 0, y, n, 1, 0, FFTW_BACKWARD, flags)
    if (level == 4) call dfftw_plan_guru_dft(plan, rank, back, dense, dense, 0, none, none, none, x, y, FFTW_BACKWARD, flags)
    x(:60) = cmplx(sample(60), kind=wp)
    call dfftw_execute_dft(plan, x, y)
    call expect_near(cmplx(y(:60), kind=dp), dft(sample(60), n, +1), wp, 'dft')
    call dfftw_destroy_plan(plan)

    if (level == 1 .and. rank == 1) call dfftw_plan_dft_r2c_1d(plan, n(1), a, y, flags)
    if (level == 1 .and. rank == 2) call dfftw_plan_dft_r2c_2d(plan, n(1), n(rank), a, y, flags)
    if (level == 1 .and. rank == 3) call dfftw_plan_dft_r2c_3d(plan, n(1), n(rank - 1), n(rank), a, y, flags)
    if (level == 2) call dfftw_plan_dft_r2c(plan, rank, n, a, y, flags)
    if (level == 3) call dfftw_plan_many_dft_r2c(plan, rank, n, 1, a, n, 1, 0, y, half, 1, 0, flags)
    if (level == 4) call dfftw_plan_guru_dft_r2c(plan, rank, back, dense, halved, 0, none, none, none, a, y, flags)
    a(:60) = real(sample(60), wp)
    call dfftw_execute_dft_r2c(plan, a, y)
    call expect_near(cmplx(y(:bins), kind=dp), half_dft(real_sample(60), n), wp, 'r2c')
    call dfftw_destroy_plan(plan)

    if (level == 1 .and. rank == 1) call dfftw_plan_dft_c2r_1d(plan, n(1), y, b, flags)
    if (level == 1 .and. rank == 2) call dfftw_plan_dft_c2r_2d(plan, n(1), n(rank), y, b, flags)
    if (level == 1 .and. rank == 3) call dfftw_plan_dft_c2r_3d(plan, n(1), n(rank - 1), n(rank), y, b, flags)
    if (level == 2) call dfftw_plan_dft_c2r(plan, rank, n, y, b, flags)
    if (level == 3) call dfftw_plan_many_dft_c2r(plan, rank, n, 1, y, half, 1, 0, b, n, 1, 0, flags)
    if (level == 4) call dfftw_plan_guru_dft_c2r(plan, rank, back, halved, dense, 0, none, none, none, y, b, flags)
    call dfftw_execute_dft_c2r(plan, y, b)
    call expect_near(cmplx(b(:60), kind=dp), 60 * real_sample(60), wp, 'c2r')
    call dfftw_destroy_plan(plan)

    if (level == 1 .and. rank == 1) call dfftw_plan_r2r_1d(plan, n(1), a, b, kinds(1), flags)
    if (level == 1 .and. rank == 2) call dfftw_plan_r2r_2d(plan, n(1), n(rank), a, b, kinds(1), kinds(2), flags)
    if (level == 1 .and. rank == 3) then
      call dfftw_plan_r2r_3d(plan, n(1), n(rank - 1), n(rank), a, b, kinds(1), kinds(2), kinds(3), flags)
    end if
    if (level == 2) call dfftw_plan_r2r(plan, rank, n, a, b, kinds, flags)
    if (level == 3) call dfftw_plan_many_r2r(plan, rank, n, 1, a, n, 1, 0, b, n, 1, 0, kinds, flags)
    if (level == 4) call dfftw_plan_guru_r2r(plan, rank, back, dense, dense, 0, none, none, none, a, b, kinds, flags)
    call dfftw_execute_r2r(plan, a, b)
    call expect_near(cmplx(b(:60), kind=dp), r2r(real_sample(60), n), wp, 'r2r')
    call dfftw_destroy_plan(plan)
  end subroutine

  ! Two planes of 4 by 3 inside planes of 5 by 7, which come out interleaved.
  subroutine embedded_batch()
    complex(dp) :: planes(5, 7, 2)
    integer :: k
    planes = reshape(sample(70), shape(planes))
    call dfftw_plan_many_dft(plan, 2, [4, 3], 2, x, [5, 7], 1, 35, y, [4, 3], 2, 1, FFTW_FORWARD, flags)
    x(:70) = cmplx([planes], kind=wp)
    call dfftw_execute(plan)
    do k = 1, 2
      call expect_near(cmplx(y(k:24:2), kind=dp), dft([planes(:4, :3, k)], [4, 3], -1), wp, 'an embedded batch')
    end do
    call dfftw_destroy_plan(plan)
  end subroutine

  ! Two lines of 10.
  subroutine split_arrays()
    complex(dp) :: z(20)
    z = sample(20)
    call dfftw_plan_guru_split_dft(plan, 1, [10], [1], [1], 1, [2], [10], [20], a, b, c, d, flags)
    a(:20) = real(z, wp)
    b(:20) = real(aimag(z), wp)
    call dfftw_execute_split_dft(plan, a, b, c, d)
    call expect_near(cmplx(c(21:30), d(21:30), dp), dft(z(11:), [10], -1), wp, 'split dft')
    call dfftw_destroy_plan(plan)

    z = real(z)
    call dfftw_plan_guru_split_dft_r2c(plan, 1, [10], [1], [1], 1, [2], [10], [6], a, c, d, flags)
    call dfftw_execute_split_dft_r2c(plan, a, c, d)
    call expect_near(cmplx(c(7:12), d(7:12), dp), half_dft(z(11:), [10]), wp, 'split r2c')
    call dfftw_destroy_plan(plan)

    call dfftw_plan_guru_split_dft_c2r(plan, 1, [10], [1], [1], 1, [2], [6], [10], c, d, b, flags)
    call dfftw_execute_split_dft_c2r(plan, c, d, b)
    call expect_near(cmplx(b(:20), kind=dp), 10 * z, wp, 'split c2r')
    call dfftw_destroy_plan(plan)
  end subroutine

  subroutine plan_functions()
    integer(int64) :: copy
    real(dp) :: add, mul, fma, cost
    call dfftw_set_timelimit(-1.0_dp)
    call dfftw_plan_dft_1d(plan, 64, x, y, FFTW_FORWARD, flags)
    call dfftw_flops(plan, add, mul, fma)
    call expect(add > 0 .and. mul >= 0 .and. fma >= 0, 'the flops')
    call dfftw_estimate_cost(cost, plan)
    call expect(cost > 0, 'the estimated cost')
    cost = -1
    call dfftw_cost(cost, plan)
    call expect(cost >= 0, 'the cost')
    call dfftw_print_plan(plan)
    call dfftw_copy_plan(copy, plan)
    call dfftw_destroy_plan(plan)
    call expect(plan /= 0, 'destroying leaves the variable')
    x(:64) = cmplx(sample(64), kind=wp)
    call dfftw_execute(copy)
    call expect_near(cmplx(y(:64), kind=dp), dft(sample(64), [64], -1), wp, 'a copy')
    call dfftw_destroy_plan(copy)

    call dfftw_plan_dft_1d(plan, 0, x, y, FFTW_FORWARD, flags)
    call expect(plan == 0, 'length 0')
    call dfftw_plan_dft(plan, 2, [4, -4], x, y, FFTW_FORWARD, flags)
    call expect(plan == 0, 'a negative length')
  end subroutine

  subroutine threads()
    integer :: number
    number = -1
    call dfftw_init_threads(number)
    call expect(number == 1, 'starting threads')
    call dfftw_plan_with_nthreads(3)
    number = -1
    call dfftw_planner_nthreads(number)
    call expect(number == 3, 'the thread count')
    call dfftw_plan_with_nthreads(1)
  end subroutine

  ! With an argument, the library is one of mklroot's, where FFTW_WISDOM_ONLY always plans.
  subroutine wisdom()
    type(text_file), save :: file
    integer :: ok
    call dfftw_export_wisdom(write_character, file)
    call dfftw_forget_wisdom()
    call dfftw_plan_dft_1d(plan, 64, x, y, FFTW_FORWARD, flags + FFTW_WISDOM_ONLY)
    call expect((plan /= 0) .eqv. (command_argument_count() > 0), 'forgotten wisdom')
    call dfftw_destroy_plan(plan)
    ok = -1
    call dfftw_import_wisdom(ok, read_character, file)
    call expect(ok == 1, 'importing wisdom')
    call dfftw_plan_dft_1d(plan, 64, x, y, FFTW_FORWARD, flags + FFTW_WISDOM_ONLY)
    call expect(plan /= 0, 'imported wisdom')
    call dfftw_destroy_plan(plan)
    ok = -1
    call dfftw_import_system_wisdom(ok)
    call expect(ok == 0 .or. ok == 1, 'the wisdom of the system')
  end subroutine
end program
