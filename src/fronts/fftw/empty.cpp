// libfftw3_threads and libfftw3_omp define nothing: they depend on libfftw3, which has the thread functions.
