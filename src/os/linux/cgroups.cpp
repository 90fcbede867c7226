#include "os/cgroups.hpp"

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/files.hpp"

namespace anyfft::detail::os::cgroups {
namespace {

// None for "max", "-1" and a missing file.
std::optional<std::uint64_t> number(std::string_view text) {
  std::uint64_t value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) return std::nullopt;
  return value;
}

bool lists(std::string_view list, std::string_view item) {
  return std::ranges::count(split(list, ','), item) != 0;
}

struct Group {
  std::string folder;
  bool is_v2;

  [[nodiscard]] std::string read(const char* v1_file, const char* v2_file) const {
    return read_file(folder + "/" + (is_v2 ? v2_file : v1_file));
  }
};

// The process's group in the hierarchy of a version 1 controller, or in that of version 2 if `controller` is
// empty. A line of /proc/self/cgroup is "4:cpu,cpuacct:/path" or "0::/path".
std::optional<std::string_view> own_path(std::string_view memberships, std::string_view controller) {
  for (std::string_view line : split(memberships, '\n')) {
    line.remove_prefix(line.find(':') + 1);
    const std::string_view controllers = line.substr(0, line.find(':'));
    if (controller.empty() ? controllers.empty() : lists(controllers, controller))
      return line.substr(line.find(':') + 1);
  }
  return std::nullopt;
}

// The process's group for a controller, and those above it as far as they are mounted. A line of mountinfo is
// "id parent device top mount-point options... - type source controllers".
std::vector<Group> groups_of(std::string_view controller) {
  const std::string memberships = read_file("/proc/self/cgroup");
  const std::string mounts = read_file("/proc/self/mountinfo");
  const bool is_v2 = !own_path(memberships, controller);
  const auto path = own_path(memberships, is_v2 ? "" : controller);
  if (!path) return {};

  for (const std::string_view line : split(mounts, '\n')) {
    if (line.find(is_v2 ? " - cgroup2 " : " - cgroup ") == std::string_view::npos) continue;
    const std::vector<std::string_view> fields = split(line, ' ');
    if (fields.size() < 5 || (!is_v2 && !lists(fields.back(), controller))) continue;
    const std::vector<std::string_view> top = split(fields[3], '/'), own = split(*path, '/');
    const auto [rest_of_top, below_top] = std::ranges::mismatch(top, own);
    if (rest_of_top != top.end()) continue;  // Some other part of the hierarchy.

    std::vector<Group> groups{{std::string(fields[4]), is_v2}};
    for (auto name = below_top; name != own.end(); ++name)
      groups.push_back({groups.back().folder + "/" + std::string(*name), is_v2});
    return groups;
  }
  return {};
}

// Version 2 has "quota period" in one file.
int cpu_quota_of(const Group& group) {
  const std::string period_text = group.read("cpu.cfs_period_us", "cpu.max");
  const auto period = number(std::string_view(period_text).substr(period_text.find(' ') + 1));
  const auto quota = number(group.read("cpu.cfs_quota_us", "cpu.max"));
  if (!quota || period.value_or(0) == 0) return INT_MAX;
  return static_cast<int>(std::clamp<std::uint64_t>((*quota + *period - 1) / *period, 1, INT_MAX));
}

std::size_t memory_limit_of(const Group& group) {
  constexpr std::uint64_t none = std::uint64_t{1} << 62;  // Version 1 writes a huge number.
  const std::uint64_t limit = number(group.read("memory.limit_in_bytes", "memory.max")).value_or(none);
  return limit < none ? limit : SIZE_MAX;
}

// Without the cached files, which the kernel drops when it must.
std::size_t memory_used_by(const Group& group) {
  std::uint64_t used = number(group.read("memory.usage_in_bytes", "memory.current")).value_or(0);
  const std::string statistics = group.read("memory.stat", "memory.stat");
  const std::string prefix = group.is_v2 ? "" : "total_";
  for (const std::string_view line : split(statistics, '\n')) {
    if (line.starts_with(prefix + "active_file ") || line.starts_with(prefix + "inactive_file "))
      used -= std::min(used, number(line.substr(line.find(' ') + 1)).value_or(0));
  }
  return used;
}

struct Limits {
  struct Memory {
    Group group;
    std::size_t bytes;
  };

  Limits() {
    for (const Group& group : groups_of("cpu")) cpus = std::min(cpus, cpu_quota_of(group));
    for (const Group& group : groups_of("memory")) {
      if (const std::size_t bytes = memory_limit_of(group); bytes != SIZE_MAX)
        memory.push_back({group, bytes});
    }
  }

  int cpus = INT_MAX;
  std::vector<Memory> memory;
};

const Limits& limits() {
  static const auto* const limits = new Limits;  // Never destroyed: plans may be made in exit handlers.
  return *limits;
}

}  // namespace

int cpu_quota() { return limits().cpus; }

std::size_t memory_limit() {
  std::size_t least = SIZE_MAX;
  for (const auto& [group, bytes] : limits().memory) least = std::min(least, bytes);
  return least;
}

std::size_t memory_left() {
  std::size_t least = SIZE_MAX;
  for (const auto& [group, bytes] : limits().memory)
    least = std::min(least, bytes - std::min(bytes, memory_used_by(group)));
  return least;
}

}  // namespace anyfft::detail::os::cgroups
