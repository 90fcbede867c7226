! The service functions of mklroot. Prints the thread count after asking for two.
program service
  use checks
  use mkl_dfti
  implicit none
  integer, parameter :: fft_domain = 2
  integer, external :: mkl_domain_get_max_threads, mkl_domain_set_num_threads, mkl_get_dynamic, mkl_get_max_threads
  integer, external :: mkl_set_num_threads_local
  real(dp), external :: dsecnd
  type(DFTI_DESCRIPTOR), pointer :: handle
  character(DFTI_VERSION_LENGTH) :: version
  integer :: threads
  real(dp) :: start

  start = dsecnd()
  call mkl_set_dynamic(0)
  call expect(mkl_get_dynamic() == 0, 'the dynamic setting')
  call mkl_set_num_threads(2)
  call expect(DftiCreateDescriptor(handle, DFTI_DOUBLE, DFTI_COMPLEX, 2, [256, 256]) == 0, 'creating')
  call expect(DftiCommitDescriptor(handle) == 0, 'committing')
  call expect(DftiGetValue(handle, DFTI_THREAD_LIMIT, threads) == 0, 'reading the thread limit')
  call expect(DftiFreeDescriptor(handle) == 0, 'freeing')
  call expect(threads <= mkl_get_max_threads(), 'the descriptor keeps to the count')
  print '(i0)', mkl_get_max_threads()

  call expect(mkl_domain_set_num_threads(1, fft_domain) == 1, 'setting the count of a domain')
  call expect(mkl_domain_get_max_threads(fft_domain) == 1, 'the count of a domain')
  call expect(mkl_set_num_threads_local(1) == 0, 'the first count of a thread')
  call expect(mkl_set_num_threads_local(0) == 1, 'the next count of a thread')
  call mkl_get_version_string(version)
  call expect(index(version, 'AnyFFT') == 1 .and. index(version, achar(0)) == 0, 'the version')
  call mkl_thread_free_buffers()
  call mkl_free_buffers()
  call mkl_finalize()
  call expect(dsecnd() >= start, 'the clock')
  call finish()
end program
