// What Windows has for a control group is the process's job object.
#include "os/cgroups.hpp"

#include <climits>

#include "os/windows/api.hpp"

namespace anyfft::detail::os::cgroups {
namespace {

// Zeros if the process is in no job.
template <class Facts>
Facts of_job(JOBOBJECTINFOCLASS subject) {
  Facts facts{};
  QueryInformationJobObject(nullptr, subject, &facts, sizeof facts, nullptr);
  return facts;
}

}  // namespace

int cpu_quota() {
  static const auto rate = of_job<JOBOBJECT_CPU_RATE_CONTROL_INFORMATION>(JobObjectCpuRateControlInformation);
  if ((rate.ControlFlags & JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP) == 0) return INT_MAX;
  constexpr DWORD whole_machine = 10000;
  return static_cast<int>((rate.CpuRate * GetActiveProcessorCount(ALL_PROCESSOR_GROUPS) + whole_machine - 1) /
                          whole_machine);
}

std::size_t memory_limit() {
  static const auto limits = of_job<JOBOBJECT_EXTENDED_LIMIT_INFORMATION>(JobObjectExtendedLimitInformation);
  const DWORD flags = limits.BasicLimitInformation.LimitFlags;
  return std::min((flags & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0 ? limits.JobMemoryLimit : SIZE_MAX,
                  (flags & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0 ? limits.ProcessMemoryLimit : SIZE_MAX);
}

// An allocation beyond a job's limit fails, so nobody has to look ahead.
std::size_t memory_left() { return SIZE_MAX; }

}  // namespace anyfft::detail::os::cgroups
