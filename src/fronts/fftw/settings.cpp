// The planner's process-wide settings.
#include "settings.hpp"

#include <anyfft/anyfft.h>

#include "os/libraries.hpp"
#include "threads.hpp"

constinit std::atomic<int> FFTW(anyfft_thread_count){1};

ANYFFT_REPLACEABLE unsigned anyfft::detail::fftw::effective_flags(unsigned flags) { return flags; }

// Plans go on working, since one library may clean up while another holds some.
void FFTW(cleanup)() {
  FFTW(anyfft_thread_count) = 1;
  FFTW(forget_wisdom)();
  anyfft_clear_plan_cache();
}

void FFTW(set_timelimit)(double /*seconds*/) {}  // Planning times nothing.
