// Fork and join, on workers that the whole process shares.
#pragma once

#include <cstdint>

#include "os/cpus.hpp"

namespace anyfft::detail::cpu {

using RangeFunction = void (*)(const void* context, std::int64_t begin, std::int64_t end, int slot);

void run_on_pool(int threads, std::int64_t count, RangeFunction function, const void* context);

// Calls body(begin, end, slot) on ranges that cover 0 to `count`, from at most `threads` threads, of which
// the caller is one. Calls that run at once have different slots, all below `threads`.
// Inside an OpenMP parallel region, and while another call has the workers, the caller does all the work.
template <class Body>
void parallel_for(int threads, std::int64_t count, const Body& body) {
  if (threads == 1 || count == 1) return body(0, count, 0);
  run_on_pool(
      threads, count,
      [](const void* context, std::int64_t begin, std::int64_t end, int slot) {
        (*static_cast<const Body*>(context))(begin, end, slot);
      },
      &body);
}

// From their next job on, the workers run on these CPUs.
void place_workers(const os::CpuSet& cpus);

// While one exists, the calling thread's parallel_for() takes no more threads than OpenMP's count allows now.
class FollowOpenMp {
 public:
  FollowOpenMp();
  FollowOpenMp(const FollowOpenMp&) = delete;
  FollowOpenMp& operator=(const FollowOpenMp&) = delete;
  ~FollowOpenMp();
};

}  // namespace anyfft::detail::cpu
