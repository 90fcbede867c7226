// The service functions, as Fortran calls them.
#include <mkl_dfti.h>
#include <mkl_service.h>

#include <array>

#include "fronts/fortran/routine.hpp"
#include "fronts/mkl/fortran/integers.hpp"

namespace {

using namespace anyfft::detail::fortran;

int to_int(const Integer* number) { return saturated(mkl_integers().read(number)); }

}  // namespace

ANYFFT_FORTRAN_ROUTINE(void, mkl_set_num_threads, const Integer* threads) {
  MKL_Set_Num_Threads(to_int(threads));
}
ANYFFT_FORTRAN_ROUTINE(Result, mkl_set_num_threads_local, const Integer* threads) {
  return MKL_Set_Num_Threads_Local(to_int(threads));
}
ANYFFT_FORTRAN_ROUTINE(Result, mkl_get_max_threads, void) { return MKL_Get_Max_Threads(); }
ANYFFT_FORTRAN_ROUTINE(Result, mkl_domain_set_num_threads, const Integer* threads, const Integer* domain) {
  return MKL_Domain_Set_Num_Threads(to_int(threads), to_int(domain));
}
ANYFFT_FORTRAN_ROUTINE(Result, mkl_domain_get_max_threads, const Integer* domain) {
  return MKL_Domain_Get_Max_Threads(to_int(domain));
}
ANYFFT_FORTRAN_ROUTINE(void, mkl_set_dynamic, const Integer* dynamic) { MKL_Set_Dynamic(to_int(dynamic)); }
ANYFFT_FORTRAN_ROUTINE(Result, mkl_get_dynamic, void) { return MKL_Get_Dynamic(); }

ANYFFT_FORTRAN_ROUTINE(void, mkl_free_buffers, void) { MKL_Free_Buffers(); }
ANYFFT_FORTRAN_ROUTINE(void, mkl_thread_free_buffers, void) { MKL_Thread_Free_Buffers(); }
ANYFFT_FORTRAN_ROUTINE(void, mkl_finalize, void) { MKL_Finalize(); }

ANYFFT_FORTRAN_ROUTINE(void, mkl_get_version_string, char* destination, std::size_t length) {
  std::array<char, DFTI_VERSION_LENGTH> text{};
  MKL_Get_Version_String(text.data(), DFTI_VERSION_LENGTH);
  write_text(text.data(), destination, length);
}

ANYFFT_FORTRAN_ROUTINE(double, dsecnd, void) { return dsecnd(); }
