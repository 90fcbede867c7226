#include "os/cpus.hpp"

#include <vector>

#include "os/windows/api.hpp"

namespace anyfft::detail::os {
namespace {

GROUP_AFFINITY affinity_of_this_thread() {
  GROUP_AFFINITY affinity{};
  GetThreadGroupAffinity(GetCurrentThread(), &affinity);
  return affinity;
}

// The program's main thread is likely to be in this one.
const WORD first_group = affinity_of_this_thread().Group;

std::uint64_t whole_group(WORD group) {
  const DWORD cpus = GetActiveProcessorCount(group);
  return cpus < 64 ? (std::uint64_t{1} << cpus) - 1 : UINT64_MAX;
}

}  // namespace

// Windows reports only one group even for a thread that nobody has bound. Such a thread has the whole of it.
CpuSet CpuSet::of_this_thread() {
  const GROUP_AFFINITY affinity = affinity_of_this_thread();
  CpuSet set;
  set.words_[affinity.Group] = affinity.Mask;
  if (affinity.Mask != whole_group(affinity.Group)) return set;
  for (WORD group = 0; group < GetActiveProcessorGroupCount(); ++group)
    set.words_[group] = whole_group(group);
  return set;
}

void CpuSet::bind_this_thread() const { bind_thread(GetCurrentThread(), *this); }

CpuSet CpuSet::for_thread(int index) const { return group_of_thread(index, first_group); }

int current_cpu() {
  PROCESSOR_NUMBER cpu{};
  GetCurrentProcessorNumberEx(&cpu);
  return 64 * cpu.Group + cpu.Number;
}

std::string host_name() {
  std::string name(MAX_COMPUTERNAME_LENGTH + 1, '\0');
  auto size = static_cast<DWORD>(name.size());
  GetComputerNameA(name.data(), &size);
  return name;
}

std::size_t cache_bytes(int level) {
  DWORD bytes = 0;
  GetLogicalProcessorInformation(nullptr, &bytes);
  std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> facts(bytes /
                                                          sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
  if (GetLogicalProcessorInformation(facts.data(), &bytes) == 0) return 0;
  for (const auto& fact : facts) {
    if (fact.Relationship == RelationCache && fact.Cache.Level == level &&
        fact.Cache.Type != CacheInstruction)
      return fact.Cache.Size;
  }
  return 0;
}

}  // namespace anyfft::detail::os
