// libanyfft_sequential: what MKL_THREADING=sequential links. It comes before the other libraries that have
// thread counts, so a commit gets these.
#include <mkl_service.h>

int MKL_Domain_Get_Max_Threads(int /*domain*/) { return 1; }

int MKL_Get_Max_Threads() { return 1; }
