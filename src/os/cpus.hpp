// The machine's CPUs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace anyfft::detail::os {

class CpuSet {
 public:
  // The calling thread's affinity mask. On Windows, each word of it is a processor group.
  static CpuSet of_this_thread();
  void bind_this_thread() const;

  // Those that the thread of this index in a team is to have: all, or on Windows those of one group.
  [[nodiscard]] CpuSet for_thread(int index) const;
  // For a team that fills the groups one after another, from `first_group` on.
  [[nodiscard]] CpuSet group_of_thread(int index, std::size_t first_group) const;

  void add(int cpu);
  [[nodiscard]] bool has(int cpu) const;
  [[nodiscard]] CpuSet without(const CpuSet& others) const;
  [[nodiscard]] int count() const;

  // Equal for equal sets on one host.
  [[nodiscard]] std::size_t identity() const;

  // As the system takes it.
  [[nodiscard]] std::span<const std::uint64_t> mask() const { return words_; }

  bool operator==(const CpuSet&) const = default;

 private:
  std::array<std::uint64_t, 128> words_{};  // The kernel's limit is 8192 CPUs.
};

// The one that the calling thread is on, or -1 if that is unknown.
int current_cpu();

// Moves the calling thread to one of its CPUs that is not taken, if it has one, and says where it is then. It
// keeps them all, so the system may move it again.
int move_this_thread_off(const CpuSet& taken, int index_in_team);

std::string host_name();

// Of the data cache at level 1, 2 or 3; 0 if unknown.
std::size_t cache_bytes(int level);

}  // namespace anyfft::detail::os
