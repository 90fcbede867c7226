/* A user's DLL. It transforms on threads when it is called, and also while it holds the loader's lock. */
#include <mkl_dfti.h>
#include <windows.h>

#include "require.h"

__declspec(dllexport) void transform(void) {
  enum { side = 256 };
  static double data[side * side][2];
  const MKL_LONG lengths[] = {side, side};
  DFTI_DESCRIPTOR_HANDLE handle = NULL;
  memset(data, 0, sizeof data);
  data[0][0] = 1;
  REQUIRE(DftiCreateDescriptor(&handle, DFTI_DOUBLE, DFTI_COMPLEX, 2, lengths) == DFTI_NO_ERROR);
  REQUIRE(DftiCommitDescriptor(handle) == DFTI_NO_ERROR && DftiComputeForward(handle, data) == DFTI_NO_ERROR);
  for (int i = 0; i < side * side; ++i) REQUIRE(data[i][0] == 1 && data[i][1] == 0);
  DftiFreeDescriptor(&handle);
}

BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void* reserved) {
  (void)library, (void)reserved;
  if (reason == DLL_PROCESS_ATTACH || reason == DLL_PROCESS_DETACH) transform();
  return TRUE;
}
