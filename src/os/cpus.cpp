#include "os/cpus.hpp"

#include <bit>
#include <functional>

namespace anyfft::detail::os {

void CpuSet::add(int cpu) {
  if (cpu >= 0 && cpu / 64 < std::ssize(words_)) words_[cpu / 64] |= std::uint64_t{1} << (cpu % 64);
}

bool CpuSet::has(int cpu) const {
  return cpu >= 0 && cpu / 64 < std::ssize(words_) && (words_[cpu / 64] >> (cpu % 64) & 1) != 0;
}

CpuSet CpuSet::without(const CpuSet& others) const {
  CpuSet rest;
  for (std::size_t i = 0; i < words_.size(); ++i) rest.words_[i] = words_[i] & ~others.words_[i];
  return rest;
}

int CpuSet::count() const {
  int count = 0;
  for (const std::uint64_t word : words_) count += word != 0 ? std::popcount(word) : 0;
  return count;
}

std::size_t CpuSet::identity() const {
  return std::hash<std::string>()(
      host_name().append(reinterpret_cast<const char*>(words_.data()), sizeof words_));
}

CpuSet CpuSet::group_of_thread(int index, std::size_t first_group) const {
  CpuSet part;
  if (*this == part) return part;
  std::size_t group = first_group;
  for (index %= count(); index >= std::popcount(words_[group]); group = (group + 1) % words_.size())
    index -= std::popcount(words_[group]);
  part.words_[group] = words_[group];
  return part;
}

int move_this_thread_off(const CpuSet& taken, int index_in_team) {
  const CpuSet own = CpuSet::of_this_thread().for_thread(index_in_team), spare = own.without(taken);
  if (spare.count() == 0) return current_cpu();
  spare.bind_this_thread();
  const int cpu = current_cpu();
  own.bind_this_thread();
  return cpu;
}

}  // namespace anyfft::detail::os
