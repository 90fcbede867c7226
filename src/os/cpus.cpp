#include "os/cpus.hpp"

#include <bit>
#include <functional>

namespace anyfft::detail::os {

void CpuSet::add(int cpu) {
  if (cpu >= 0 && cpu / 64 < std::ssize(words_)) words_[cpu / 64] |= std::uint64_t{1} << (cpu % 64);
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

}  // namespace anyfft::detail::os
