! Gives its lengths in an array, so it goes wrong on a library that takes integers of another size.
program fftw_plane
  implicit none
  include 'fftw3.f'
  complex(8) :: plane(4, 6), bins(4, 6)
  integer(8) :: plan

  call dfftw_plan_dft(plan, 2, shape(plane), plane, bins, FFTW_FORWARD, FFTW_ESTIMATE)
  if (plan == 0) error stop 'no plan'
  plane = 1
  bins = 7
  call dfftw_execute_dft(plan, plane, bins)
  call dfftw_destroy_plan(plan)
  bins(1, 1) = bins(1, 1) - size(plane)
  if (maxval(abs(bins)) > 1d-13) error stop 'wrong bins'
  print '(a)', 'passed'
end program
