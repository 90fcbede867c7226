/* What the library takes from a Windows process, and what it must not. */
#include <anyfft/anyfft.h>
#include <string.h>
#include <windows.h>

#include "require.h"

enum { length = 1009 };

static anyfft_host host(void) {
  anyfft_host found = ANYFFT_HOST_INIT;
  REQUIRE(anyfft_describe_host(&found) == ANYFFT_OK);
  return found;
}

static anyfft_status transform_an_impulse(anyfft_engine engine, double* data) {
  const int64_t lengths[] = {length};
  anyfft_axis axes[2];
  anyfft_problem problem = ANYFFT_PROBLEM_INIT;
  anyfft_options options = ANYFFT_OPTIONS_INIT;
  anyfft_plan* plan = NULL;
  problem.precision = ANYFFT_F64;
  problem.placement = ANYFFT_IN_PLACE;
  options.engine = engine;
  data[2] = 1;
  REQUIRE(anyfft_dense(&problem, 1, lengths, 1, axes) == ANYFFT_OK);
  anyfft_status status = anyfft_plan_create(&problem, &options, &plan);
  if (status == ANYFFT_OK) status = anyfft_execute(plan, data, data, NULL);
  anyfft_plan_destroy(plan);
  anyfft_clear_plan_cache();
  return status;
}

/* MinGW's programs have the x87 round to 64 bits, and MSVC's to 53. The tables are made on it. */
static void change_the_x87s_precision(void) {
  static double wide[2 * length], narrow[2 * length];
  const unsigned short as_msvc = 0x27f;
  unsigned short afterwards = 0;
  REQUIRE(transform_an_impulse(ANYFFT_ENGINE_CPU, wide) == ANYFFT_OK);
  __asm__ volatile("fldcw %0" : : "m"(as_msvc));
  REQUIRE(transform_an_impulse(ANYFFT_ENGINE_CPU, narrow) == ANYFFT_OK);
  __asm__ volatile("fnstcw %0" : "=m"(afterwards));
  REQUIRE(afterwards == as_msvc);
  for (int i = 0; i < 2 * length; ++i) REQUIRE(wide[i] == narrow[i]);
}

static void require_one_thread(void) { REQUIRE(host().threads == 1); }

static void limit_threads(void) {
  const size_t all = host().threads;
  const DWORD_PTR before =
      SetThreadAffinityMask(GetCurrentThread(), (DWORD_PTR)1 << GetCurrentProcessorNumber());
  require_one_thread();
  SetThreadAffinityMask(GetCurrentThread(), before);
  REQUIRE(host().threads == all);

  /* A parallel region of Microsoft's OpenMP, which is loaded after the library has looked for one. */
  typedef void Fork(BOOL is_parallel, int arguments, void (*body)(void), ...);
  ((Fork*)(void (*)(void))GetProcAddress(LoadLibraryA("vcomp140.dll"), "_vcomp_fork"))(TRUE, 0,
                                                                                       require_one_thread);
}

int main(void) {
  static double data[2 * length];
  _putenv("ANYFFT_CACHE_DIR=");
  _wputenv(L"LOCALAPPDATA=C:\\\u0416");
  REQUIRE(strcmp(host().kernel_cache, "C:\\\xd0\x96\\anyfft") == 0);
  REQUIRE(transform_an_impulse(ANYFFT_ENGINE_CUDA, data) == ANYFFT_UNAVAILABLE); /* Wine has no driver. */
  REQUIRE(strstr(anyfft_error_message(), "nvcuda.dll") != NULL);
  change_the_x87s_precision();
  limit_threads();
  return 0;
}
